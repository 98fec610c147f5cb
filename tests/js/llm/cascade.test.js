import { getEventListeners } from "node:events";
import { AnswerGate, Cascade, restore } from "coverset";
import { describe, expect, test } from "vitest";
import { cascadePopulations, questionKinds } from "../../support/cascades.js";
import { mean, seeded, times } from "../../support/random.js";

const says = (answer, probability, samples) => [{ answer, probability, samples }];
const GOAL = { costs: [1, 10], deferCost: 100 };

/** Half are easy, a quarter need the large model, and a quarter are beyond both. */
const [EASY, HARD, HOPELESS] = [
  [says("yes", 0.9), says("yes", 0.9)],
  [says("no", 0.4), says("yes", 0.9)],
  [says("no", 0.4), says("maybe", 0.3)],
];
const examples = times(400, (i) => ({ stages: [EASY, EASY, HARD, HOPELESS][i % 4], truth: "yes" }));
const cascade = Cascade.calibrate(examples, { ...GOAL, model: "two" });
const asking = (replies, calls = []) =>
  replies.map((reply, stage) => async () => {
    calls.push(stage);
    return reply;
  });

describe("decide", () => {
  test("asks each stage in turn, and stops as soon as it may", () => {
    expect(cascade.decide([])).toEqual({ action: "escalate", stage: 0 });
    expect(cascade.decide([HARD[0]])).toEqual({ action: "escalate", stage: 1 });
    const answer = { action: "answer", answer: "yes", reason: "confident" };
    expect(cascade.decide([EASY[0]])).toMatchObject({ ...answer, stage: 0, cost: 1 });
    expect(cascade.decide(HARD)).toMatchObject({ ...answer, stage: 1, cost: 11 });
    expect(cascade.decide(HOPELESS)).toMatchObject({
      action: "defer",
      reason: "low-confidence",
      shortlist: [{ answer: "maybe", probability: 0.3 }],
    });
  });

  test("its summary is the count by hand", () => {
    expect(cascade.summary()).toEqual({
      size: 400,
      answerRate: 0.75,
      errorRate: 0,
      meanCost: 1 + 10 / 2 + 100 / 4,
      examplesNeeded: undefined,
      stages: [
        { cost: 1, askRate: 1, answerRate: 0.5 },
        { cost: 10, askRate: 0.5, answerRate: 0.25 },
      ],
    });
  });

  test("a later stage neither stands in for an earlier one nor overrules it", () => {
    for (const gap of [undefined, null])
      expect(cascade.decide([gap, EASY[1]])).toEqual({ action: "escalate", stage: 0 });
    expect(cascade.decide([EASY[0], says("no", 1)])).toMatchObject({ stage: 0, answer: "yes" });
  });

  test("no answer is passed on, and never given", () => {
    for (const none of [[], says("", 1), says("yes", 0), says("__proto__", 1)]) {
      expect(cascade.decide([none])).toEqual({ action: "escalate", stage: 1 });
      expect(cascade.decide([none, none])).toMatchObject({ action: "defer", reason: "no-answer" });
    }
  });

  test("a stage that is dear and useless is skipped", async () => {
    const useless = says("no", 0.5);
    const three = Cascade.calibrate(
      examples.map(({ stages, truth }) => ({ stages: stages.toSpliced(1, 0, useless), truth })),
      { costs: [1, 8, 10], deferCost: 100 },
    );
    expect(three.decide([HARD[0]])).toEqual({ action: "escalate", stage: 2 });
    expect(three.decide([HARD[0], undefined, HARD[1]])).toMatchObject({ stage: 2, cost: 11 });
    const calls = [];
    await three.run(asking([HARD[0], useless, HARD[1]], calls));
    expect(calls).toEqual([0, 2]);
  });

  test("a hopeless question is given up before a dear stage", () => {
    const doomed = [says("no", 0.1), says("maybe", 0.3)];
    const early = Cascade.calibrate(
      times(800, (i) => ({ stages: [EASY, EASY, HARD, doomed][i % 4], truth: "yes" })),
      { costs: [1, 50], deferCost: 100 },
    );
    expect(early.decide([doomed[0]])).toMatchObject({ action: "defer", stage: 0, cost: 1 });
    expect(early.decide([HARD[0]]).action).toBe("escalate");
  });

  test("agreement between stages counts, where confidence says nothing", () => {
    const [agreed, split] = ["yes", "maybe"].map((last) => [says("yes", 0.5), says(last, 0.5)]);
    const both = Cascade.calibrate(
      times(400, (i) =>
        i % 2 ? { stages: agreed, truth: "yes" } : { stages: split, truth: "no" },
      ),
      GOAL,
    );
    expect([both.decide(agreed).action, both.decide(split).action]).toEqual(["answer", "defer"]);
  });

  test("fewer samples than the examples had are not trusted", () => {
    const sampled = Cascade.calibrate(
      times(100, () => ({ stages: [says("yes", 1, 10), says("yes", 1)], truth: "yes" })),
      GOAL,
    );
    expect(sampled.decide([says("yes", 1, 10)]).action).toBe("answer");
    expect(sampled.decide([says("yes", 1, 2)]).reason).toBe("too-few-samples");
  });

  test("graded stages hand back their own answer, and do not mix with candidates", () => {
    const graded = Cascade.calibrate(
      times(200, (i) => ({
        stages: [
          i % 50 ? { confidence: i % 2 ? -3 : -40, correct: i % 2 === 1 } : [],
          { candidates: says("some text", 0.8), correct: true },
        ],
      })),
      GOAL,
    );
    const answer = { sql: "SELECT 1" };
    expect(graded.decide([{ confidence: -3, answer }]).answer).toBe(answer);
    expect(graded.decide([{ confidence: -40 }]).action).toBe("escalate");
    expect(() => graded.decide([says("yes", 1)])).toThrow(/stage 0: .*must be { confidence }/);
    expect(() => cascade.decide([{ confidence: 5 }])).toThrow(/stage 0: .*must be candidates/);
  });
});

describe("run", () => {
  test("calls only the stages that it needs", async () => {
    for (const [replies, expected] of [
      [EASY, [0]],
      [HARD, [0, 1]],
    ]) {
      const calls = [];
      expect(await cascade.run(asking(replies, calls))).toEqual(cascade.decide(replies));
      expect(calls).toEqual(expected);
    }
  });

  test("a stage that fails defers the question, and no other is called", async () => {
    const error = new Error("429");
    const throwing = () => {
      throw error;
    };
    for (const fail of [throwing, () => Promise.reject(error)]) {
      const calls = [];
      const failed = { action: "defer", reason: "stage-failed", error };
      expect(await cascade.run([fail, asking(EASY, calls)[1]])).toMatchObject(failed);
      expect(calls).toEqual([]);
      const late = await cascade.run([() => HARD[0], fail]);
      expect(late).toMatchObject({ ...failed, stage: 1, shortlist: [{ answer: "no" }] });
      expect(late.answer).toBeUndefined();
    }
  });

  test("a stage that returns something else is an error", async () => {
    for (const reply of [undefined, null, "yes", { text: "yes" }, says("yes", NaN)])
      await expect(cascade.run([() => reply, () => EASY[1]])).rejects.toThrow(/^stage 0: /);
    await expect(cascade.run([() => EASY[0]])).rejects.toThrow(/array of 2 functions/);
    await expect(cascade.run(asking(EASY), { signal: 5 })).rejects.toThrow(/AbortSignal/);
  });

  test("an abort rejects at once, even if the stage ignores it", async () => {
    const calls = [];
    const reason = new Error("gone");
    const aborted = { signal: AbortSignal.abort(reason) };
    await expect(cascade.run(asking(EASY, calls), aborted)).rejects.toBe(reason);
    expect(calls).toEqual([]);

    const controller = new AbortController();
    const { signal } = controller;
    await cascade.run(asking(HARD), { signal });
    const hanging = (context) => new Promise(() => calls.push(context.signal));
    const running = cascade.run([hanging, hanging], { signal });
    controller.abort(reason);
    await expect(running).rejects.toBe(reason);
    expect(calls).toEqual([signal]);
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });
});

describe("calibrate", () => {
  const flawless = (n, more) => times(n, (i) => ({ stages: EASY, truth: "yes", ...more?.(i) }));

  test("29 right answers certify, which takes 38 examples", async () => {
    expect(Cascade.calibrate(flawless(38), GOAL).answerRate).toBe(1);
    for (const n of [0, 1, 5, 37]) {
      const few = Cascade.calibrate(flawless(n), GOAL);
      expect(few.warnings).toMatchObject([{ code: "too-few-points" }]);
      expect(few.summary().examplesNeeded).toBeGreaterThanOrEqual(38);
      expect(few.summary().examplesNeeded).toBeLessThan(100);
      const calls = [];
      expect(await few.run(asking(EASY, calls))).toMatchObject({
        reason: "not-certified",
        cost: 0,
      });
      expect(calls).toEqual([]);
    }
  });

  test("a cluster counts once, and so does an example that was copied", () => {
    const clustered = flawless(400, (i) => ({ cluster: i % 20 }));
    expect(Cascade.calibrate(clustered, GOAL).summary()).toMatchObject({ size: 20, answerRate: 0 });
    const distinct = flawless(25, (i) => ({ stages: [says("yes", 0.5 + i / 100), EASY[1]] }));
    const copied = Cascade.calibrate(times(4, () => distinct).flat(), GOAL);
    expect(copied.summary()).toMatchObject({ size: 25, answerRate: 0 });
  });

  test("copies of tied replies leave every stage its own share of errors", () => {
    const distinct = times(200, (i) => ({
      stages: [
        { confidence: 1, correct: i % 50 > 0 },
        { confidence: Math.min(i, 30), correct: true },
      ],
    }));
    const random = seeded(0);
    for (let trial = 0; trial < 10; trial++) {
      const copied = random.shuffled(times(5, () => distinct).flat());
      const found = Cascade.calibrate(copied, { costs: [0, 1000], deferCost: 50 }).summary();
      expect(found).toMatchObject({ size: 200, answerRate: 1, errorRate: 0.02 });
    }
  });

  test("models that are wrong, or dearer than a person, always defer", () => {
    const misspelt = flawless(400, () => ({ truth: "Yes." }));
    expect(Cascade.calibrate(misspelt, GOAL).warnings[0].code).toBe("not-certified");
    expect(Cascade.calibrate(examples, { ...GOAL, deferCost: 1 }).meanCost).toBe(1);
    expect(Cascade.calibrate(examples, { ...GOAL, maxError: Number.MIN_VALUE }).answerRate).toBe(0);
  });

  test("a save decides alike, and only for its own models", () => {
    const saved = JSON.stringify(cascade);
    for (const replies of [EASY, HARD, HOPELESS])
      expect(restore(saved).decide(replies)).toEqual(cascade.decide(replies));
    expect(() => Cascade.restore(saved, { model: "other" })).toThrow(/calibrated for "two"/);
  });

  test.for([
    [[{ stages: [EASY[0]], truth: "yes" }], GOAL, /stages, row 0: must be an array of 2/],
    [[{ stages: [EASY[0], undefined], truth: "yes" }], GOAL, /stages, row 0, column 1/],
    [[{ stages: EASY }], GOAL, /row 0, column 0: truth/],
    [[{ stages: [{ confidence: 1 }, []] }], GOAL, /row 0, column 0: correct/],
    [[], { costs: [1, -1], deferCost: 5 }, /costs: .* got -1/],
    [[], { costs: times(11, () => 1), deferCost: 5 }, /1 to 10 stages/],
    [[], { costs: [1] }, /deferCost/],
  ])("bad input %# is refused", ([given, options, message]) => {
    expect(() => Cascade.calibrate(given, options)).toThrow(message);
  });
});

describe("the promise", () => {
  test("is broken as often as the exact binomial test allows, and no more", () => {
    // Of 100 examples 75 certify. By SciPy, P(Binomial(75, 0.301) <= k) is 0.0985 at k = 17, the
    // last count that passes at 0.3 and 0.11, 0.0598 at 16 and 0.1522 at 18.
    const source = questionKinds(1, () => [[1, 0.301]]);
    const random = seeded(0);
    const options = { costs: [0], deferCost: 1, maxError: 0.3, delta: 0.11 };
    const broken = times(
      4000,
      () => Cascade.calibrate(source.draw(100, random), options).answerRate,
    );
    expect(Math.abs(mean(broken) - 0.0985)).toBeLessThan(0.015);
  });

  test("holds when the examples come sorted by grade", () => {
    const random = seeded(0);
    const broken = times(1500, (trial) => {
      const grades = times(trial % 2 ? 200 : 500, () => random.uniform() > 0.101).sort();
      const sorted = grades.map((correct) => ({ stages: [{ confidence: 1, correct }] }));
      return Cascade.calibrate(sorted, { costs: [1], deferCost: 50 }).answerRate;
    });
    expect(mean(broken)).toBeLessThan(0.06);
  });

  test("holds where a gate for each stage breaks it", () => {
    const source = cascadePopulations["later stages fail on what is passed on"](0.1);
    const random = seeded(0);
    const runs = times(30, () => {
      const drawn = source.draw(2000, random);
      const gates = times(3, (stage) =>
        AnswerGate.calibrate(drawn.map((row) => row.stages[stage])),
      );
      const inARow = {
        decide(replies) {
          const stage = gates.findIndex((gate, i) => gate.decide(replies[i]).action === "answer");
          return { action: stage < 0 ? "defer" : "answer", stage, cost: 0 };
        },
      };
      const own = Cascade.calibrate(drawn, { costs: [0, 1, 10], deferCost: 50 });
      return { glued: source.under(inARow), own: source.under(own) };
    });
    expect(mean(runs.map(({ glued }) => Number(glued.error > 0.1)))).toBeGreaterThan(0.5);
    expect(runs.filter(({ own }) => own.error > 0.1).length).toBeLessThanOrEqual(4);
    expect(mean(runs.map(({ own }) => own.share))).toBeGreaterThan(0.6);
  });
});
