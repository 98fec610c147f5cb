import { AnswerGate, fromConfidence, fromSamples } from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { population, question } from "../../support/questions.js";
import { mean, seeded, times } from "../../support/random.js";

const offer = (shares) =>
  Object.entries(shares).map(([answer, probability]) => ({ answer, probability }));
const allRight = (n, group) => times(n, (i) => question(1 - i / (2 * n), true, group));
const informative = population(1000, (at) => 0.6 * at ** 2);

describe("the error rule", () => {
  test("is the default, and needs 29 right answers because 0.9^28 > 0.05 > 0.9^29", () => {
    const [short, enough] = [28, 29].map((n) => AnswerGate.calibrate(allRight(n)));
    expect([enough.rule, enough.maxError, enough.delta]).toEqual(["error", 0.1, 0.05]);
    expect(enough.answerRate).toBe(1);
    expect(enough.warnings).toEqual([]);
    expect(short.decide(offer({ yes: 1 }))).toMatchObject({
      action: "defer",
      reason: "not-certified",
    });
    expect(short.warnings).toMatchObject([{ code: "too-few-points" }]);
    expect(short.promise).toMatch(/always defers.*More would help/);
  });

  test("answers at its threshold and defers just below it", () => {
    const gate = AnswerGate.calibrate(informative.draw(1000, seeded(1)));
    const least = gate.threshold();
    expect(gate.decide(offer({ b: 0.1, a: least }))).toMatchObject({
      action: "answer",
      answer: "a",
      set: ["a"],
      unbounded: false,
      reason: "confident",
      confidence: least,
    });
    const deferred = gate.decide(offer({ d: 0.01, c: 0.02, b: 0.1, a: least - 1e-12 }));
    expect(deferred).toMatchObject({ action: "defer", reason: "low-confidence" });
    expect(deferred).not.toHaveProperty("answer");
    expect(deferred.shortlist.slice(0, 3).map(({ answer }) => answer)).toEqual(["a", "b", "c"]);
  });

  test("never parts tied confidences", () => {
    const examples = [
      ...times(200, () => question(1, true)),
      ...times(200, (i) => question(0.8, i < 150)),
    ];
    expect(AnswerGate.calibrate(examples).threshold()).toBe(1);
  });

  test("uses the whole of delta on one tied level", () => {
    // SciPy: binom.cdf(84, 1000, 0.1) = 0.0485 and binom.cdf(85, 1000, 0.1) = 0.0607.
    const rate = (wrong) =>
      AnswerGate.calibrate(times(1000, (i) => question(1, i >= wrong))).answerRate;
    expect([rate(84), rate(85)]).toEqual([1, 0]);
  });

  test("gets past errors at the very top, and finds a small clean top", () => {
    const late = times(2000, (i) => question(1 - i / 4000, i >= 60));
    expect(AnswerGate.calibrate(late).answerRate).toBe(1);
    const early = times(2000, (i) => question(1 - i / 4000, i < 130));
    expect(AnswerGate.calibrate(early).answerRate).toBeGreaterThanOrEqual(130 / 2000);
  });

  test("gives the same gate in any order of examples", () => {
    const random = seeded(2);
    const examples = population(30, (at) => 0.3 * at).draw(500, random);
    const saves = times(3, () => JSON.stringify(AnswerGate.calibrate(random.shuffled(examples))));
    expect(new Set(saves).size).toBe(1);
  });

  test("answers most of what could be answered, at the rate that it expects", () => {
    const random = seeded(3);
    const gates = times(60, () => AnswerGate.calibrate(informative.draw(2000, random)));
    const share = mean(gates.map((gate) => informative.at(gate.threshold()).share));
    // The error among the top share s is 0.2 s^2, so 0.707 is the most.
    expect(share).toBeGreaterThan(0.64);
    expect(mean(gates.map((gate) => gate.answerRate))).toBeCloseTo(share, 2);
  });

  test("says whether more examples would help, and is right", () => {
    const borderline = (n) => times(n, (i) => question(1, i % 100 >= 8));
    const { examplesNeeded } = AnswerGate.calibrate(borderline(200)).summary();
    expect(examplesNeeded).toBeLessThan(1000);
    expect(AnswerGate.calibrate(borderline(Math.ceil(examplesNeeded / 100) * 100)).answerRate).toBe(
      1,
    );

    const useless = AnswerGate.calibrate(population(1000, () => 0.4).draw(1000, seeded(4)));
    expect(useless.summary().examplesNeeded).toBe(Infinity);
    expect(useless.warnings).toMatchObject([
      { code: "not-certified", message: expect.stringMatching(/unlikely to help/) },
    ]);
    expect(AnswerGate.calibrate([]).summary().examplesNeeded).toBe(29);
    expect(AnswerGate.calibrate([], { alpha: 0.1 }).summary().examplesNeeded).toBe(9);
    expect(AnswerGate.calibrate([question(0.9, false), question(0.8, true)]).warnings[0].code).toBe(
      "too-few-points",
    );
  });

  test("splits delta among groups: 0.9^35 > 0.025 > 0.9^36", () => {
    const gate = AnswerGate.calibrate([...allRight(35, "fr"), ...allRight(36, 1)]);
    const reason = (group) => gate.decide(offer({ yes: 1 }), { group }).reason;
    expect(["fr", 1, "1", "de", "__proto__"].map(reason)).toEqual([
      "not-certified",
      "confident",
      "confident",
      "unseen-group",
      "unseen-group",
    ]);
    expect(gate.warnings).toMatchObject([{ message: expect.stringMatching(/^Group "fr"/) }]);
    expect(gate.summary({ group: 1 })).toEqual({
      size: 36,
      answerRate: 1,
      errorRate: 0,
      examplesNeeded: undefined,
    });
    expect(gate.promise).toMatch(
      /71 calibration examples, at most 10% .* each of its 2 groups .* 95%/,
    );
    expectRefusal(() => gate.decide([]), /group: is missing/);
    expectRefusal(
      () => AnswerGate.calibrate([...allRight(2, "fr"), ...allRight(1)]),
      /group, row 2/,
    );
  });

  test("gives the curve of share against error", () => {
    const examples = [
      question(0.9, true),
      question(0.5, false),
      question(0.5, true),
      { candidates: [], truth: "x" },
    ];
    expect(AnswerGate.calibrate(examples).curve).toEqual([
      { confidence: 0.9, answerRate: 1 / 4, errorRate: 0 },
      { confidence: 0.5, answerRate: 3 / 4, errorRate: 1 / 3 },
    ]);
  });
});

describe("the set rule", () => {
  const nine = times(9, (i) => question((i + 2) / 10, true));

  test("answers on a small set, and defers on a large or empty one", () => {
    const gate = AnswerGate.calibrate(nine, { alpha: 0.2 });
    expect(gate.threshold()).toBe(0.3);
    expect(gate.decide(offer({ a: 0.29, b: 0.3 }))).toMatchObject({
      action: "answer",
      answer: "b",
      set: ["b"],
    });
    expect(gate.decide(offer({ a: 0.3, b: 0.6 }))).toMatchObject({
      action: "defer",
      reason: "large-set",
      set: ["b", "a"],
    });
    expect(gate.decide(offer({ a: 0.2 }))).toMatchObject({
      reason: "empty-set",
      set: [],
      shortlist: offer({ a: 0.2 }),
    });
    expect(
      AnswerGate.calibrate(nine, { alpha: 0.2, maxSetSize: 2 }).decide(offer({ a: 0.3, b: 0.6 }))
        .answer,
    ).toBe("b");
    expect(gate.promise).toMatch(/80% .* does not limit/);
  });

  test("keeps an example whose truth is no candidate, with the worst score", () => {
    const examples = [...nine.slice(1), question(0.99, false)];
    expect(AnswerGate.calibrate(examples, { alpha: 0.2 }).threshold()).toBe(0.3);
    const gate = AnswerGate.calibrate(examples, { alpha: 0.1 });
    expect(gate.decide(offer({ a: 1 }))).toMatchObject({
      action: "defer",
      unbounded: true,
      reason: "unbounded-set",
    });
    expect(gate.warnings).toMatchObject([{ code: "infinite-threshold" }]);
    expect(AnswerGate.calibrate(nine.slice(1), { alpha: 0.1 }).warnings).toMatchObject([
      { code: "too-few-points" },
    ]);
  });

  test("scores the likeliest of several truths, and honours delta and groups", () => {
    const several = times(9, () => ({
      candidates: offer({ a: 0.5, b: 0.3, 7: 0.2 }),
      truth: [7, "b"],
    }));
    expect(AnswerGate.calibrate(several, { alpha: 0.1 }).threshold()).toBe(0.3);
    expect(AnswerGate.calibrate(several, { alpha: 0.1, delta: 0.1 }).threshold()).toBe(0);
    const grouped = [...nine.map((one) => ({ ...one, group: "a" })), question(1, true, "b")];
    const gate = AnswerGate.calibrate(grouped, { alpha: 0.1 });
    expect(
      ["a", "b", "c"].map((group) => gate.decide(offer({ x: 1 }), { group }).unbounded),
    ).toEqual([false, true, true]);
  });
});

describe("any gate", () => {
  const eager = [{}, { alpha: 0.1 }].map((options) =>
    AnswerGate.calibrate(
      times(50, () => question(0.01, true)),
      options,
    ),
  );

  test("defers when there is no usable answer", () => {
    const unusable = [
      [],
      offer({ "": 1 }),
      offer({ " ": 0.9 }),
      offer({ a: 0 }),
      fromSamples([null, ""]),
      fromSamples(["__proto__"]),
      fromConfidence(null, 1),
    ];
    for (const gate of eager) {
      expect(gate.decide(offer({ constructor: 0.5 })).answer).toBe("constructor");
      for (const candidates of unusable) {
        expect(gate.decide(candidates)).toMatchObject({
          action: "defer",
          reason: "no-answer",
          shortlist: [],
        });
      }
    }
  });

  test("matches a tool call to its truth in any key order", () => {
    const candidates = fromSamples([{ name: "pay", arguments: '{"to":"Al","sum":5}' }]);
    const truths = [
      { arguments: { sum: 5, to: "Al" }, name: "pay" },
      '{"name": "pay", "arguments": {"to":"Al","sum":5}}',
      { name: "pay", arguments: {} },
      [],
    ];
    expect([...eager[0].score(truths.map((truth) => ({ candidates, truth })))]).toEqual([
      0, 0, 1, 1,
    ]);
  });

  test("scores unlabelled examples by their confidence", () => {
    expect([
      ...eager[0].score([{ candidates: offer({ a: 0.25, b: 0.75 }) }, { candidates: [] }]),
    ]).toEqual([0.25, 1]);
    expectRefusal(() => eager[0].score([{ candidates: [] }, question(1, true)]), /truth, row 1/);
  });

  test("warns of truths spelled otherwise, and of a constant confidence", () => {
    const codes = AnswerGate.calibrate(times(50, () => question(1, false))).warnings.map(
      ({ code }) => code,
    );
    expect(codes).toEqual(["not-certified", "truth-not-a-candidate", "constant-confidence"]);
  });

  test.each([{}, { alpha: 0.3, maxSetSize: 2 }])(
    "is saved in a few KB and decides alike, with %j",
    (options) => {
      const random = seeded(5);
      const examples = ["a", "b", "c"].flatMap((group, i) =>
        informative.draw(i ? 5000 : 1, random, group),
      );
      const gate = AnswerGate.calibrate(examples, options);
      expect(JSON.stringify(gate).length).toBeLessThan(3000);
      const view = (one) => [
        one.promise,
        one.curve,
        one.warnings,
        one.summary(),
        examples.slice(0, 200).map(({ candidates, group }) => one.decide(candidates, { group })),
      ];
      expect(view(reopened(gate))).toEqual(view(gate));
    },
  );

  test("refuses another model or prompt, and does not save the prompt", () => {
    const note = { model: "small-1", prompt: "Our secret instructions" };
    const saved = JSON.stringify(AnswerGate.calibrate(allRight(40), note));
    expect(saved).not.toContain("secret");
    const gate = AnswerGate.restore(saved, note);
    expect(gate.decide(offer({ a: 1 }), note).action).toBe("answer");
    expectRefusal(() => AnswerGate.restore(saved, { model: "small-2" }), '"small-1"', '"small-2"');
    expect(
      expectRefusal(() => gate.decide([], { prompt: `${note.prompt}.` }), "another prompt").code,
    ).toBe("gate-mismatch");
    expectRefusal(() => eager[0].decide([], note), "no note of its model");
  });

  test("names the row and value of bad input", () => {
    const second = (example, options) => () =>
      AnswerGate.calibrate([question(1, true), example], options);
    expectRefusal(second(question(null, true)), "candidates, row 1, column 0", "null");
    expectRefusal(second(question(85, true)), "from 0 to 1", "85");
    expectRefusal(second({ candidates: [] }), "truth, row 1", "undefined");
    expectRefusal(second({ candidates: [], truth: " " }), "truth, row 1", "blank");
    expectRefusal(second({ candidates: [], truth: "a", groups: "x" }), "Did you mean group?");
    expectRefusal(second(null), "examples, row 1");
    expectRefusal(second(question(1, true), { alpha: 0.1, maxError: 0.1 }), "Choose one rule");
    expectRefusal(second(question(1, true), { maxError: 10 }), "maxError", "10");
    expectRefusal(() => eager[0].decide(offer({ a: 0.5, " a": 0.5 })), "repeat");
    expectRefusal(() => eager[0].decide(null), "candidates");
  });
});
