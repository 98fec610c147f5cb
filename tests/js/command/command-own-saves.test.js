// `predict` and `check` on saves that library code wrote, against what that code gives.
import {
  AnswerGate,
  ConformalClassifier,
  CQR,
  fitClassification,
  fitRegression,
  ScoreConformal,
  SplitConformal,
} from "coverset";
import { expect, test } from "vitest";
import { asCsv } from "../../browser/files.js";
import { folderWith } from "../../support/command.js";
import { seeded, times } from "../../support/random.js";

const CLASSES = ["dog", "cat", "fox"];

function draw(count, seed, drift = 0) {
  const random = seeded(seed);
  return times(count, () => {
    const [x, sd, sure] = [10 * random.uniform(), 1 + random.uniform(), random.uniform() ** 0.1];
    const top = Math.floor(3 * random.uniform());
    const isRight = random.uniform() < sure - drift;
    const shares = CLASSES.map((_, k) => (k === top ? sure : (1 - sure) / 2));
    return {
      ...{ x, sd, sure, shares, isRight, top: CLASSES[top] },
      y: x + sd * (1 + 3 * drift) * random.normal(),
      label: CLASSES[isRight ? top : (top + 1) % 3],
      site: random.uniform() < 0.5 ? 1 : 2,
    };
  });
}

const column = (rows, key) => rows.map((row) => row[key]);
const bounds = (sets) => Array.from(sets, ({ lower, upper }) => ({ lower, upper }));
const labels = (sets) =>
  Array.from(sets, (set) => ({ labels: set.filter((label) => label !== null).map(String) }));
const past = draw(1500, 1);
const split = (rows) => ({
  predictions: column(rows, "x"),
  scales: column(rows, "sd"),
  groups: column(rows, "site"),
});
const band = (rows) => ({ lower: rows.map(({ x }) => x - 1), upper: rows.map(({ x }) => x + 1) });
const features = (rows) => ({
  features: rows.map(({ x, top, site }) => ({ x, top, far: site === 1 })),
});
const candidates = ({ shares }) => CLASSES.map((answer, k) => ({ answer, probability: shares[k] }));
const logits = (rows) => ({ logits: rows.map(({ shares }) => shares.map(Math.log)) });
// These are not in the order of the classes.
const byClass = ({ label, shares: [dog, cat, fox] }) => ({
  label,
  p_cat: cat,
  p_dog: dog,
  p_fox: fox,
});
const actions = (decisions) => decisions.map(({ action }) => ({ action }));

const KINDS = {
  "scaled intervals in groups": {
    model: () => SplitConformal.calibrate({ ...split(past), y: column(past, "y") }),
    record: ({ x, sd, y, site }) => ({ guess: x, sd, actual: y, site }),
    flags: "--prediction guess --group site",
    expected: (model, rows) => bounds(model.predict(split(rows))),
  },
  quantiles: {
    model: () => CQR.calibrate({ ...band(past), y: column(past, "y") }).compact(),
    record: ({ x, y }) => ({ upper: x + 1, lower: x - 1, y }),
    expected: (model, rows) => bounds(model.predict(band(rows))),
  },
  "named classes": {
    model: () =>
      ConformalClassifier.calibrate(
        { probabilities: column(past, "shares"), y: column(past, "label") },
        { classes: CLASSES, byClass: true },
      ),
    record: byClass,
    expected: (model, rows) => labels(model.predict({ probabilities: column(rows, "shares") })),
  },
  "classes by position": {
    model: () =>
      ConformalClassifier.calibrate({
        ...logits(past),
        y: past.map(({ label }) => CLASSES.indexOf(label)),
      }),
    record: ({ label, shares }) => ({
      label,
      ...Object.fromEntries(CLASSES.map((name, k) => [`logit_${name}`, Math.log(shares[k])])),
    }),
    expected: (model, rows) => labels(model.predict(logits(rows))),
  },
  "a gate's set rule": {
    model: () =>
      AnswerGate.calibrate(
        past.map((row) => ({ candidates: candidates(row), truth: row.label })),
        { alpha: 0.1 },
      ),
    record: byClass,
    expected: (gate, rows) => actions(rows.map((row) => gate.decide(candidates(row)))),
  },
  "a gate's error rule": {
    model: () =>
      AnswerGate.calibrate(
        past.map((row) => ({ candidates: candidates(row), truth: row.label })),
        { maxError: 0.08 },
      ),
    record: ({ label, top, sure }) => ({ truth: label, answer: top, confidence: sure }),
    expected: (gate, rows) => actions(rows.map((row) => gate.decide(candidates(row)))),
  },
  "a gate on log-probabilities": {
    model: () =>
      AnswerGate.calibrate(
        past.map((row) => ({ confidence: Math.log(row.sure), correct: row.isRight })),
        { maxError: 0.08 },
      ),
    record: ({ sure, isRight }) => ({ confidence: Math.log(sure), correct: isRight }),
    expected: (gate, rows) =>
      actions(rows.map(({ sure }) => gate.decide({ confidence: Math.log(sure) }))),
  },
  "a fit to numbers": {
    model: () => fitRegression({ ...features(past), y: column(past, "y") }, { model: "ridge" }),
    record: ({ x, top, y, site }) => ({ minutes: y, top, x, far: site === 1 ? "TRUE" : "FALSE" }),
    flags: "--truth minutes",
    expected: (model, rows) => bounds(model.predict(features(rows))),
  },
  "a fit to classes": {
    model: () => fitClassification({ ...features(past), y: column(past, "label") }),
    record: ({ x, top, label, site }) => ({ x, top, label, far: site === 1 }),
    expected: (model, rows) => labels(model.predict(features(rows))),
  },
};

test.each(Object.entries(KINDS))("%s", (_, { model: make, record, expected, flags = "" }) => {
  const [model, fresh] = [make(), draw(400, 2)];
  const folder = folderWith({
    save: JSON.stringify(model),
    fresh: asCsv(fresh.map(record)),
    drifted: asCsv(draw(400, 3, 0.7).map(record)),
  });
  const lines = folder.ok(`predict save fresh --json ${flags}`).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject(expected(model, fresh));
  expect(folder.json(`check save fresh ${flags}`)).toMatchObject({ holds: true, tooFew: false });
  expect(folder.run(`check save drifted ${flags}`).status).toBe(3);
});

test("one column is the second of two classes, unless its name says otherwise", () => {
  const model = ConformalClassifier.calibrate(
    { probabilities: past.map(({ sure }) => [1 - sure, sure]), y: past.map(() => "spam") },
    { classes: ["ham", "spam"] },
  );
  const folder = folderWith({ save: JSON.stringify(model) });
  const sets = folder.ok("predict save --json", { input: "p_spam\n0.999\n" });
  expect(JSON.parse(sets).labels).toEqual(["spam"]);
  expect(folder.run("predict save", { input: "p_ham\n0.999\n" }).status).toBe(2);
});

test("each group's cases are counted, with a cluster as one", () => {
  const rows = past.slice(0, 100);
  const model = SplitConformal.calibrate({
    ...split(rows),
    y: column(rows, "y"),
    groups: times(100, (k) => (k < 60 ? 1 : 2)),
    clusters: times(100, (k) => k >> 1),
  });
  const { record, flags } = KINDS["scaled intervals in groups"];
  const folder = folderWith({ save: JSON.stringify(model), new: asCsv(draw(50, 2).map(record)) });
  const { parts } = folder.json(`check save new ${flags}`);
  const sizes = Object.fromEntries(parts.map(({ name, calibrated }) => [name, calibrated]));
  expect(sizes).toEqual({ 1: 30, 2: 20 });
});

const inSites = (rows) => ({ ...features(rows), groups: column(rows, "site") });

test.each([
  ["bands", (data) => fitRegression({ ...data, y: column(past, "y") }, { model: "ridge" }), bounds],
  [
    "a compact fit",
    (data) => fitRegression({ ...data, y: column(past, "y") }, { model: "ridge" }).compact(),
    bounds,
  ],
  ["classes", (data) => fitClassification({ ...data, y: column(past, "label") }), labels],
])("%s in groups ask for their column", (_, fit, shown) => {
  const [model, fresh] = [fit(inSites(past)), draw(50, 2)];
  const folder = folderWith({
    save: JSON.stringify(model),
    fresh: asCsv(fresh.map(({ x, top, site }) => ({ x, top, far: site === 1, site }))),
  });
  expect(folder.run("predict save fresh").stderr).toContain("Pass --group COLUMN");
  const lines = folder.ok("predict save fresh --json --group site").trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject(shown(model.predict(inSites(fresh))));
});

test("groups that differ only in case are refused, and not merged", () => {
  const model = SplitConformal.calibrate({
    predictions: times(18, () => 0),
    y: times(18, (k) => (k < 9 ? 4 : 1)),
    groups: times(18, (k) => (k < 9 ? "ab" : "AB")),
  });
  const folder = folderWith({ save: JSON.stringify(model), new: "prediction,site\n0,ab\n" });
  const { status, stdout, stderr } = folder.run("predict save new --group site");
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toContain("the groups “ab” and “AB”");
});

test("what the save or the file leaves open is refused", () => {
  const data = { predictions: column(past, "x"), y: column(past, "y") };
  const folder = folderWith({
    plain: JSON.stringify(SplitConformal.calibrate(data)),
    weighted: JSON.stringify(SplitConformal.calibrate({ ...data, weights: column(past, "sd") })),
    weightedFit: JSON.stringify(
      fitRegression(
        { ...features(past), y: data.y, weights: column(past, "sd") },
        { model: "ridge" },
      ),
    ),
    basisFit: JSON.stringify(
      fitRegression(
        { ...features(past), y: data.y, basis: past.map(({ site }) => [1, site]) },
        { model: "ridge" },
      ),
    ),
    scores: JSON.stringify(ScoreConformal.calibrate({ scores: data.y })),
    classes: JSON.stringify(KINDS["named classes"].model()),
    unnamed: "a,b,c,label\n0.2,0.3,0.5,x\n",
  });
  const refusal = (args) => folder.run(args).stderr;
  expect(refusal("predict plain unnamed")).toContain("Pass --prediction COLUMN");
  expect(refusal("check plain unnamed --prediction a --lower b")).toContain("no use for --lower");
  expect(refusal("predict weighted unnamed")).toContain("a weight for each row");
  expect(refusal("predict weightedFit unnamed")).toContain("a weight for each row");
  expect(refusal("predict basisFit unnamed")).toContain("It needs a basis");
  expect(refusal("predict plain unnamed --prediction a --group b")).toContain("no use for --group");
  expect(refusal("check scores unnamed")).toContain("a save of ScoreConformal");
  expect(refusal("predict classes unnamed --probabilities a,b")).toContain("“dog”, “cat”, “fox”");
  expect(refusal("check classes unnamed --probabilities a,b,c")).toContain("Pass --classes");
});
