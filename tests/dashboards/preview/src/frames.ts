// Stands in for Grafana's Prometheus data source, and then runs Grafana's own field pipeline.

import {
  applyFieldOverrides,
  createDataFrame,
  createTheme,
  type DataFrame,
  FieldConfigOptionsRegistry,
  type FieldConfigPropertyItem,
  FieldType,
  renderLegendFormat,
  standardTransformers,
  standardTransformersRegistry,
  transformDataFrame,
} from "@grafana/data";
import type { Panel, Scene, Target } from "./model.ts";

type Point = [number, string];
type Series = { metric: Record<string, string> } & ({ value: Point } | { values: Point[] });

const POINTS_PER_GRAPH = 200;
const STANDARD_OPTIONS = "unit min max decimals color mappings thresholds noValue links";
const CUSTOM_OPTIONS =
  "drawStyle fillOpacity lineWidth lineStyle lineInterpolation stacking showPoints axisSoftMax cellOptions width align";

export const theme = createTheme({ colors: { mode: "dark" } });

function option(path: string, isCustom: boolean): FieldConfigPropertyItem {
  return {
    id: isCustom ? `custom.${path}` : path,
    name: path,
    path,
    isCustom,
    process: (value) => value,
    shouldApply: (field) => field.type !== FieldType.time,
    editor: () => null,
    override: () => null,
  };
}

const fieldConfigRegistry = new FieldConfigOptionsRegistry(() => [
  ...STANDARD_OPTIONS.split(" ").map((path) => option(path, false)),
  ...CUSTOM_OPTIONS.split(" ").map((path) => option(path, true)),
]);

standardTransformersRegistry.setInit(() => {
  const byId = new Map(Object.values(standardTransformers).map((it) => [it.id, it]));
  return [...byId.values()].map((transformer) => ({
    id: transformer.id,
    name: transformer.name,
    transformation: () => Promise.resolve(transformer),
    editor: () => null,
    imageDark: "",
    imageLight: "",
  }));
});

export function substitute(text: string, { variables }: Scene): string {
  return text.replace(/\$\w+/g, (name) => variables[name] ?? name);
}

async function run(target: Target, scene: Scene): Promise<Series[]> {
  const { start, end } = scene;
  const query = encodeURIComponent(substitute(target.expr, scene));
  const request = target.instant
    ? `query?time=${end}`
    : `query_range?start=${start}&end=${end}&step=${(end - start) / POINTS_PER_GRAPH}`;
  const reply = await (await fetch(`/api/v1/${request}&query=${query}`)).json();
  if (reply.status !== "success") {
    throw new Error(`${target.expr}: ${reply.error}`);
  }
  return reply.data.result;
}

function pointsOf(series: Series): Point[] {
  return "value" in series ? [series.value] : series.values;
}

function timeAndValue(points: Point[], name: string) {
  return [
    { name: "Time", type: FieldType.time, values: points.map(([time]) => time * 1000) },
    { name, type: FieldType.number, values: points.map(([, value]) => Number(value)) },
  ];
}

function seriesFrame({ refId, legendFormat }: Target, series: Series): DataFrame {
  const [time, value] = timeAndValue(pointsOf(series), "Value");
  const config = { displayNameFromDS: renderLegendFormat(legendFormat, series.metric) };
  return createDataFrame({ refId, fields: [time, { ...value, labels: series.metric, config }] });
}

function tableFrame(refId: string, rows: Series[], isAlone: boolean): DataFrame {
  const [time, value] = timeAndValue(rows.flatMap(pointsOf), isAlone ? "Value" : `Value #${refId}`);
  const labels = [...new Set(rows.flatMap((row) => Object.keys(row.metric)))].map((name) => ({
    name,
    type: FieldType.string,
    values: rows.map((row) => row.metric[name] ?? ""),
  }));
  return createDataFrame({ refId, fields: [time, ...labels, value] });
}

export async function framesOf(panel: Panel, scene: Scene): Promise<DataFrame[]> {
  const results = await Promise.all(
    panel.targets.map(async (target) => ({ target, series: await run(target, scene) })),
  );
  const answered = results.filter(({ series }) => series.length > 0);
  const frames = answered.flatMap(({ target, series }) =>
    panel.type === "table"
      ? tableFrame(target.refId, series, answered.length === 1)
      : series.map((one) => seriesFrame(target, one)),
  );
  const data = await new Promise<DataFrame[]>((next, error) =>
    transformDataFrame(panel.transformations, frames).subscribe({ next, error }),
  );
  const { fieldConfig } = panel;
  const replaceVariables = (text: string): string => text;
  return applyFieldOverrides({ data, fieldConfig, fieldConfigRegistry, replaceVariables, theme });
}
