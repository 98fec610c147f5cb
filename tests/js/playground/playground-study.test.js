// The playground's path from a file to a calibration, without a browser.
import { evaluate, holdOut, restore, SplitConformal } from "coverset";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { coverageByColumn } from "../../../workbench/study/breakdown";
import { quantileLevels } from "../../../workbench/study/classes";
import { compareMethods } from "../../../workbench/study/compare";
import { OTHER } from "../../../workbench/study/feeds";
import { previewSets } from "../../../workbench/study/predict";
import { TASKS } from "../../../workbench/study/tasks";
import { asLines, dayAfter, parseCsv as parse } from "../../browser/files.js";
import { runSnippet } from "../../browser/snippet.js";
import { FILES, named, PETS, ROWS } from "../../support/kinds-of-file.js";
import { exported, planFor, sourceOf } from "../../support/playground.js";
import { columnsOf, times } from "../../support/random.js";

describe.each(Object.keys(TASKS))("a file of %s", (task) => {
  const [record, guessable] = FILES[task];

  test("is calibrated by every method, and its snippet gives the sets that the page shows", async () => {
    const plan = await planFor(asLines(ROWS.map(record)), guessable ? undefined : task);
    expect(plan.mapping.task).toBe(task);
    const { methods, unusable } = await compareMethods(plan);
    expect(unusable.count).toBe(0);
    expect(methods.map(({ error }) => error)).toEqual(methods.map(() => undefined));
    // Three standard errors below the promise, counting both the calibration's and the test's.
    for (const { summary } of methods)
      expect(summary.coverage).toBeGreaterThan(0.9 - 3 * Math.sqrt(0.18 / summary.count));

    const request = { plan, method: methods[0].name };
    const { snippet, first } = await previewSets(request);
    const printed = runSnippet(snippet, await exported(request, "calibration"));
    const { pieces, labels, decision } = first[0].shown;
    if (decision) expect(printed).toEqual(decision);
    else
      expect(printed[0]).toEqual(
        labels ?? { lower: pieces[0][0], upper: pieces[0][1], empty: false },
      );
    for (const { name } of methods)
      expect(parse(await exported({ plan, method: name }, "sets"))).toHaveLength(600);
  });

  test("with dates is judged on its latest rows, and a tracker's snippet gives a new row's set", async () => {
    const text = asLines(ROWS.map((row, k) => ({ date: dayAfter(k), ...record(row, k) })));
    const plan = await planFor(text, guessable ? undefined : task);
    const { methods, time } = await compareMethods(plan);
    expect(time).toEqual({ calendar: true, drifts: false });
    expect(methods.map(({ error }) => error)).toEqual(methods.map(() => undefined));
    const { name, tracks, summary, overTime } = methods.at(-1);
    expect(overTime[0].min).toBe(Date.parse(dayAfter(600)));
    expect(tracks === true).toBe(TASKS[task].section !== "LLM answers");
    if (!tracks) return;
    expect(Math.abs(summary.coverage - 0.9)).toBeLessThan(0.03);
    const newRows = sourceOf(asLines([{ date: dayAfter(1200), ...record(ROWS[0], 0) }]));
    const request = { plan, method: name, newRows };
    const { snippet, first } = await previewSets(request);
    const { labels, lower, upper } = runSnippet(snippet, await exported(request, "calibration"));
    expect(first[0].shown).toEqual(
      labels
        ? { labels: labels.filter((label) => label !== OTHER), other: labels.includes(OTHER) }
        : { pieces: [[lower, upper]] },
    );
  });
});

test("the comparison is the package's own evaluation of the held-out half", async () => {
  const plan = await planFor(
    Papa.unparse(ROWS.map(({ y, mu, site }) => ({ y, prediction: mu, site }))),
  );
  const split = holdOut({ rows: 1200 }, { share: 0.5, seed: 1 });
  const [heldOut, calibration] = [split.heldOut, split.kept].map((part) =>
    columnsOf([...part.sort()].map((row) => ROWS[row])),
  );
  const sets = SplitConformal.calibrate({ predictions: calibration.mu, y: calibration.y }).predict({
    predictions: heldOut.mu,
  });
  const { groups } = evaluate(sets, heldOut.y, { groups: heldOut.site });
  expect((await compareMethods(plan)).methods[0].summary).toEqual(evaluate(sets, heldOut.y));
  const { parts } = await coverageByColumn({ plan, method: "Split", column: "site" });
  expect(parts).toEqual(["Nord", "Süd"].map((label) => ({ label, ...groups[label] })));
});

describe("rows that cannot be used", () => {
  const text = `y;pred;group\n${"1,5;1;Nord\n".repeat(40)};7;nord\nabc;2;Nord\n3;;Nord\n1;2;Nord;4\n`;

  test("are counted, explained and downloadable", async () => {
    const plan = await planFor(text);
    expect((await compareMethods(plan)).unusable).toEqual({
      count: 4,
      first: [
        { row: 42, reason: "“y” has no value" },
        { row: 43, reason: "“y” is not a number: “abc”" },
        { row: 44, reason: "“pred” has no value" },
        { row: 45, reason: "It has 4 cells, but the header has 3" },
      ],
    });
    expect(parse(await exported({ plan }, "unusable")).map((row) => row.source_row)).toEqual([
      "42",
      "43",
      "44",
      "45",
    ]);
  });

  test("are predicted if they lack only the outcome, in the file's own dialect", async () => {
    const csv = await exported({ plan: await planFor(text), method: "Split" }, "sets");
    expect(csv).toBe("y;pred;group;set_lower;set_upper;set_status\r\n;7;nord;6,5;7,5;ok\r\n");
  });

  test("stay in the export of new rows, as unbounded sets do", async () => {
    const request = {
      plan: await planFor(text),
      method: "Split",
      newRows: sourceOf("GROUP,Pred\nNORD,2\nWest,2\nNord,=1+1"),
    };
    expect(parse(await exported(request, "sets")).map(Object.values)).toEqual([
      ["NORD", "2", "1.5", "2.5", "ok"],
      ["West", "2", "", "", "unbounded"],
      ["Nord", "'=1+1", "", "", "not used: “Pred” is not a number: “=1+1”"],
    ]);
    await expect(previewSets({ ...request, newRows: sourceOf("a,b\n1,2") })).rejects.toThrow(
      "no column “pred”",
    );
  });
});

test.each([
  [
    "their names, in any case",
    ({ k, p }) => ({ ...named("", p, PETS), label: ` ${PETS[k].toUpperCase()}` }),
    PETS,
  ],
  ["positions from 0", ({ k, p }) => ({ ...named("", p, PETS), label: k }), PETS],
  ["positions from 1", ({ k, p }) => ({ ...named("", p, PETS), label: k + 1 }), PETS],
  ["one column for two", ({ k, p }) => ({ y: Number(k === 0), probability: p[0] }), ["0", "1"]],
])("matches classes to columns by %s", async (_, record, classes) => {
  const plan = await planFor(Papa.unparse(ROWS.map(record)));
  const { methods, unusable } = await compareMethods(plan);
  expect(unusable.count).toBe(0);
  expect(methods[0].summary.meanSize).toBeLessThan(1.5);
  expect(restore(await exported({ plan, method: "LAC" }, "calibration")).classes).toEqual(classes);
});

test("logged completions without log-probabilities are samples", async () => {
  const plain = ROWS.map(FILES.sampled[0]);
  const logged = plain.map(({ truth, samples }) => {
    const choices = samples.map((content) => ({ message: { content }, logprobs: null }));
    return { truth, response: { body: { choices } } };
  });
  const verdicts = async (records) =>
    (await compareMethods(await planFor(asLines(records)))).methods;
  expect(await verdicts(logged)).toEqual(await verdicts(plain));
});

test("new rows that are not on the first file's scale, or not after it, are told so", async () => {
  const record = ({ k, p }, row) => ({
    date: dayAfter(row),
    y: Number(k === 0),
    probability: 100 * p[0],
  });
  const request = { plan: await planFor(Papa.unparse(ROWS.map(record))), method: "Tracker" };
  const preview = (text) => previewSets({ ...request, newRows: sourceOf(text) });
  await expect(preview("probability\n0.99\n0.2")).rejects.toThrow(
    "holds percentages in your first file",
  );
  const { first, remarks } = await preview(
    `date,probability\n${dayAfter(5)},99%\n${dayAfter(1300)},2`,
  );
  expect(first.map(({ shown }) => shown.labels)).toEqual([["1"], ["0"]]);
  expect(remarks[0].message).toContain("1 row from before your file's last date");
});

test("asks where numbered classes are in another order than their columns", async () => {
  const plan = await planFor(
    Papa.unparse(ROWS.map(({ k, p }) => ({ label: 2 - k, ...named("p_", p, PETS) }))),
  );
  await expect(compareMethods(plan)).rejects.toThrow("“2” seems to be “p_cat”");
});

test.each([
  ["copied", (top) => top, 3],
  ["rounded", (top) => top.toFixed(2), 1],
  ["saturated", (top) => (top > 0.8 ? 1 : top), 1],
])("a gate counts each answer once where confidences are %s", async (_, spell, copies) => {
  const records = ROWS.slice(0, 400).map(({ k, p, top }) => ({
    correct: k === top,
    confidence: spell(p[top]),
  }));
  const plan = await planFor(Papa.unparse(times(copies, () => records).flat()));
  const gate = restore(await exported({ plan, method: "Error rule" }, "calibration"));
  expect(gate.summary().size).toBe(200);
});

test("refuses classes that match no column, and an outcome that is also a feature", async () => {
  const plan = await planFor(
    Papa.unparse(ROWS.map(({ site, p }) => ({ label: site, ...named("p_", p, PETS) }))),
  );
  await expect(compareMethods(plan)).rejects.toThrow("match none of the chosen columns");
  const mapping = { task: "classification", columns: { y: ["label"], features: ["label"] } };
  await expect(compareMethods({ ...plan, mapping })).rejects.toThrow("gives the answer away");
});

test("a decimal mark chosen for one file is not forced on new rows of another kind", async () => {
  const plan = { ...(await planFor(`y;prediction\n${"1,250;1\n".repeat(40)}`)), mark: "," };
  const request = { plan, method: "Split", newRows: sourceOf('[{"prediction":2.125}]') };
  expect(parse(await exported(request, "sets"))[0]).toMatchObject({
    set_lower: "1.875",
    set_upper: "2.375",
  });
});

test("a stray value or a total does not change the guess", async () => {
  const records = ROWS.map(({ k, p }) => ({ label: PETS[k], ...named("p_", p, PETS) }));
  const plan = await planFor(`${Papa.unparse(records)}\ncat,70,20,10\nTotal,400,400,400`);
  expect(plan.mapping.task).toBe("probabilities");
  expect((await compareMethods(plan)).unusable.count).toBe(2);
});

test("refuses to fit a class for every row", async () => {
  const plan = await planFor(
    Papa.unparse(ROWS.map(({ mu }, row) => ({ mu, y: row }))),
    "classification",
  );
  await expect(compareMethods(plan)).rejects.toThrow("at most 200 classes");
});

test("reads quantile levels from names", () => {
  expect(quantileLevels(["q05", "p50", "Q97.5", "q025"])).toEqual([0.05, 0.5, 0.975, 0.025]);
  expect(quantileLevels(["q_0.1", "q_0,9"])).toEqual([0.1, 0.9]);
  expect(() => quantileLevels(["q10", "median"])).toThrow(
    "“median” does not name a quantile level",
  );
});
