// Turns measurements into Markdown tables.

const figure = (value) =>
  value === undefined
    ? ""
    : Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString("en", {
        maximumFractionDigits: 5,
      });

const TITLES = { large: "Large inputs, ms", thousand: "1,000 rows, ms", one: "One row, µs" };

/** Undefined for a job that is timed alone. */
export const speedUp = ({ ours, peer }) => peer && peer.ms / ours.typed;

function targetOf({ job, size }) {
  if (size === "large") return job.target ?? 2;
  return size === "one" ? 20 : undefined;
}

export function heading(size, all) {
  const columns = [
    "Job",
    ...(size === "large" ? ["Rows"] : []),
    "Typed",
    ...(all ? ["Plain", "Nested", "Chromium"] : []),
    "Floor",
    "Fastest peer",
    "Its time",
    "Speed-up",
  ];
  const rule = columns.map((name) => (["Job", "Fastest peer"].includes(name) ? "---" : "--:"));
  return `\n### ${TITLES[size]}\n\n| ${columns.join(" | ")} |\n|${rule.join("|")}|`;
}

export function line(row, all) {
  const { job, size, ours, chromium, peer } = row;
  const time = (ms) => figure(ms && ms * (size === "one" ? 1000 : 1));
  const missed = speedUp(row) < targetOf(row) ? ` (under ${targetOf(row)})` : "";
  const cells = [
    job.name,
    ...(size === "large" ? [job.large.toLocaleString("en")] : []),
    ...[ours.typed, ...(all ? [ours.plain, ours.rows, chromium.typed] : []), ours.floor].map(time),
    peer?.name ?? "none",
    time(peer?.ms),
    figure(speedUp(row)) + missed,
  ];
  return `| ${cells.join(" | ")} |`;
}

/** Geometric means: over the jobs whose fastest peer is a conformal library, and over all. */
export function means(measured) {
  const rows = measured.filter(({ peer }) => peer);
  if (rows.length === 0) return "";
  const of = (some) =>
    `${figure(Math.exp(some.reduce((total, row) => total + Math.log(speedUp(row)), 0) / some.length))} over ${some.length}`;
  const againstLibraries = rows.filter(({ peer }) => /MAPIE|crepes|TorchCP/.test(peer.name));
  const libraries =
    againstLibraries.length > 0
      ? `${of(againstLibraries)} jobs against MAPIE, crepes or TorchCP; `
      : "";
  return `\nGeometric mean: ${libraries}${of(rows)} jobs in all.`;
}

export function growthLine(job, small, large) {
  const cells = [
    job.name,
    figure(large.ms / small.ms),
    figure(small.megabytes),
    figure(large.megabytes),
  ];
  return `| ${cells.join(" | ")} |`;
}

export const GROWTH_HEADING =
  "\n### From a tenth of the large size to all of it\n\n| Job | Time ratio | MB at a tenth | MB at all |\n|---|--:|--:|--:|";
