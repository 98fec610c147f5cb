// Files as people and their tools save them. Each must give the result of its clean twin.
import { expect, test } from "vitest";
import { compareMethods } from "../../../workbench/study/compare";
import { describeFile } from "../../../workbench/study/files";
import { asCsv, parseCsv, sales, workbookOf } from "../../browser/files.js";
import { exported, planFor, sourceOf } from "../../support/playground.js";
import { seeded, softmax, times } from "../../support/random.js";

const SALES = sales(240);
const compare = async (text) => compareMethods(await planFor(text));
const summaryOf = async (text) => (await compare(text)).methods[0].summary;
const setsOf = async (text, newRows) =>
  parseCsv(
    await exported(
      { plan: await planFor(text), method: "Split", newRows: sourceOf(newRows) },
      "sets",
    ),
  );
const spelled = (spell, spellActual = spell) =>
  asCsv(
    SALES.map(({ forecast, actual }) => ({
      forecast: spell(forecast),
      actual: spellActual(actual),
    })),
  );
const inPercent = (value) => `${value / 100}%`;
const inPoints = (value) => value / 100;

test.each([
  ["bare new rows after percentages", spelled(inPercent), "forecast\n45\n", /% sign/],
  ["percentages after bare rows", spelled(inPoints), "forecast\n45%\n", /% sign/],
  ["a % sign on the outcome alone", spelled(inPoints, inPercent), "forecast\n45\n", /% sign/],
  ["bare new rows after thousands", spelled((value) => `${value}k`), "forecast\n45\n", /one unit/],
])("%s are refused", async (_, text, newRows, message) => {
  await expect(setsOf(text, newRows)).rejects.toThrow(message);
});

test("a share is the same number as its percentage", async () => {
  const [[share], [percent]] = [
    await setsOf(spelled(inPercent), "forecast\n0.45\n"),
    await setsOf(spelled(inPercent), "forecast\n45%\n"),
  ];
  expect(share.set_upper).toBe(percent.set_upper);
});

test("skewed counts that repeat by nature keep their weight", async () => {
  const random = seeded(11);
  const rows = times(5000, () => Math.exp(3 + 2 * random.normal())).map((size) => ({
    forecast: Math.round(size),
    actual: Math.round(size * Math.exp(0.3 * random.normal())),
  }));
  const { notes, methods } = await compare(asCsv(rows));
  expect(notes).toEqual([]);
  expect(Math.abs(methods[0].summary.coverage - 0.9)).toBeLessThan(0.025);
});

test.each(
  Object.entries({
    "y_test and y_pred": ({ forecast, actual }) => ({ y_test: actual, y_pred: forecast }),
    "sales and predicted_sales": (row) => ({ sales: row.actual, predicted_sales: row.forecast }),
    "an error first": (row) => ({ forecast_error: row.actual - row.forecast, ...row }),
    "a location first": (row, k) => ({ location: (k * k) % 23, ...row }),
    "a goal first": (row, k) => ({ target: 5000 + ((k * k) % 499), ...row }),
    "SAS's row numbers": (row, k) => ({ Obs: k + 1, forecast: row.forecast, y: row.actual }),
  }),
)("the outcome and its prediction are found with %s", async (_, write) => {
  expect(await summaryOf(asCsv(SALES.map(write)))).toEqual(await summaryOf(asCsv(SALES)));
});

function classRows(classes) {
  const random = seeded(5);
  return times(400, () => softmax(times(classes, () => 2 * random.normal()))).map((p) => ({
    p,
    k: random.pick(p),
  }));
}
const classFile = (classes, write) => asCsv(classRows(classes).map(write));
const TREES = ["oak", "elm", "ash"];
const byTree = (prefix, p) => Object.fromEntries(TREES.map((tree, k) => [prefix + tree, p[k]]));
const TWO = classFile(2, ({ p, k }) => ({ label: k, prob: p[1] }));
const THREE = classFile(3, ({ p, k }) => ({ label: TREES[k], ...byTree("p_", p) }));

test.each([
  ["a probability called y_pred", TWO, classFile(2, ({ p, k }) => ({ y_true: k, y_pred: p[1] }))],
  [
    "tidymodels' names",
    THREE,
    classFile(3, ({ p, k }) => ({ truth: TREES[k], ...byTree(".pred_", p) })),
  ],
  [
    "the top score beside them",
    THREE,
    classFile(3, ({ p, k }) => ({ label: TREES[k], score: Math.max(...p), ...byTree("p_", p) })),
  ],
])("class probabilities are found with %s", async (_, clean, text) => {
  expect(await summaryOf(text)).toEqual(await summaryOf(clean));
});

test("a feature called a mean is no prediction", async () => {
  const text = classFile(2, ({ p, k }) => ({ "mean radius": 10 + 9 * p[0], target: k }));
  expect((await planFor(text)).mapping.task).toBe("classification");
});

test.each([
  ["classes 1 and 2", "2", ({ p, k }) => ({ label: k + 1, prob: p[1] })],
  ["True and False", "False", ({ p, k }) => ({ label: k ? "False" : "True", prob_0: p[1] })],
])("with %s, a lone score is of the class that it clearly favours", async (_, label, write) => {
  const { labels, methods } = await compare(classFile(2, write));
  expect(labels).toEqual([label]);
  expect(methods[0].summary).toEqual(await summaryOf(TWO));
});

test.each([
  ["WAHR", "FALSCH"],
  ["VRAI", "FAUX"],
  ["t", "f"],
])("%s and %s are grades", async (yes, no) => {
  const graded = (...words) =>
    classFile(2, ({ p, k }) => ({ answer: `a${k}`, confidence: p[1], correct: words[1 - k] }));
  const [got, clean] = [await compare(graded(yes, no)), await compare(graded("yes", "no"))];
  expect(got.plan.mapping.task).toBe("graded");
  expect(got.methods).toEqual(clean.methods);
});

test("new rows come from the sheet that has their columns", async () => {
  const book = workbookOf({ Notes: times(9, (k) => ["note", k]), Next: [["Forecast"], [4500]] });
  expect(await setsOf(asCsv(SALES), book)).toMatchObject([{ Forecast: "4500", set_status: "ok" }]);
});

test("a table that spaces separate is told which separators are read", async () => {
  const notesOn = async (separator) =>
    (await describeFile(sourceOf(asCsv(SALES, separator)))).notes;
  expect(await notesOn(" ")).toEqual([expect.stringContaining("semicolons, tabs and pipes")]);
  expect(await notesOn(";")).toEqual([]);
});
