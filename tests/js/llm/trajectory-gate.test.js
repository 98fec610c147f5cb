import { restore, TrajectoryGate } from "coverset";
import { expect, test } from "vitest";
import { mean, seeded, standardError, times } from "../../support/random.js";

const says = (answer, probability, samples) => [{ answer, probability, samples }];
const step = (probability, right, samples) => ({
  candidates: says("open", probability, samples),
  truth: right ? "open" : "close",
});
/** The most confident wrong steps are at 0.01, 0.02, ..., 0.19. */
const runs = times(19, (i) => ({
  steps: [step(0.9, true), step((i + 1) / 100, false), step(0.001, false)],
}));

test("it acts strictly above the 18th of 19 scores", () => {
  const gate = restore(JSON.stringify(TrajectoryGate.calibrate(runs, { alpha: 0.1 })));
  expect(gate.threshold()).toBe(0.18);
  expect(gate.decide(says("open", 0.181))).toMatchObject({ action: "answer", answer: "open" });
  expect(gate.decide(says("open", 0.18))).toMatchObject({
    action: "defer",
    reason: "low-confidence",
    shortlist: [{ answer: "open", probability: 0.18 }],
  });
  expect(gate.decide(says("open", 0.11), { alpha: 0.5 }).action).toBe("answer");
  expect([...gate.score([runs[4], { steps: [] }])]).toEqual([0.05, -Infinity]);
});

test("a step without a usable action always asks, and so is no silent error", () => {
  const silent = [[], says("", 1), says("open", 0)];
  const steps = silent.map((candidates) => ({ candidates, truth: "close" }));
  const gate = TrajectoryGate.calibrate(times(9, () => ({ steps })));
  expect(gate.threshold()).toBe(-Infinity);
  for (const candidates of silent) expect(gate.decide(candidates).reason).toBe("no-answer");
});

test("too few runs, clusters or samples, and an unseen group, all ask", () => {
  const sure = says("open", 1);
  const calibrate = (more) => TrajectoryGate.calibrate(runs.map((run, i) => more(run, i)));
  const few = TrajectoryGate.calibrate(runs.slice(0, 8));
  expect([few.decide(sure).reason, few.warnings[0].code]).toEqual([
    "not-certified",
    "too-few-points",
  ]);
  expect(calibrate((run, i) => ({ ...run, cluster: i % 3 })).decide(sure).action).toBe("defer");
  const grouped = calibrate((run) => ({ ...run, group: "mail" }));
  const actions = ["mail", "bank"].map((group) => grouped.decide(sure, { group }).action);
  expect(actions).toEqual(["answer", "defer"]);
  const sampled = calibrate(() => ({ steps: [step(0.5, false, 10)] }));
  expect(sampled.decide(says("open", 1, 10)).action).toBe("answer");
  expect(sampled.decide(says("open", 1, 1)).reason).toBe("too-few-samples");
});

test("bad steps are refused by run and step", () => {
  const calibrate = (...steps) => TrajectoryGate.calibrate([runs[0], { steps }]);
  expect(() => calibrate(step(1, true), { candidates: says("a", 1) })).toThrow(
    /steps, row 1, column 1: truth/,
  );
  expect(() => calibrate({ confidence: 1, correct: true })).toThrow(/must be candidates/);
  expect(() => TrajectoryGate.calibrate(runs).decide({ confidence: 7 })).toThrow(/candidates/);
});

test("the promise needs runs that go on after a correction, as gated runs do", () => {
  const random = seeded(0);
  /** A correction leaves the agent surer, and wrong more often. */
  function play(goesOn) {
    const steps = [];
    for (let corrections = 0; steps.length < 5; ) {
      const correct = random.uniform() > (corrections ? 0.4 : 0.15);
      steps.push({ correct, confidence: random.normal() + 2 * Number(correct) + corrections });
      if (correct) continue;
      if (!goesOn(steps.at(-1))) return { steps, failed: true };
      corrections = 1;
    }
    return { steps, failed: false };
  }
  const failures = (corrected) =>
    times(300, () => {
      const gate = TrajectoryGate.calibrate(
        times(99, () => ({ steps: play(() => corrected).steps })),
      );
      const asks = (wrong) => gate.decide(wrong).action === "defer";
      return mean(times(100, () => Number(play(asks).failed)));
    });
  const kept = failures(true);
  expect(Math.abs(mean(kept) - 0.1)).toBeLessThan(3 * standardError(kept));
  expect(mean(failures(false))).toBeGreaterThan(0.2);
});

test("many runs with unusable steps keep their own scores and sample counts", () => {
  const silent = { candidates: [], truth: "open" };
  const many = times(20_000, (i) => ({
    steps: [silent, step((i + 1) / 20_001, false, 8), ...times(i % 3, () => step(1, true, 8))],
  }));
  const gate = TrajectoryGate.calibrate(many);
  expect([...gate.score(many)]).toEqual(times(20_000, (i) => (i + 1) / 20_001));
  expect(gate.decide(says("open", 1, 8)).reason).toBe("confident");
  expect(gate.decide(says("open", 1, 7)).reason).toBe("too-few-samples");
});
