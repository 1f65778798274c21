// Draws each dashboard in Chromium, from a running Prometheus.

import { createRequire } from "node:module";
import { parseArgs } from "node:util";
import { build, type Plugin } from "esbuild";
import { chromium, type Page } from "playwright-core";
import { type Dashboard, PAGE_WIDTH, type Scene } from "./model.ts";

const { resolve } = createRequire(import.meta.url);
const QUIET_FLAGS = ["--disable-gpu", "--disable-quic"];

// The ES modules of Grafana's packages fail when they draw.
const GRAFANA_AS_COMMONJS: Plugin = {
  name: "grafana-as-commonjs",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^@grafana\/(data|ui)$/ }, ({ path }) => ({ path: resolve(path) })),
};

export async function takeScreenshots(
  dashboards: Map<string, Dashboard>,
  args: string[],
): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      prometheus: { type: "string" },
      node: { type: "string", default: "node0001" },
      minutes: { type: "string", default: "5" },
      chromium: { type: "string", default: "/usr/bin/chromium" },
    },
  });
  if (!values.prometheus) {
    throw new Error("give --prometheus with the URL that `cargo run --example fleet` prints");
  }
  await build({
    entryPoints: ["src/page.tsx"],
    bundle: true,
    outdir: "out",
    plugins: [GRAFANA_AS_COMMONJS],
    loader: { ".ttf": "empty" },
    define: { "process.env.NODE_ENV": '"production"', global: "window" },
  });
  const end = Math.floor(Date.now() / 1000);
  const start = end - 60 * Number(values.minutes);
  const variables = {
    $cluster: ".*",
    $fabric: ".*",
    $nodes: "node000[1-4]",
    $instance: values.node,
    $job_id: "4000",
    $__range: `${end - start}s`,
    $__rate_interval: "20s",
  };
  const browser = await chromium.launch({ executablePath: values.chromium, args: QUIET_FLAGS });
  try {
    for (const [name, dashboard] of dashboards) {
      const viewport = { width: PAGE_WIDTH, height: 200 };
      const page = await browser.newPage({ viewport, locale: "en-US" });
      await draw(page, values.prometheus, { dashboard, variables, start, end });
      await page.screenshot({ path: `out/${name}.png`, fullPage: true });
      console.log(`out/${name}.png`);
    }
  } finally {
    await browser.close();
  }
}

async function draw(page: Page, prometheus: string, scene: Scene): Promise<void> {
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  // The page takes Prometheus's origin, so that it may query it, and may load nothing else.
  const home = new URL("/preview", prometheus);
  await page.route("**/*", (route) => {
    const url = route.request().url();
    if (url === home.href) {
      return route.fulfill({ contentType: "text/html", body: "<!doctype html><main></main>" });
    }
    return url.startsWith(`${home.origin}/api/`) ? route.continue() : route.abort();
  });
  await page.goto(home.href);
  await page.addStyleTag({ path: "out/page.css" });
  await page.addScriptTag({ path: "out/page.js" });
  await page.evaluate((scene) => window.drawScene(scene), scene);
  // Graphs draw over several frames, and give no sign when they are done.
  await page.waitForTimeout(1500);
  if (errors.length > 0) {
    throw errors[0];
  }
}
