// Type-checks dashboards against Grafana's schema, which exists only as TypeScript types.

import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import type { Dashboard, Panel } from "./model.ts";

const PLUGINS = { stat: "Stat", timeseries: "TimeSeries", table: "Table" };

const PRELUDE = [
  `import type { Dashboard, FieldConfig, TableFieldOptions } from "@grafana/schema";`,
  ...Object.entries(PLUGINS).map(
    ([type, name]) =>
      `import type * as ${type} from "@grafana/schema/dist/esm/raw/composable/${type}/panelcfg/x/${name}PanelCfg_types.gen";`,
  ),
  // JSON has strings where the schema has enums, and leaves out what has a default.
  `type Json<T> = T extends string ? \`\${T}\` : T extends (infer E)[] ? Json<E>[]
    : T extends object ? { [K in keyof T]?: Json<T[K]> } : T;`,
];

const CUSTOM = {
  stat: "undefined",
  timeseries: "timeseries.FieldConfig",
  table: "TableFieldOptions",
};

function claim(value: unknown, type: string): string {
  return `(${JSON.stringify(value, null, 1)}) satisfies Json<${type}>;`;
}

/** The dashboard's own type says nothing of what depends on the kind of panel. */
function panelClaims({ type, options, fieldConfig }: Panel): string[] {
  const overrides = fieldConfig.overrides.flatMap((override) => override.properties);
  return [
    claim(options, `${type}.Options`),
    claim(fieldConfig.defaults.custom, `${CUSTOM[type]} | undefined`),
    ...overrides.map(({ id, value }) =>
      id.startsWith("custom.")
        ? claim({ [id.slice("custom.".length)]: value }, CUSTOM[type])
        : claim({ [id]: value }, "FieldConfig"),
    ),
  ];
}

export function checkSchema(dashboards: Map<string, Dashboard>): void {
  mkdirSync("out", { recursive: true });
  const files = [...dashboards].map(([name, dashboard]) => {
    const claims = [claim(dashboard, "Dashboard"), ...dashboard.panels.flatMap(panelClaims)];
    writeFileSync(`out/${name}.ts`, [...PRELUDE, ...claims].join("\n"));
    return name;
  });
  const config = { extends: "../tsconfig.json", include: files.map((name) => `${name}.ts`) };
  writeFileSync("out/tsconfig.json", JSON.stringify(config));
  if (spawnSync("tsc", ["--project", "out"], { stdio: "inherit" }).status !== 0) {
    throw new Error("a dashboard does not match Grafana's schema");
  }
  console.log(`${files.length} dashboards match Grafana's schema`);
}
