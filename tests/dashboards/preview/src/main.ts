// Checks or draws the committed dashboards. docs/monitoring.md has the commands.

import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Dashboard } from "./model.ts";
import { checkSchema } from "./schema.ts";
import { takeScreenshots } from "./screenshots.ts";

const FOLDER = "../../../dashboards";

const files = readdirSync(FOLDER).filter((file) => file.endsWith(".json"));
const dashboards = new Map<string, Dashboard>(
  files.map((file) => [
    basename(file, ".json"),
    JSON.parse(readFileSync(join(FOLDER, file), "utf8")),
  ]),
);

const [command, ...rest] = process.argv.slice(2);
if (command === "schema") {
  checkSchema(dashboards);
} else {
  await takeScreenshots(dashboards, rest);
}
