// Reads public data sets that are kept outside the project.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Papa from "papaparse";

export const dataFolder =
  process.env.COVERSET_DATA ?? fileURLToPath(new URL("../../../shared/data", import.meta.url));

export const hasData = existsSync(dataFolder);

const text = (name) => readFileSync(join(dataFolder, name), "utf8");

/** One record a row, with numbers as numbers. */
export const readCsv = (name) =>
  Papa.parse(text(name), { header: true, dynamicTyping: true, skipEmptyLines: true }).data;

export const readJsonLines = (name) =>
  text(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
