// Runs in the browser, and draws a dashboard with Grafana's own components.

import { type DataFrame, dateTime, getFieldDisplayValues, ThemeContext } from "@grafana/data";
import { BigValue, GlobalStyles, PanelChrome, Table, TimeSeries } from "@grafana/ui";
import type { ReactElement } from "react";
import { createRoot } from "react-dom/client";
import "uplot/dist/uPlot.min.css";
import { framesOf, substitute, theme } from "./frames.ts";
import { PAGE_WIDTH, type Panel, type Scene } from "./model.ts";

// Grafana's grid, in pixels.
const GAP = 8;
const ROW = 30 + GAP;
const COLUMN = (PAGE_WIDTH - GAP) / 24;

interface Content {
  panel: Panel;
  frames: DataFrame[];
  scene: Scene;
}

function Body(props: Content & { width: number; height: number }): ReactElement {
  const { panel, frames, scene, width, height } = props;
  if (frames.length === 0) {
    return <p style={{ textAlign: "center" }}>{panel.fieldConfig.defaults.noValue ?? "No data"}</p>;
  }
  switch (panel.type) {
    case "table":
      return <Table data={frames[0]} width={width} height={height} />;
    case "timeseries": {
      const raw = { from: dateTime(scene.start * 1000), to: dateTime(scene.end * 1000) };
      const axes = { timeRange: { ...raw, raw }, timeZone: "utc", width, height };
      return <TimeSeries frames={frames} legend={panel.options.legend} {...axes} />;
    }
    case "stat": {
      const values = getFieldDisplayValues({
        data: frames,
        reduceOptions: panel.options.reduceOptions,
        fieldConfig: panel.fieldConfig,
        replaceVariables: (text) => text,
        theme,
      });
      const look = { ...panel.options, theme, width, height: height / values.length };
      const boxes = values.map(({ display }) => (
        <BigValue key={display.title} value={display} count={values.length} {...look} />
      ));
      return <div>{boxes}</div>;
    }
  }
}

function Framed(content: Content): ReactElement {
  const { x, y, w, h } = content.panel.gridPos;
  const title = substitute(content.panel.title, content.scene);
  const padding = content.panel.type === "timeseries" ? "md" : "none";
  return (
    <div style={{ position: "absolute", left: GAP + x * COLUMN, top: GAP + y * ROW }}>
      <PanelChrome title={title} padding={padding} width={w * COLUMN - GAP} height={h * ROW - GAP}>
        {(width, height) => <Body {...content} width={width} height={height} />}
      </PanelChrome>
    </div>
  );
}

declare global {
  interface Window {
    drawScene(scene: Scene): Promise<void>;
  }
}

window.drawScene = async (scene) => {
  const { panels } = scene.dashboard;
  const frames = await Promise.all(panels.map((panel) => framesOf(panel, scene)));
  const rows = Math.max(...panels.map(({ gridPos }) => gridPos.y + gridPos.h));
  const main = document.getElementsByTagName("main")[0];
  Object.assign(main.style, { height: `${GAP + rows * ROW}px` });
  createRoot(main).render(
    <ThemeContext.Provider value={theme}>
      <GlobalStyles />
      <style>{`html, body { height: auto !important; position: static !important }`}</style>
      {panels.map((panel, index) => (
        <Framed key={panel.id} panel={panel} frames={frames[index]} scene={scene} />
      ))}
    </ThemeContext.Provider>,
  );
};
