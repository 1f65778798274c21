// The parts of a dashboard that the preview reads.

import type { DataTransformerConfig, FieldConfigSource } from "@grafana/data";
import type { GridPos, VizLegendOptions } from "@grafana/schema";
import type { Options as StatOptions } from "@grafana/schema/dist/esm/raw/composable/stat/panelcfg/x/StatPanelCfg_types.gen";

export interface Target {
  refId: string;
  expr: string;
  legendFormat: string;
  instant: boolean;
}

interface PanelOf<Type, Options> {
  type: Type;
  options: Options;
  id: number;
  title: string;
  gridPos: GridPos;
  targets: Target[];
  transformations: DataTransformerConfig[];
  fieldConfig: FieldConfigSource;
}

export type Panel =
  | PanelOf<"stat", StatOptions>
  | PanelOf<"timeseries", { legend: VizLegendOptions }>
  | PanelOf<"table", object>;

export interface Dashboard {
  title: string;
  panels: Panel[];
}

/** What to draw. Times are in seconds. */
export interface Scene {
  dashboard: Dashboard;
  variables: Record<string, string>;
  start: number;
  end: number;
}

export const PAGE_WIDTH = 1600;
