import { AnswerGate, GateLabeller, ScoreConformal } from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { population, question } from "../../support/questions.js";
import { mean, seeded, times } from "../../support/random.js";

const right = (count, confidence = (i) => -i) =>
  times(count, (i) => ({ confidence: confidence(i), correct: true }));
const gradeOf = ({ candidates, truth, group }) => ({
  confidence: candidates[0].probability,
  correct: truth === "yes",
  group,
});
const codes = (gate) => gate.warnings.map(({ code }) => code);
/** Its error is within 10% down to 55% of the questions. */
const model = population(5000, (at) => 0.99 * at ** 2);
/** Within 10% only down to a third. */
const weakModel = population(5000, (at) => Math.min(0.7, 11 * at ** 3));

describe("graded examples", () => {
  // 0.9^29 = 0.047 and 0.9^28 = 0.052.
  test("29 right answers certify the least of their confidences, and 28 nothing", () => {
    const gate = reopened(AnswerGate.calibrate(right(29)));
    expect(gate.threshold()).toBe(-28);
    expect(gate.decide({ confidence: 0, answer: { sql: "" } })).toMatchObject({
      action: "answer",
      answer: { sql: "" },
      confidence: 0,
    });
    const deferred = gate.decide({ confidence: -28.5, answer: "no" });
    expect(deferred).toMatchObject({ action: "defer", reason: "low-confidence", set: [] });
    expect(deferred.answer).toBeUndefined();
    expect(AnswerGate.calibrate(right(28)).decide({ confidence: 1 }).reason).toBe("not-certified");
    expect(AnswerGate.calibrate([]).decide({ confidence: -1 }).reason).toBe("not-certified");
  });

  test("they give the gate that candidates give, and any scale will do", () => {
    const examples = model.draw(600, seeded(1));
    const plain = AnswerGate.calibrate(examples);
    expect(AnswerGate.calibrate(examples.map(gradeOf)).threshold()).toBe(plain.threshold());
    const judged = examples.map(({ candidates, truth }) => ({
      candidates,
      correct: truth === "yes",
    }));
    expect(AnswerGate.calibrate(judged).threshold()).toBe(plain.threshold());
    for (const size of [5e-324, 1e306]) {
      const gate = reopened(AnswerGate.calibrate(right(99, (i) => (i - 50) * size)));
      expect([gate.threshold(), gate.answerRate]).toEqual([-50 * size, 1]);
    }
  });

  test("a model that is mostly wrong is not blamed on its candidates", () => {
    const wrong = times(200, (i) => ({
      candidates: question(1 - i / 400).candidates,
      correct: false,
    }));
    expect(codes(AnswerGate.calibrate(wrong))).toEqual(["not-certified"]);
  });

  test("scores rise as confidence falls, and a wrong answer is worst", () => {
    const gate = AnswerGate.calibrate(right(29));
    const examples = [...right(1, () => 3), { confidence: 9, correct: false }];
    expect([...gate.score(examples)]).toEqual([-3, Infinity]);
    expect([...gate.score([{ confidence: -2 }])]).toEqual([2]);
  });

  test("the two kinds are never mixed", () => {
    const [graded, plain] = [right(29), [question(1, true)]].map((rows) =>
      AnswerGate.calibrate(rows),
    );
    expectRefusal(() => graded.decide(question(1).candidates), "calibrated on { confidence }");
    expectRefusal(() => plain.decide({ confidence: 1 }), "calibrated on candidates");
    expectRefusal(
      () => AnswerGate.calibrate([...right(1), question(1, true)]),
      "candidates, row 1",
    );
    expectRefusal(() => AnswerGate.calibrate(right(9), { alpha: 0.1 }), "Use maxError");
    expectRefusal(
      () => AnswerGate.calibrate([{ confidence: 1, correct: "false" }]),
      "correct, row 0",
    );
    expectRefusal(() => AnswerGate.calibrate([{ confidence: 1, truth: "a" }]), "correct, row 0");
    expectRefusal(() => graded.decide({ confidence: Infinity }), "confidence", "Infinity");
  });
});

describe("copied examples", () => {
  test("count once when every one is copied", () => {
    const gate = reopened(AnswerGate.calibrate([...right(28), ...right(28)]));
    expect([gate.summary().size, gate.threshold()]).toEqual([28, Infinity]);
    expect(codes(gate)).toContain("copied-examples");
    const separate = [...right(28), ...right(28)].map((row, cluster) => ({ ...row, cluster }));
    expect(AnswerGate.calibrate(separate).threshold()).toBe(-27);
  });

  test("are not seen in groups of equal size whose samples all agree", () => {
    const examples = right(4000, () => 1).map((row, i) => ({ ...row, group: i % 20 }));
    const gate = AnswerGate.calibrate(examples);
    expect([gate.summary().size, gate.answerRate, codes(gate)]).toEqual([4000, 1, []]);
  });

  test("are named by a labeller, which cannot part them where confidences tie", () => {
    const warns = (copies) => {
      const pool = times(60 * copies, (i) => ({ confidence: Math.min(i % 60, 30) }));
      const labeller = reopened(AnswerGate.labeller(pool, { budget: 50 }));
      return codes(labeller.finish()).includes("copied-examples");
    };
    expect([1, 5, 20].map(warns)).toEqual([false, true, true]);
  });

  test("are named when only some are, and tied confidences are not", () => {
    const random = seeded(2);
    const uneven = model.draw(200, random).flatMap((row) => times(1 + random.below(4), () => row));
    expect(codes(AnswerGate.calibrate(uneven))).toContain("copied-examples");
    for (const levels of [1, 10, 100, 1000]) {
      const tied = AnswerGate.calibrate(population(levels, (at) => at / 8).draw(1000, random));
      expect(tied.summary().size).toBe(1000);
      expect(codes(tied)).not.toContain("copied-examples");
    }
  });
});

describe("signals", () => {
  test("keep the promise on one confidence, with the examples sorted by grade", () => {
    const random = seeded(0);
    const broken = times(1000, (trial) => {
      const grades = times(200 + (trial % 2) * 60, () => random.uniform() > 0.101).sort();
      const examples = grades.map((correct) => ({ confidence: 1, correct, signals: { a: true } }));
      return AnswerGate.calibrate(examples).answerRate;
    });
    expect(mean(broken)).toBeLessThan(0.065);
  });

  const SCALES = {
    "a probability": (z) => 1 / (1 + Math.exp(-4 * z)),
    "a log-probability": (z) => -Math.log1p(Math.exp(-4 * z)),
    "a falling, huge number": (z) => -1e300 * z,
    "a flag": (z) => z > 0,
  };
  /** The confidence says little, and the signal much. */
  const draw = (count, scale, random) =>
    times(count, () => {
      const [own, other] = [random.normal(), random.normal()];
      const correct = random.uniform() < 1 / (1 + Math.exp(-1 - own / 2 - 3 * other));
      return { confidence: own, correct, signals: { judge: scale(other), constant: 1 } };
    });
  const shareAnswered = (gate, rows) =>
    mean(
      rows.map(({ confidence, signals }) =>
        Number(gate.decide({ confidence }, { signals }).action === "answer"),
      ),
    );

  test.for(Object.keys(SCALES))("%s is put to use", (name) => {
    const random = seeded(3);
    const examples = draw(2000, SCALES[name], random);
    const gate = reopened(AnswerGate.calibrate(examples));
    const share = shareAnswered(gate, draw(2000, SCALES[name], random));
    expect(share).toBeGreaterThan(0.45);
    expect(gate.answerRate).toBeCloseTo(share, 1);
    expect(gate.summary().size).toBe(2000);
    expect(Math.abs(gate.weights.signals.judge)).toBeGreaterThan(1);
    expect(gate.weights.signals.constant).toBeCloseTo(0, 6);
    const without = examples.map(({ confidence, correct }) => ({ confidence, correct }));
    expect(AnswerGate.calibrate(without).answerRate).toBe(0);
  });

  test("the rows that learn do not certify", () => {
    const examples = right(29).map((row) => ({ ...row, signals: { a: 1 } }));
    expect(AnswerGate.calibrate(examples).threshold()).toBe(Infinity);
  });

  test("no signal makes an answer of a refusal, and the order of names changes nothing", () => {
    const examples = times(300, (i) => ({
      ...question(1 - i / 600, true),
      signals: { a: i, b: -i },
    }));
    const gate = AnswerGate.calibrate(examples);
    expect(gate.decide([], { signals: { a: 0, b: 0 } }).reason).toBe("no-answer");
    const { candidates } = examples[9];
    const decision = gate.decide(candidates, { signals: { b: -9, a: 9 } });
    expect(decision).toEqual(gate.decide(candidates, { signals: { a: 9, b: -9 } }));
    expect(decision).toMatchObject({ action: "answer", answer: "yes", set: ["yes"] });
    expectRefusal(() => gate.decide(candidates), '"a" must be a finite number');
    expectRefusal(() => gate.decide(candidates, { signals: { a: 1, b: 1, c: 1 } }), '"c"', "a, b");
    expectRefusal(() => AnswerGate.calibrate([question(1, true), examples[0]]), "signals, row 1");
    expectRefusal(() => AnswerGate.calibrate(examples, { alpha: 0.1 }), "Use maxError");
  });
});

describe("labelProbability", () => {
  const labelled = (examples, chanceOf, random) =>
    examples.flatMap((example) => {
      const labelProbability = chanceOf(example);
      return random.uniform() < labelProbability ? [{ ...example, labelProbability }] : [];
    });
  const audit = ({ candidates }) => (candidates[0].probability > 0.5 ? 0.1 : 1);

  test("equal chances give the plain test", () => {
    const examples = model.draw(500, seeded(4));
    for (const labelProbability of [1, 0.05, "random"]) {
      const gate = AnswerGate.calibrate(examples.map((row) => ({ ...row, labelProbability })));
      expect(gate.threshold()).toBe(AnswerGate.calibrate(examples).threshold());
    }
  });

  test("estimates are of the traffic, also where groups were audited differently", () => {
    const random = seeded(5);
    const examples = [
      ...labelled(model.draw(30_000, random, "large"), audit, random),
      ...labelled(weakModel.draw(3000, random, "small"), () => 1, random),
    ];
    const gate = reopened(AnswerGate.calibrate(examples));
    const [large, small] = [model, weakModel].map(
      (source, i) => source.at(gate.threshold({ group: gate.groups[i] })).share,
    );
    expect(large).toBeGreaterThan(0.45);
    expect(small).toBeGreaterThan(0.25);
    expect(Math.abs(gate.answerRate - (10 * large + small) / 11)).toBeLessThan(0.02);
    expect(gate.curve.at(-1).answerRate).toBeCloseTo(1, 9);
    expect(gate.curve.at(-1).errorRate).toBeCloseTo(0.34, 1);
    expect(gate.promise).toContain(`its ${examples.length} labelled examples came from`);
  });

  test("the set rule covers the traffic and not only the labelled", () => {
    const random = seeded(6);
    const traffic = population(100, (at) => 0.15 * at ** 2).draw(20_000, random);
    const examples = labelled(traffic, audit, random);
    // The truth is a candidate 95% of the time, but only 92% among the labelled.
    expect(AnswerGate.calibrate(examples, { alpha: 0.065 }).threshold()).toBeGreaterThan(0);
    const ignored = examples.map(({ candidates, truth }) => ({ candidates, truth }));
    expect(AnswerGate.calibrate(ignored, { alpha: 0.065 }).threshold()).toBe(0);
  });

  test("an audit that drew nothing is declared with minLabelProbability", () => {
    const deferred = right(100).map((row) => ({ ...row, labelProbability: 1 }));
    expect(AnswerGate.calibrate(deferred).answerRate).toBe(1);
    expect(AnswerGate.calibrate(deferred, { minLabelProbability: 0.01 }).answerRate).toBe(0);
  });

  test("scores are a random sample of the traffic", () => {
    const random = seeded(7);
    const gate = AnswerGate.calibrate([]);
    const traffic = model.draw(20_000, random);
    const scores = gate.score(labelled(traffic, audit, random));
    expect(scores.length / 2000).toBeCloseTo(1, 1);
    expect(mean([...scores])).toBeCloseTo(mean([...gate.score(traffic)]), 1);
    expectRefusal(() => gate.score([{ ...traffic[0], labelProbability: 1 }]), "drift alarm");
  });

  test("bad chances are refused", () => {
    const [first, second] = right(2);
    const calibrate =
      (...examples) =>
      () =>
        AnswerGate.calibrate(examples);
    const once = { ...first, labelProbability: 1 };
    for (const labelProbability of [0, -1, 5, 1e-300, undefined])
      expectRefusal(calibrate(once, { ...second, labelProbability }), "labelProbability, row 1");
    expectRefusal(calibrate(second, once), "labelProbability, row 1");
    expectRefusal(calibrate({ ...once, cluster: 1 }), "cluster");
    expectRefusal(() => AnswerGate.calibrate([first], { minLabelProbability: 0.1 }), "is needed");
  });
});

describe("the labeller", () => {
  const unlabelled = (pool) => pool.map(({ candidates, group }) => ({ candidates, group }));
  function run(labeller, pool, between = (same) => same) {
    let current = labeller;
    const asked = [];
    for (let at = current.next(); at !== undefined; at = current.next()) {
      asked.push(at);
      current.add(at, { truth: pool[at].truth });
      current = between(current, asked.length);
    }
    return { asked, gate: current.finish() };
  }

  test("answers far more of a weak model than random labels, and little less of a good one", () => {
    const random = seeded(8);
    const gain = (source) =>
      mean(
        times(60, () => {
          const pool = source.draw(2000, random);
          const { asked, gate } = run(AnswerGate.labeller(unlabelled(pool), { budget: 200 }), pool);
          expect(new Set(asked).size).toBe(200);
          const { share } = source.at(gate.threshold());
          expect(Math.abs(gate.answerRate - share)).toBeLessThan(0.05);
          return share - source.at(AnswerGate.calibrate(pool.slice(0, 200)).threshold()).share;
        }),
      );
    expect(gain(weakModel)).toBeGreaterThan(0.12);
    expect(gain(population(5000, (at) => 0.02 + 0.3 * at ** 5))).toBeGreaterThan(-0.05);
  });

  test("a save at any point goes on as the original would", () => {
    const random = seeded(9);
    const pool = ["de", 7].flatMap((group) => model.draw(400, random, group));
    const start = () =>
      AnswerGate.labeller(unlabelled(pool), { budget: 60, maxError: 0.3, model: "m" });
    const whole = run(start(), pool);
    const resumed = run(start(), pool, (labeller) =>
      GateLabeller.restore(JSON.stringify(labeller)),
    );
    expect(resumed.asked).toEqual(whole.asked);
    expect(resumed.gate.toJSON()).toEqual(whole.gate.toJSON());
    expect([whole.gate.model, whole.gate.groups.toSorted()]).toEqual(["m", [7, "de"]]);
    expect(whole.gate.summary().size).toBe(60);
  });

  test("it loses no label when the cache lets its C++ object go", () => {
    const pool = model.draw(500, seeded(10));
    const start = () => AnswerGate.labeller(pool, { budget: 100 });
    const scores = new Float64Array(3e6);
    const crowded = run(start(), pool, (labeller, count) => {
      if (count === 50) times(6, () => ScoreConformal.calibrate({ scores }));
      return labeller;
    });
    expect(crowded.asked).toEqual(run(start(), pool).asked);
  });

  test("after the pilot, labels may come in any order, and each can only answer more", () => {
    const pool = model.draw(2000, seeded(11));
    const labeller = AnswerGate.labeller(pool, { budget: 300 });
    expect(labeller.finish().summary()).toMatchObject({ answerRate: 0, examplesNeeded: 300 });
    let least = Infinity;
    const batches = [];
    for (let batch = labeller.pending(); batch.length > 0; batch = labeller.pending()) {
      batches.push(batch.length);
      for (const at of seeded(0).shuffled(batch)) {
        labeller.add(at, { correct: pool[at].truth === "yes" });
        const now = labeller.finish().threshold();
        expect(now).toBeLessThanOrEqual(least);
        least = now;
      }
    }
    expect(batches).toEqual([...times(30, () => 1), 270]);
    expect(least).toBe(run(AnswerGate.labeller(pool, { budget: 300 }), pool).gate.threshold());
  });

  test("it asks for all of a small pool, but for no refusal, copy or second row of a cluster", () => {
    const askedOf = (pool) => AnswerGate.labeller(pool, { budget: 200 }).pending().length;
    const pool = times(40, (i) => ({ candidates: question(1 - i / 100).candidates }));
    expect(askedOf([...pool, { candidates: [] }])).toBe(40);
    expect(askedOf([...pool, ...pool])).toBe(40);
    expect(askedOf(pool.map((row, i) => ({ ...row, cluster: i >> 2 })))).toBe(10);
    expect(AnswerGate.labeller([], { budget: 9 }).finish().decide([]).action).toBe("defer");
  });

  // Of 80 answers at 20%, at most 9 are wrong with chance 0.029, and at most 10 with 0.056.
  test("on one tied confidence, no seed certifies what the exact test does not", () => {
    const pool = times(80, () => ({ confidence: 1 }));
    const certifies = (wrong, seed) => {
      const labeller = AnswerGate.labeller(pool, { budget: 80, maxError: 0.2, seed });
      for (const at of labeller.pending()) labeller.add(at, { correct: at >= wrong });
      return labeller.finish().answerRate;
    };
    expect(times(20, (seed) => [certifies(9, seed), certifies(10, seed)])).toEqual(
      times(20, () => [1, 0]),
    );
  });

  test("a graded pool gives a graded gate", () => {
    const pool = right(29).map(({ confidence }) => ({ confidence }));
    const labeller = AnswerGate.labeller(pool, { budget: 29 });
    expectRefusal(() => labeller.add(labeller.next(), { truth: "a" }), "correct");
    for (const at of labeller.pending()) labeller.add(at, { correct: true });
    expect(labeller.finish().decide({ confidence: -28 }).action).toBe("answer");
  });

  test("it refuses a label that it did not ask for, and changes nothing", () => {
    const pool = model.draw(500, seeded(12));
    const labeller = AnswerGate.labeller(pool, { budget: 100 });
    const first = labeller.next();
    labeller.add(first, { correct: true });
    const saved = JSON.stringify(labeller);
    const at = labeller.next();
    for (const index of [first, (at + 1) % 500, 500, 0.5, undefined])
      expectRefusal(() => labeller.add(index, { correct: true }), "index");
    for (const label of [{}, { truth: "" }, { truth: "yes", correct: true }, true])
      expectRefusal(() => labeller.add(at, label));
    expect(JSON.stringify(labeller)).toBe(saved);
    expectRefusal(() => AnswerGate.labeller(pool), "budget");
    expectRefusal(
      () => AnswerGate.labeller([{ ...pool[0], signals: {} }], { budget: 9 }),
      "signals",
    );
  });
});
