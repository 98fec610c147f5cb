// npm run bench -- [words of a job's name] [--size large,thousand,one] [--all]
// Without --all: typed inputs in Node. With it: every size and shape, Chromium, growth and start-up.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { jobs, sizesOf } from "./catalog.js";
import { startChromium } from "./in-chromium.js";
import { measureInNode } from "./in-node.js";
import { startPeers } from "./python.js";
import { GROWTH_HEADING, growthLine, heading, line, means } from "./report.js";
import { reportStartUp } from "./start-up.js";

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
console.log(
  `${cpus()[0].model}, Node ${process.version}${all ? `, Chromium ${browser.version}` : ""}.`,
);

for (const size of sizes) {
  console.log(heading(size, all));
  const rows = [];
  for (const job of chosen.filter((candidate) => sizesOf(candidate).includes(size))) {
    const ours = measureInNode(job, size, all ? ["typed", "plain", "rows"] : ["typed"]);
    const chromium = await browser?.measure(job, size);
    const others = job.peers ? await peers.measure(job, size) : [];
    if (ours.baseline) others.push(ours.baseline);
    for (const other of others) checkAgreement(job, size, ours, other);
    if (chromium)
      checkAgreement(job, size, ours, {
        ...chromium,
        name: "Chromium",
        tolerance: job.tolerance ? undefined : 1e-6,
      });
    const [peer] = others.sort((a, b) => a.ms - b.ms);
    rows.push({ job, size, ours, chromium, peer });
    console.log(line(rows.at(-1), all));
  }
  if (rows.length > 0) console.log(means(rows));
}
peers.stop();
await browser?.stop();

if (all && sizes.includes("large")) {
  console.log(GROWTH_HEADING);
  for (const job of chosen.filter((candidate) => sizesOf(candidate).includes("large"))) {
    console.log(
      growthLine(job, measureInNode(job, Math.ceil(job.large / 10)), measureInNode(job, job.large)),
    );
  }
  console.log(`\n### Size and start-up\n\n${await reportStartUp()}`);
}
