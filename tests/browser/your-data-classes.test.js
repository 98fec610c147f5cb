// Class probabilities and a model's answers, as people log them.
import { fromLogprobs, restore } from "coverset";
import { expect, test } from "vitest";
import { batchLine, promptfooFile, promptfooResult, questions } from "../support/logs.js";
import { seeded, softmax, times } from "../support/random.js";
import { asCsv, asLines, chatResponse } from "./files.js";
import { card, download, downloadSets, give, press, select, stat, useSite } from "./support.js";

const open = useSite();

const TREES = ["oak", "elm", "ash", "yew"];
const random = seeded(13);
const columnsOf = (p) => Object.fromEntries(TREES.map((tree, k) => [`p_${tree}`, p[k]]));

/** Rows of the first three trees, the third of them rare. */
const trees = (count, skill) =>
  times(count, () => {
    const p = [...softmax([0, 0, -2].map((bias) => bias + skill * random.normal())), 0];
    return { p, k: random.pick(p.slice(0, 3)) };
  });

async function openWith(text) {
  const page = await open("#/data");
  await give(page, "your table", text);
  return page;
}

const matches = (page) =>
  Promise.all(TREES.map((tree) => page.getByLabel(`Class of p_${tree}`).inputValue()));

test("labels counted from 1 keep their columns when the last class is absent", async () => {
  const page = await openWith(
    asCsv(trees(400, 3).map(({ k, p }) => ({ label: k + 1, ...columnsOf(p) }))),
  );
  await page.getByText("1 is “p_oak”").waitFor();
  expect(await matches(page)).toEqual(["1", "2", "3", ""]);
  const before = Number(await stat(page, "LAC size"));
  await page.getByText("The class of each column").click();
  await select(page, "Class of p_oak", "2");
  expect(await matches(page)).toEqual(["2", "1", "3", ""]);
  expect(Number(await stat(page, "LAC size"))).toBeGreaterThan(before + 0.5);
});

test("where the scores do not settle how labels are counted, the page asks", async () => {
  const page = await openWith(
    asCsv(
      times(200, (k) => ({ label: 1 + (k % 3), ...columnsOf(softmax(times(4, random.normal))) })),
    ),
  );
  expect(await page.getByRole("alert").textContent()).toContain(
    "could be counted from 0 or from 1",
  );
  await press(page, "Count from 0");
  expect(await matches(page)).toEqual(["0", "1", "2", "3"]);
  expect(await stat(page, "LAC coverage")).toMatch(/^\d+\.\d%/);
});

test("the hint about a weak class leads to calibration by class, and to its promise", async () => {
  const page = await openWith(
    asCsv(trees(40_000, 1).map(({ k, p }) => ({ label: TREES[k], ...columnsOf(p) }))),
  );
  const spots = card(page, "Look for weak spots");
  expect(await spots.textContent()).toMatch(/ash[\d.]+%, below the target/);
  await press(page, "Promise for each “label”");
  expect(await page.getByLabel("Promise for each").inputValue()).toBe("label");
  expect(await page.getByRole("alert").count()).toBe(0);
  const coverages = (await spots.locator(".gauge").allTextContents()).map(Number.parseFloat);
  // The rare class has about 900 held-out rows, so this is three standard errors.
  expect(coverages.map((coverage) => Math.abs(coverage - 90) < 3.5)).toEqual([true, true, true]);
  expect(await card(page, "5. Ship it").textContent()).toContain("for each true class");
});

test.each([
  ["0 and 1", [0, 1], 1],
  ["words, with percentages", ["ham", "spam"], 100],
])(
  "y_true, y_pred and y_proba are a classifier of two classes, as %s",
  async (_, labels, scale) => {
    const rows = times(400, () => {
      const [, p] = softmax([0, 4 * random.normal()]);
      return {
        y_true: labels[Number(random.uniform() < p)],
        y_pred: labels[Number(p > 0.5)],
        y_proba: scale * p,
      };
    });
    const page = await openWith(asCsv(rows));
    await page.getByText(`“y_proba” is read as the score of “${labels[1]}”`).waitFor();
    expect(Number(await stat(page, "LAC size"))).toBeLessThan(1.3);
  },
);

const SALTS = ["NaCl", "MgO", "KBr", "CaF2"];
const ANSWERS = times(400, () => {
  const [k, confidence] = [random.below(4), 1 - 0.5 * random.uniform() ** 4];
  return { k, confidence, truth: random.uniform() < confidence ? k : (k + 1) % 4 };
});

test.each([
  [
    "confidences",
    ({ k, confidence, truth }) => ({
      answer: SALTS[k],
      confidence,
      truth: SALTS[truth].toUpperCase(),
    }),
  ],
  [
    "grades",
    ({ k, confidence, truth }) => ({ answer: SALTS[k], confidence, correct: k === truth }),
  ],
  [
    "percentages",
    ({ k, confidence, truth }) => ({
      prediction: SALTS[k],
      confidence: 100 * confidence,
      answer: SALTS[truth],
    }),
  ],
  [
    "log-probabilities",
    ({ k, confidence, truth }) => ({
      model_answer: 12 + k,
      logprob: Math.log(confidence),
      correct_answer: `${12 + truth}.0`,
    }),
  ],
  [
    "samples",
    ({ k, truth }) => ({
      sample_1: SALTS[k],
      sample_2: SALTS[truth].toLowerCase(),
      truth: SALTS[truth],
    }),
  ],
])("answers with %s pass a gate, and are exported as they were typed", async (_, record) => {
  const page = await openWith(asCsv(ANSWERS.map(record)));
  expect(Number.parseFloat(await stat(page, "Error rule size"))).toBeGreaterThan(50);
  const answered = (await downloadSets(page)).filter(({ set_action }) => set_action === "answer");
  expect(answered.map(({ set_answer }) => set_answer)).toEqual(
    answered.map((set) => Object.values(set)[0]),
  );
});

test("a file that names no answers exports none", async () => {
  const page = await openWith(
    asCsv(ANSWERS.map(({ k, confidence, truth }) => ({ confidence, correct: k === truth }))),
  );
  expect(Object.keys((await downloadSets(page))[0])).toEqual([
    "confidence",
    "correct",
    "set_action",
    "set_reason",
    "set_status",
  ]);
});

test("a log of raw API responses gives the gate that the package's reader would", async () => {
  const choices = ["A", "B", "C"];
  const log = trees(600, 6).map(({ k, p }) => ({
    expected: choices[k],
    response: { status_code: 200, body: chatResponse(choices, p) },
  }));
  const failed = {
    expected: "A",
    response: { body: { error: { message: "Rate limit reached" } } },
  };
  const page = await openWith(asLines([failed, ...log]));
  expect(await page.locator("details").textContent()).toMatch(
    /1 row could not be usedRow 1.*Rate limit reached/,
  );
  await give(page, "new rows", asLines(log.slice(0, 40).map(({ response }) => ({ response }))));
  const gate = restore(await download(page, "Download calibration.json"));
  const answers = log
    .slice(0, 40)
    .map(({ response }) => gate.decide(fromLogprobs(response.body, { choices })).answer ?? "");
  expect(answers.filter(Boolean).length).toBeGreaterThan(20);
  expect((await downloadSets(page)).map(({ set_answer }) => set_answer)).toEqual(answers);
});

test("a batch takes a second file, and promptfoo's results a choice of provider", async () => {
  const asked = questions(200);
  const page = await openWith(asLines(asked.map((one) => batchLine(one))));
  await page.getByText("A batch's output has no right answers").waitFor();
  await give(page, "the right answers", asCsv(asked.map(({ id, truth }) => ({ id, truth }))));
  expect(Number.parseFloat(await stat(page, "Error rule size"))).toBeGreaterThan(50);

  await press(page, "Use another file");
  const results = [questions(200, 2, 1), asked].flatMap((own, provider) =>
    own.map((one, k) => promptfooResult(one, k, provider)),
  );
  await give(page, "your table", promptfooFile(results));
  expect(await stat(page, "Error rule size")).toBe("0.0%");
  await select(page, "Provider and prompt", "openai:chat:large: Answer {{question}}");
  expect(Number.parseFloat(await stat(page, "Error rule size"))).toBeGreaterThan(50);
});
