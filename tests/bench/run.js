// npm run bench -- [words of a job's name] [--size large,thousand,one] [--all]
// Without --all: typed inputs in Node. With it: every size and shape, Chromium, growth, start-up and
// saves. A run of everything also writes the figures of the docs.
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { hasData } from "../support/real-data.js";
import { jobs, sizesOf } from "./catalog.js";
import { startChromium } from "./in-chromium.js";
import { measureInNode } from "./in-node.js";
import { publish } from "./publish.js";
import { startPeers } from "./python.js";
import { growthTable, heading, line } from "./report.js";
import { reportSaves } from "./saves.js";
import { reportStartUp } from "./start-up.js";
import { headline } from "./summary.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    all: { type: "boolean" },
    size: { type: "string" },
    python: { type: "string" },
  },
});
const { all } = values;
const usualSizes = all ? ["large", "thousand", "one"] : ["large"];
const sizes = values.size?.split(",") ?? usualSizes;
const words = new RegExp(positionals.join(" "), "i");
const chosen = jobs.filter((job) => words.test(`${job.area} ${job.name}`));

function checkAgreement(job, size, ours, other) {
  const tolerance = other.tolerance ?? job.tolerance?.[size] ?? job.tolerance ?? 1e-9;
  const near = (x, i) =>
    x === other.answer[i] || Math.abs(x - other.answer[i]) <= tolerance * Math.abs(x);
  if (!other.answer || ours.answer.every(near)) return;
  console.error(`${job.name} (${size}): we give ${ours.answer}, and ${other.name} ${other.answer}`);
  process.exitCode = 1;
}

const peers = await startPeers(values.python);
const browser = all ? await startChromium() : undefined;

async function measureRow(job, size) {
  const ours = measureInNode(job, size, all ? ["typed", "plain", "rows"] : ["typed"]);
  const chromium = await browser?.measure(job, size);
  const others = job.peers ? await peers.measure(job, size) : [];
  if (ours.baseline) others.push(ours.baseline);
  for (const other of others) checkAgreement(job, size, ours, other);
  if (chromium) {
    const tolerance = job.tolerance ? undefined : 1e-6;
    checkAgreement(job, size, ours, { ...chromium, name: "Chromium", tolerance });
  }
  const tenth =
    all && size === "large"
      ? measureInNode(job, Math.ceil(job.large / 10), ["typed"], { alone: true })
      : undefined;
  const [peer] = others.sort((a, b) => a.ms - b.ms);
  return { job, size, ours, chromium, tenth, peer };
}

function outputOf(script, ...args) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  return execFileSync("node", [path, ...args], { encoding: "utf8" }).trimEnd();
}

const printed = [];
function print(text) {
  console.log(text);
  printed.push(text);
}

const versions = `Node ${process.version}${all ? ` and Chromium ${browser.version}` : ""}`;
print(`The machine has ${availableParallelism()} cores (${cpus()[0].model}), with ${versions}.`);

const rows = [];
const rowsOf = (size) => rows.filter((row) => row.size === size);
for (const size of sizes) {
  print(heading(size, all));
  for (const job of chosen.filter((candidate) => sizesOf(candidate).includes(size))) {
    rows.push(await measureRow(job, size));
    print(line(rows.at(-1), all));
  }
  print(`\n${headline(rowsOf(size))}`);
}
peers.stop();
await browser?.stop();

if (all && sizes.includes("large")) {
  print(growthTable(rowsOf("large")));
  print(await reportStartUp());
  print(reportSaves());
}
if (all && chosen.length === jobs.length && !values.size) {
  if (hasData) print(outputOf("forest-on-data.js", values.python));
  print(outputOf("playground.js"));
  publish(printed.join("\n"), rowsOf("large"));
}
