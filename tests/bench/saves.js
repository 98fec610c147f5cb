// The size of what users save.
import { fitRegression, SplitConformal } from "../../dist/index.js";
import { seeded } from "../support/random.js";
import { hasData, readCsv } from "../support/real-data.js";
import { vector } from "./inputs.js";
import { tableHead, tableRow } from "./report.js";
import { figure } from "./summary.js";

const TABLES = [
  ["concrete", "concrete.csv", 300],
  ["bike", "bike.csv", 1000],
  ["protein", "bio.csv", 3000],
];

const row = (name, rows, saved, aim) =>
  tableRow([
    name,
    rows.toLocaleString("en"),
    ...[JSON.stringify(saved).length / 1000, aim].map(figure),
  ]);

function fitRow([name, file, aim]) {
  const rows = readCsv(file).map(Object.values);
  const features = rows.map((cells) => cells.slice(0, -1));
  const model = fitRegression({ features, y: rows.map((cells) => cells.at(-1)) });
  return row(`\`fitRegression\` on the UCI ${name} table`, rows.length, model, aim);
}

export function reportSaves() {
  const rows = 1_000_000;
  const y = vector(rows, seeded(1).normal);
  const split = SplitConformal.calibrate({ predictions: new Float64Array(rows), y });
  return [
    "\n## Saves\n",
    tableHead(["Save", "Rows", "KB of JSON", "Aim"]),
    row("`SplitConformal`", rows, split),
    row("`SplitConformal` after `compact()`", rows, split.compact(), 1),
    ...(hasData ? TABLES.map(fitRow) : []),
  ].join("\n");
}
