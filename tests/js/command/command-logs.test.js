// The files of promptfoo and of OpenAI's Batch API, on the page and through the command.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readTable } from "../../../workbench/table/read";
import { asCsv, asLines, parseCsv } from "../../browser/files.js";
import { expectAsOnPage, folderWith, pagePlan } from "../../support/command.js";
import { batchLine, promptfooFile, promptfooResult, questions } from "../../support/logs.js";
import { seeded, times } from "../../support/random.js";

const QUESTIONS = questions(300);
const cellsOf = ({ columns }) =>
  Object.fromEntries(columns.map(({ name, cells }) => [name, cells]));
const stateOf = (folder) => JSON.parse(folder.read("calibration.json")).state;

describe("promptfoo", () => {
  // promptfoo 0.121.20 wrote this with --repeat 2, for its echo provider and for a stub of OpenAI.
  const real = new Blob([readFileSync("tests/js/fixtures/promptfoo-0.121.jsonl")]);

  test("a failed assertion is a grade, but a failed request and a test without assertions are not", async () => {
    const table = await readTable(real, undefined, {
      sheet: "openai:chat:gpt-4o-mini: Capital of {{country}}?",
    });
    expect(table.sheets.names).toHaveLength(2);
    expect(cellsOf(table)).toMatchObject({
      test: ["1", "1", "2", "2", "3", "3", "4", "4"],
      correct: ["true", "true", "false", "false", "", "", "", ""],
    });
    expect(Number(cellsOf(table).probability[0])).toBeCloseTo(Math.exp(-0.11), 12);
    expect([...table.broken.keys()]).toEqual([4, 5]);
    expect(cellsOf(await readTable(real)).agreement).toEqual(["1", "1", "1", "1"]);
  });

  test("its results give the gate of the same answers in a plain file", async () => {
    const results = seeded(2).shuffled(QUESTIONS.map((one, k) => promptfooResult(one, k)));
    const { folder, found } = await expectAsOnPage(promptfooFile(results));
    expect(found.columns).toMatchObject({ y: ["correct"], confidence: ["probability"] });
    expect(found.methods[0].answerRate).toBeGreaterThan(0.5);
    const gate = stateOf(folder);
    const plain = QUESTIONS.map(({ answer, truth, confidence }) => ({
      answer,
      correct: answer === truth,
      confidence: Math.exp(Math.log(confidence)),
    }));
    folder.ok("calibrate -", { input: asCsv(plain) });
    expect(stateOf(folder)).toEqual(gate);
  });

  test("older results, which have no indices, give the same gate, and no gate quotes the prompt", () => {
    const results = [0, 1].flatMap((provider) =>
      QUESTIONS.map((one, k) => promptfooResult(one, k, provider)),
    );
    const older = results.map(({ promptIdx, testIdx, testCase, ...result }) => result);
    const folder = folderWith({ now: promptfooFile(results), older: promptfooFile(older) });
    folder.ok("calibrate now --variant large");
    const gate = folder.read("calibration.json");
    expect(gate).not.toContain(results[0].prompt.label);
    folder.ok("calibrate older --variant large");
    expect(folder.read("calibration.json")).toBe(gate);
  });

  test("of several providers it asks for one, and check then finds the same", () => {
    const both = (good, bad) =>
      asLines(
        [bad, good].flatMap((own, provider) =>
          own.map((one, k) => promptfooResult(one, k, provider)),
        ),
      );
    const folder = folderWith({
      old: both(QUESTIONS, questions(300, 2, 0.6)),
      new: both(questions(300, 3), questions(300, 4, 0.6)),
    });
    expect(folder.run("calibrate old")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(
        /--variant.*\n +1 +openai:chat:small.*\n +2 +openai:chat:large/,
      ),
    });
    folder.ok("calibrate old --variant large");
    expect(folder.run("check calibration.json new").status).toBe(0);
    expect(folder.run("check calibration.json new --variant small").status).toBe(3);
  });

  test("repeats stand in for log-probabilities, and a grade never does", async () => {
    const bare = (repeats) =>
      promptfooFile(
        QUESTIONS.slice(0, 60).flatMap((one, k) =>
          times(repeats, (at) =>
            promptfooResult(one, repeats * k + at, 0, { output: one.sample() }),
          ),
        ),
      );
    expect((await pagePlan(bare(5))).mapping.columns.confidence).toEqual(["agreement"]);
    expect(folderWith({ once: bare(1) }).run("calibrate once")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("needs to know how sure the model was"),
    });
  });
});

describe("a batch", () => {
  const labels = asCsv(QUESTIONS.map(({ id, truth }) => ({ id, solution: truth })));
  const expired = {
    custom_id: "q-1-0",
    response: null,
    error: { code: "batch_expired", message: "It expired." },
  };
  const refused = {
    custom_id: "q-1-1",
    response: { status_code: 400, body: { error: { message: "Too long." } } },
    error: null,
  };
  const lines = [expired, refused, ...QUESTIONS.slice(1).map((one) => batchLine(one))];

  test("takes its truths from a second file, in any order, and names its failures", () => {
    const folder = folderWith({
      labels,
      output: asLines(lines),
      shuffled: asLines(seeded(1).shuffled(lines)),
    });
    expect(folder.run("calibrate output")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--labels"),
    });
    const found = folder.json("calibrate output --labels labels");
    expect(found).toMatchObject({
      kind: "responses",
      columns: { y: ["solution"], time: [], cluster: [] },
    });
    expect(found.unusable.first).toEqual([
      { row: 1, reason: "The request failed: “It expired.”" },
      { row: 2, reason: "The request failed: “Too long.”" },
    ]);
    expect(found.methods[0].answerRate).toBeGreaterThan(0.5);
    expect(found.methods[0].coverage).toBeGreaterThan(0.8);
    const gate = stateOf(folder);
    folder.ok("calibrate shuffled --labels labels");
    expect(stateOf(folder)).toEqual(gate);

    const sets = parseCsv(folder.ok("predict calibration.json output"));
    expect(sets.map((row) => row.custom_id)).toEqual(lines.map((line) => line.custom_id));
    expect(sets[0].set_status).toBe("not used: The request failed: “It expired.”");
    expect(folder.json("check calibration.json output --labels labels").holds).toBe(true);
  });

  test("without log-probabilities needs several completions", () => {
    const output = (n) =>
      asLines(
        QUESTIONS.map((one) =>
          batchLine(one, {
            choices: times(n, (index) => ({
              index,
              message: { content: one.sample() },
              logprobs: null,
            })),
          }),
        ),
      );
    const folder = folderWith({ labels, one: output(1), five: output(5) });
    expect(folder.run("calibrate one --labels labels").stderr).toContain("Set logprobs: true");
    expect(folder.json("calibrate five --labels labels").columns.samples).toHaveLength(5);
  });

  test("refuses labels that contradict each other", () => {
    const folder = folderWith({ labels: `${labels}\nq-1-5,Z`, output: asLines(lines) });
    expect(folder.run("calibrate output --labels labels").stderr).toContain(
      "Rows 7 and 302 of “labels” differ",
    );
  });
});
