// Adds a save of each new specimen to the current format's fixture. What is already there never changes.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import * as api from "coverset";
import { runSpecimen, saveSpecimen, specimens } from "../support/specimens.js";

const file = new URL("../js/fixtures/format-3.json", import.meta.url);
const kept = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
for (const specimen of specimens) {
  const saved = saveSpecimen(api, specimen);
  if (saved) kept[specimen.name] ??= { saved, result: runSpecimen(api, specimen) };
}
const lines = Object.entries(kept).map(
  ([name, entry]) => `${JSON.stringify(name)}: ${JSON.stringify(entry)}`,
);
writeFileSync(file, `{\n${lines.join(",\n")}\n}\n`);
