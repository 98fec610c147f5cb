import { readFileSync } from "node:fs";
import * as api from "coverset";
import { describe, expect, test } from "vitest";
import { mean, seeded, standardError, sum, times } from "../support/random.js";
import { hasData, readCsv } from "../support/real-data.js";
import { byPrevious, judge, replayed, residuals } from "../support/streams.js";

const WARM_UP = 100;
const oil = () => byPrevious(readCsv("wti_daily.csv").map((row) => Math.log(row.price)));
const electricity = () => byPrevious(readCsv("elec2.csv").map((row) => row.nswprice));
const figures = (options, data) => judge(replayed(api, options, data), data.y, WARM_UP);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const page = (name) => readFileSync(`docs/${name}.md`, "utf8");

const ACI = { method: "aci", gamma: 0.005, window: 500 };
const COMPARED = {
  '`"auto"`': {},
  '`"aci"`, gamma 0.005': ACI,
  '`"aci"`, gamma 0.05': { ...ACI, gamma: 0.05 },
  '`"dtaci"`': { method: "dtaci" },
  '`"pid"`': { method: "pid" },
  '`"decay"`': { method: "decay" },
};

describe.skipIf(!hasData)("real streams", () => {
  test.each([
    ["oil", oil],
    ["electricity", electricity],
  ])("on %s the default covers, and beats ACI", (_, read) => {
    const data = read();
    const ours = figures({}, data);
    expect(Math.abs(ours.coverage - 0.9)).toBeLessThan(0.005);
    expect(ours.infinite).toBe(0);
    expect(ours.score).toBeLessThan(figures(ACI, data).score);
  });

  test("the comparison in the docs is current", () => {
    const series = [oil(), electricity()];
    const jumps = times(200, seeded).map((random) =>
      times(1100, (t) => random.normal() * (t < 1000 ? 1 : 5)),
    );
    const rows = Object.entries(COMPARED).map(([name, options]) => {
      const after = jumps.map((y) => judge(replayed(api, options, residuals(y)), y, 1000));
      const cells = ["misses", "infinite"].map((key) =>
        mean(after.map((run) => run[key])).toFixed(1),
      );
      for (const data of series) {
        const { coverage, score, infinite } = figures(options, data);
        cells.push(percent(coverage), (score / figures(ACI, data).score).toFixed(2), infinite);
      }
      return `| ${name} | ${cells.join(" | ")} |`;
    });
    expect(page("streams")).toContain(rows.join("\n"));
  });

  test("a 99% value-at-risk on oil is always finite and passes Kupiec's test", () => {
    const { predictions, y } = oil();
    const rows = (start, end) => ({
      predictions: predictions.slice(start, end),
      y: y.slice(start, end),
    });
    const tracker = new api.AdaptiveConformal({ alpha: 0.01, sides: "lower" }).warmStart(
      rows(0, WARM_UP),
    );
    const floors = tracker.replay(rows(WARM_UP));
    const { steps, misses, kupiec, independence } = api.backtest(floors, y.slice(WARM_UP));
    expect(floors.lower.every(Number.isFinite)).toBe(true);
    expect(kupiec.pValue).toBeGreaterThan(0.05);
    const cells = [steps, misses, kupiec.pValue.toFixed(2), independence.pValue.toPrecision(2)];
    expect(page("streams")).toContain(`| ${cells.join(" | ")} |`);
  });

  test("the alarm rings on electricity in time order, and not once it is shuffled", () => {
    const { predictions, y } = electricity();
    const scores = y.map((value, t) => Math.abs(value - predictions[t]));
    expect(new api.DriftAlarm().observe(scores).alarm).toBe(true);
    expect(new api.DriftAlarm().observe(seeded(1).shuffled(scores)).alarm).toBe(false);
  });

  test.each(["mahalanobis", "knn"])("on cardiotocograms, %s keeps both error rates", (score) => {
    const records = readCsv("anomaly_cardio.csv");
    const rowsOf = (label) =>
      records.filter((row) => row.anomaly === label).map((row) => Object.values(row).slice(0, -1));
    const [normal, anomalous] = [rowsOf(0), rowsOf(1)];
    const runs = times(200, (seed) => {
      const shuffled = seeded(seed).shuffled(normal);
      const detector = api.AnomalyDetector.calibrate(
        { features: shuffled.slice(0, 1200) },
        { score, seed },
      );
      const features = [...shuffled.slice(1200), ...anomalous];
      const count = features.length - anomalous.length;
      const [alarms, discoveries] = [{ alpha: 0.05 }, { fdr: 0.1 }].map((rule) =>
        detector.detect({ features }, rule),
      );
      detector.dispose();
      return [
        mean(alarms.subarray(0, count)),
        mean(alarms.subarray(count)),
        sum(discoveries.subarray(0, count)) / Math.max(1, sum(discoveries)),
        mean(discoveries.subarray(count)),
      ];
    });
    const columns = times(4, (i) => runs.map((run) => run[i]));
    expect(Math.abs(mean(columns[0]) - 0.05)).toBeLessThan(3 * standardError(columns[0]));
    expect(mean(columns[2])).toBeLessThan(0.1);
    expect(page("anomalies")).toContain(
      `| \`"${score}"\` | ${columns.map(mean).map(percent).join(" | ")} |`,
    );
  });
});
