// Turns measurements into Markdown tables.
import { aimOf, fallsShort, figure, speedUpText } from "./summary.js";

const TITLES = { large: "Large inputs, ms", thousand: "1,000 rows, ms", one: "One row, µs" };

export const tableRow = (cells) => `| ${cells.join(" | ")} |`;

/** Columns of words are aligned left, and the rest right. */
export function tableHead(columns) {
  const rule = columns.map((name) =>
    /^(Job|Save|Forest|Fastest peer)$/.test(name) ? "---" : "--:",
  );
  return `${tableRow(columns)}\n|${rule.join("|")}|`;
}

export function heading(size, all) {
  const large = size === "large";
  return `\n## ${TITLES[size]}\n\n${tableHead([
    "Job",
    ...(large ? ["Rows", "First"] : []),
    "Typed",
    ...(all ? ["Plain", "Nested", "Chromium"] : []),
    "Floor",
    "Fastest peer",
    ...(large ? ["Its first"] : []),
    "Its time",
    "Speed-up",
  ])}`;
}

export function line(row, all) {
  const { job, size, ours, chromium, peer } = row;
  const large = size === "large";
  const time = (ms) => figure(ms && ms * (size === "one" ? 1000 : 1));
  return tableRow([
    job.name,
    ...(large ? [job.large.toLocaleString("en"), time(ours.first)] : []),
    ...[ours.typed, ...(all ? [ours.plain, ours.rows, chromium.typed] : []), ours.floor].map(time),
    (peer?.name ?? "none") + (job.unlike ? ", another algorithm" : ""),
    ...(large ? [time(peer?.first)] : []),
    time(peer?.ms),
    speedUpText(row) + (fallsShort(row) ? ` (under ${aimOf(row)})` : ""),
  ]);
}

export const growthTable = (rows) =>
  [
    "\n## From a tenth of the large size to all of it\n",
    "Megabytes are the WebAssembly memory and the array buffers of a first call. Ordinary objects are not counted.\n",
    tableHead(["Job", "Time ratio", "MB at a tenth", "MB at all"]),
    ...rows.map(({ job, ours, tenth }) =>
      tableRow([
        job.name,
        ...[ours.typed / tenth.typed, tenth.megabytes, ours.megabytes].map(figure),
      ]),
    ),
  ].join("\n");
