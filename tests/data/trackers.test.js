import { readFileSync } from "node:fs";
import * as api from "coverset";
import { describe, expect, test } from "vitest";
import { hasData, readCsv, readJsonLines } from "../support/real-data.js";
import { byPrevious, judge, replayed } from "../support/streams.js";

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const page = () => readFileSync("docs/streams.md", "utf8");

describe.skipIf(!hasData)("trackers of many streams and levels", () => {
  test.each([
    ["oil", () => readCsv("wti_daily.csv").map((row) => Math.log(row.price))],
    ["power", () => readCsv("elec2.csv").map((row) => row.nswprice)],
  ])("on %s, separate levels cross and nested ones do not, at no cost", (name, read) => {
    const data = byPrevious(read());
    const apart = [0.1, 0.05].map((alpha) => replayed(api, { alpha }, data));
    const nested = replayed(api, { alpha: [0.1, 0.05] }, data);
    const crossed = ([narrow, wide]) =>
      narrow.upper.filter((end, t) => end > wide.upper[t]).length / narrow.length;
    expect(page()).toContain(`${percent(crossed(apart))} of the ${name} steps`);
    expect(crossed(nested)).toBe(0);
    const [alone, together] = [apart, nested].map((sets) => judge(sets[1], data.y, 100));
    expect(together.coverage).toBeCloseTo(0.95, 2);
    expect(together.score).toBeLessThanOrEqual(alone.score);
  });

  test("each step of each hourly M4 series covers, in the memory that the docs give", () => {
    const rows = { series: [], predictions: [], y: [] };
    for (const [series, { train, test }] of readJsonLines("m4_hourly.jsonl")
      .slice(0, 100)
      .entries()) {
      const values = [...train, ...test];
      for (let origin = 24; origin + 24 <= values.length; origin++) {
        rows.series.push(series);
        rows.predictions.push(values.slice(origin - 24, origin));
        rows.y.push(values.slice(origin, origin + 24));
      }
    }
    const tracker = new api.AdaptiveConformal();
    tracker.replay(rows);
    for (const step of [1, 12, 24]) {
      const each = tracker.series.map((series) => tracker.statusOf({ series, step }).coverage);
      const cells = [tracker.statusOf({ step }).coverage, Math.min(...each), Math.max(...each)];
      expect(cells[1]).toBeGreaterThan(0.88);
      expect(page()).toContain(`| ${step} | ${cells.map(percent).join(" | ")} |`);
    }
    const { inUse } = api.memoryUsage();
    tracker.dispose();
    expect((inUse - api.memoryUsage().inUse) / 2400).toBeLessThan(27_500);
  });
});
