import { DriftAlarm, ErrorMonitor } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean, seeded, sum, times } from "../../support/random.js";

const audits = (count, error, random) =>
  times(count, () => ({ correct: random.uniform() >= error }));

test("the evidence is the likelihood ratio, averaged over four errors and every start", () => {
  const answers = audits(40, 0.3, seeded(1));
  const unstarted = (step) => 1 / Math.log(step + Math.E);
  const ratioFrom = (start, odds) => {
    const error = odds / (9 + odds);
    const factors = answers
      .slice(start)
      .map(({ correct }) => (correct ? (1 - error) / 0.9 : error / 0.1));
    return factors.reduce((product, factor) => product * factor);
  };
  const started = times(
    40,
    (start) =>
      (unstarted(start) - unstarted(start + 1)) *
      mean([1.25, 1.7, 3, 8].map((odds) => ratioFrom(start, odds))),
  );
  const status = new ErrorMonitor().observe(answers);
  expect(status.logEvidence).toBeCloseTo(Math.log(sum(started) + unstarted(40)), 10);
  expect(status.errorRate).toBe(mean(answers.map(({ correct }) => Number(!correct))));
});

test.for([
  [0, 0.2, 170],
  [2000, 0.2, 400],
  [2000, 0.5, 40],
])("after %d good answers, an error of %d rings within %d on average", ([calm, error, delay]) => {
  const random = seeded(2);
  const delays = times(40, () => {
    const monitor = new ErrorMonitor();
    expect(monitor.observe(audits(calm, 0.07, random)).alarm).toBe(false);
    const { alarmAt } = monitor.observe(audits(1500, error, random));
    monitor.dispose();
    return alarmAt - calm;
  });
  expect(mean(delays)).toBeLessThan(delay);
});

test("unequal chances are weighed, so reports of wrong answers raise no false alarm", () => {
  const random = seeded(3);
  const seen = (error) =>
    audits(20_000, error, random).flatMap(({ correct }) => {
      const labelProbability = correct ? 0.05 : 0.5;
      return random.uniform() < labelProbability ? [{ correct, labelProbability }] : [];
    });
  const monitor = new ErrorMonitor({ minLabelProbability: 0.05 });
  const calm = monitor.observe(seen(0.08));
  expect(calm.alarm).toBe(false);
  expect(calm.errorRate).toBeCloseTo(0.08, 1);
  expect(monitor.observe(seen(0.2)).alarm).toBe(true);
});

test("one at a time, in a batch and across a save are alike, and bad input changes nothing", () => {
  const answers = audits(50, 0.4, seeded(4));
  let monitor = new ErrorMonitor({ maxError: 0.15, delta: 0.05 });
  for (const answer of answers) {
    monitor.observe(answer);
    monitor = reopened(monitor);
  }
  expectRefusal(() => monitor.observe([{ correct: false }, { correct: 0 }]), "correct, row 1");
  expectRefusal(
    () => monitor.observe({ correct: true, labelProbability: 0.05 }),
    "minLabelProbability",
  );
  expect(monitor.status).toEqual(
    new ErrorMonitor({ maxError: 0.15, delta: 0.05 }).observe(answers),
  );
  expect([monitor.maxError, monitor.delta, monitor.status.alarm]).toEqual([0.15, 0.05, true]);
});

test("a drift alarm that knows the chances is calm until the traffic changes", () => {
  const random = seeded(5);
  const observe = (alarm, shift) => {
    const chanceOf = (score) => (score > 0 ? 1 : 0.1);
    const scores = times(5000, () => random.normal() + shift).filter(
      (score) => random.uniform() < chanceOf(score),
    );
    return alarm.observe(scores, { labelProbability: scores.map(chanceOf) });
  };
  const alarm = new DriftAlarm({ reference: times(500, random.normal), minLabelProbability: 0.1 });
  const calm = observe(alarm, 0);
  expect(calm.alarm).toBe(false);
  const restored = reopened(alarm);
  expectRefusal(() => restored.observe(1), "labelProbability");
  expectRefusal(() => restored.observe([1, 2], { labelProbability: [1, 0.05] }), "row 1", "0.05");
  expect(restored.status).toEqual(calm);
  // Steps count every score, also those that were thinned out.
  expect(Math.abs(observe(restored, 1.5).changeAt - calm.steps)).toBeLessThan(200);
});
