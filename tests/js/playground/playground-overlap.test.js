import { Basis, holdOut, SplitConformal } from "coverset";
import { expect, test } from "vitest";
import { coverageByColumn, coverageInGroups } from "../../../workbench/study/breakdown";
import { compareMethods } from "../../../workbench/study/compare";
import { describeFile } from "../../../workbench/study/files";
import { previewSets } from "../../../workbench/study/predict";
import { chooseTask } from "../../../workbench/study/remap";
import { asCsv, customers, dayAfter, parseCsv } from "../../browser/files.js";
import { runSnippet } from "../../browser/snippet.js";
import { exported, planFor, sourceOf } from "../../support/playground.js";
import { columnsOf } from "../../support/random.js";

const ROWS = customers(4000);
const COLUMNS = ["region", "device", "age"];

async function promising(group, rows = ROWS, task = undefined) {
  const plan = await planFor(asCsv(rows), task);
  plan.mapping.columns.group = group;
  return plan;
}

/** Three standard errors below the promise, counting both the calibration's and the test's. */
const isShortWith =
  (calibrating) =>
  ({ coverage, count }) =>
    coverage < 0.9 - 3 * Math.sqrt(0.09 / count + 0.09 / (calibrating * count));
const isShort = isShortWith(1);

test("groups that an average promise leaves short are each covered, as the package has it", async () => {
  const plain = await coverageByColumn({
    plan: await promising([]),
    method: "Split",
    column: "region",
  });
  expect(plain.parts.filter(isShort).map(({ label }) => label)).toEqual(["south"]);

  const plan = await promising(COLUMNS);
  const { parts } = await coverageInGroups({ plan, method: "Split" });
  expect(parts).toHaveLength(4 + 2 + 4);
  expect(parts.filter(isShort)).toEqual([]);

  const saved = JSON.parse(await exported({ plan, method: "Split" }, "calibration"));
  const basis = Basis.restore(saved.basis);
  const split = holdOut({ rows: 4000 }, { share: 0.5, seed: 1 });
  const [known, heldOut] = [split.kept, split.heldOut].map((part) => [...part].map((k) => ROWS[k]));
  const inputs = (rows) => ({ predictions: columnsOf(rows).forecast, basis: basis.apply(rows) });
  const model = SplitConformal.calibrate({ ...inputs(known), y: columnsOf(known).actual });
  const phones = heldOut.filter(({ device }) => device === "phone");
  const hits = model.predict(inputs(phones)).contains(columnsOf(phones).actual);
  expect(parts.find(({ label }) => label === "device = phone")).toMatchObject({
    count: phones.length,
    coverage: hits.filter(Boolean).length / phones.length,
  });
});

test("new rows may spell a group otherwise, and one in no known group is unbounded", async () => {
  const row = { Forecast: 50, Region: "south", Device: "phone", Age: 70 };
  const rows = [row, { ...row, Region: " SOUTH" }, { ...row, Region: "moon" }, { ...row, Age: "" }];
  const request = {
    plan: await promising(COLUMNS),
    method: "Split",
    newRows: sourceOf(asCsv(rows)),
  };
  const sets = parseCsv(await exported(request, "sets"));
  expect(sets.map(({ set_status }) => set_status)).toEqual(["ok", "ok", "unbounded", "unbounded"]);
  expect(sets[1].set_upper).toBe(sets[0].set_upper);
});

const FEW = ROWS.slice(0, 1200);
const dated = (rows) => rows.map((row, day) => ({ date: dayAfter(day), ...row }));
const asClasses = ({ forecast, actual, ...row }) => {
  const p_high = Number((1 / (1 + Math.exp((50 - forecast) / 2))).toFixed(4));
  return {
    ...row,
    p_high,
    p_low: Number((1 - p_high).toFixed(4)),
    label: actual > 50 ? "high" : "low",
  };
};
const asFeatures = ({ forecast, actual, ...row }) => ({ ...row, size: forecast, spend: actual });
const asNormal = ({ forecast, ...row }) => ({ ...row, mean: forecast, sd: 2 });
const asLabelled = ({ forecast, actual, ...row }) => ({
  ...row,
  size: forecast,
  kind: actual > 50 ? "high" : "low",
});

test.each([
  ["predictions", FEW, COLUMNS],
  ["dated predictions", dated(FEW), COLUMNS],
  ["dated distributions", dated(FEW.map(asNormal)), COLUMNS],
  [
    "bands",
    FEW.map((row) => ({ ...row, lower: row.forecast - 2, upper: row.forecast + 2 })),
    COLUMNS,
  ],
  ["class probabilities", FEW.map(asClasses), COLUMNS],
  ["classes, each with the promise too", FEW.map(asClasses), ["device", "label", "region"]],
  ["features and a number", FEW.map(asFeatures), COLUMNS],
  ["dated features", dated(FEW.map(asFeatures)), ["region", "device"]],
  ["features and a class", FEW.map(asLabelled), ["region", "device"]],
])(
  "every method for %s covers each group, and its snippet gives the page's set",
  async (_, rows, group) => {
    const plan = await promising(group, rows);
    const { methods } = await compareMethods(plan);
    expect(methods.filter(({ error }) => error)).toEqual([]);
    // A fit calibrates on as little as a quarter of its rows.
    const falls = isShortWith(plan.mapping.columns.features ? 0.25 : 1);
    for (const { name: method } of methods)
      expect((await coverageInGroups({ plan, method })).parts.filter(falls)).toEqual([]);
    const newRows = sourceOf(
      asCsv([{ ...rows[0], ...(rows[0].date && { date: dayAfter(1200) }) }]),
    );
    const { name: method, tracks } = methods.at(-1).tracks ? methods.at(-1) : methods[0];
    const { snippet, first } = await previewSets({ plan, method, newRows });
    const printed = runSnippet(snippet, await exported({ plan, method }, "calibration"));
    const set = tracks ? printed : printed[0];
    expect(first[0].shown).toMatchObject(
      Array.isArray(set) ? { labels: set.filter(Boolean) } : { pieces: [[set.lower, set.upper]] },
    );
  },
);

test("a column with a group for each row is refused by name", async () => {
  const rows = FEW.map((row, k) => ({ ...row, note: `text ${k}` }));
  await expect(compareMethods(await promising(["region", "note"], rows))).rejects.toThrow(
    /"note" alone makes 1,?200/,
  );
});

test("a gate keeps one column of groups", async () => {
  const { source, mapping } = await promising(COLUMNS, FEW);
  const { columns } = await describeFile(source);
  expect(chooseTask(mapping, "quantiles", columns).columns.group).toEqual(COLUMNS);
  expect(chooseTask(mapping, "graded", columns).columns.group).toEqual(["region"]);
});
