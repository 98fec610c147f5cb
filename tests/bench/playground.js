// Times the built playground in Chromium: `npm run build:web && node tests/bench/playground.js`.
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { installChromium } from "../../scripts/lib/install.mjs";
import { built, settled, startSite } from "../browser/site.js";
import { seeded, times } from "../support/random.js";

const MOST_ROWS = 2_000_000;
const MOST_BYTES = 200_000_000;

process.env.CHROMIUM_PATH = await installChromium();
const site = await startSite();
const folder = mkdtempSync(join(tmpdir(), "coverset-bench-"));
const rows = [];
const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
const quantile = (values, level) =>
  values.toSorted((a, b) => a - b)[Math.floor(level * (values.length - 1))];

async function firstScene() {
  const { page, requests } = await site.open("");
  await page.getByRole("button", { name: "Draw one" }).click();
  await settled(page);
  const files = new Set(requests.map((url) => url.slice(site.url.length) || "index.html"));
  const bytes = [...files].reduce(
    (total, file) => total + gzipSync(readFileSync(join(built, file))).length,
    0,
  );
  rows.push(["First scene with its worker, gzipped", `${(bytes / 1000).toFixed(0)} KB`, "400 KB"]);
  await page.context().close();
}

/** From the input event, through script, canvas, layout and paint, to the main thread's next task. */
async function dragAlpha() {
  const { page } = await site.open("#/split?data=simulated", { deviceScaleFactor: 2 });
  await settled(page);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const frames = await page.getByLabel("Miss rate α").evaluate(async (slider) => {
    const coverage = document.querySelector('[data-stat="Held-out coverage"]');

    const [spent, seen] = [[], new Set()];
    for (let move = 0; move < 300; move++) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      slider.value = 0.01 + 0.005 * Math.abs((move % 196) - 98);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await scheduler.postTask(() => {});
      spent.push(performance.now() - start);
      seen.add(coverage.textContent);
    }
    if (seen.size < 50) throw new Error("The page did not follow the slider.");
    return spent;
  });
  rows.push([
    "Redraw as alpha moves over 10,000 points, at 2× density: median",
    ms(quantile(frames, 0.5)),
    "16.7 ms",
  ]);
  const { metrics } = await devtools.send("Performance.getMetrics");
  const busy = 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
  rows.push(["The same: mean CPU time of the main thread", ms(busy / frames.length), "16.7 ms"]);
  rows.push(["The same: 95th percentile", ms(quantile(frames, 0.95)), "16.7 ms"]);
  await page.context().close();
}

/** The time until `selector` shows, and the longest gap between the main thread's timers. */
async function load(path, selector) {
  const { page } = await site.open("#/data");
  await page.evaluate(() => {
    let last = performance.now();
    window.longestStall = 0;
    setInterval(() => {
      window.longestStall = Math.max(window.longestStall, performance.now() - last);
      last = performance.now();
    }, 4);
  });
  const start = performance.now();
  await page.getByLabel("File of your table").setInputFiles(path);
  await page.waitForFunction((selector) => document.querySelector(selector), selector, {
    timeout: 300_000,
    polling: 20,
  });
  const result = {
    took: performance.now() - start,
    stall: await page.evaluate(() => window.longestStall),
  };
  await page.context().close();
  return result;
}

async function largeFiles() {
  const random = seeded(5);
  const lines = times(1_000_000, (id) => {
    const prediction = 50 + 10 * random.normal();
    return `${id},site ${random.below(12)},${prediction.toFixed(4)},${(prediction + random.normal()).toFixed(4)}\n`;
  }).join("");
  const path = join(folder, "rows.csv");
  const header = "id,site,prediction,actual\n";
  writeFileSync(path, header + lines);
  const { took, stall } = await load(path, "pre code");
  rows.push([
    `1,000,000 rows (${(lines.length / 1e6).toFixed(0)} MB), from file to snippet`,
    ms(took),
    "",
  ]);
  rows.push(["The same: longest stall of the page", ms(stall), "100 ms"]);

  const asDate = (minute) => new Date(Date.UTC(2020, 0, 1, 0, Number(minute))).toISOString();
  writeFileSync(path, header.replace("id", "date") + lines.replace(/^\d+/gm, asDate));
  rows.push([
    "The same with a time in each row, and a tracker",
    ms((await load(path, "pre code")).took),
    "",
  ]);

  writeFileSync(path, `${header}${lines.repeat(MOST_ROWS / 1_000_000)}0,site 0,1,1\n`);
  rows.push(["Refusing 2,000,001 rows", ms((await load(path, "[role=alert]")).took), "1,000 ms"]);
  truncateSync(path, MOST_BYTES + 1);
  rows.push([
    "Refusing one byte over 200 MB",
    ms((await load(path, "[role=alert]")).took),
    "1,000 ms",
  ]);
}

try {
  await firstScene();
  await dragAlpha();
  await largeFiles();
} finally {
  await site.stop();
  rmSync(folder, { recursive: true });
}
console.log("\n## The playground\n\n| Measure | Result | Budget |\n| --- | ---: | ---: |");
for (const row of rows) console.log(`| ${row.join(" | ")} |`);
