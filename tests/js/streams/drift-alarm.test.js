import { AnswerGate, ConformalClassifier, DriftAlarm, memoryUsage, SplitConformal } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean, seeded, softmax, times } from "../../support/random.js";
import { residuals } from "../../support/streams.js";

function watch(options, scores) {
  const alarm = new DriftAlarm(options);
  const status = alarm.observe(scores);
  alarm.dispose();
  return status;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

test.each([
  ["absolute noise triples", (noise, changed) => Math.abs(noise) * (changed ? 3 : 1)],
  ["signed noise triples", (noise, changed) => noise * (changed ? 3 : 1)],
  ["noise falls to a third", (noise, changed) => Math.abs(noise) / (changed ? 3 : 1)],
])("after 10,000 calm steps it soon rings when %s, and dates the change", (_, score) => {
  const runs = times(31, (seed) => {
    const random = seeded(seed);
    return watch(
      { seed },
      times(10_300, (t) => score(random.normal(), t >= 10_000)),
    );
  });
  expect(runs.filter((run) => !(run.alarmAt >= 10_000)).length).toBeLessThanOrEqual(1);
  expect(median(runs.map((run) => run.alarmAt - 10_000))).toBeLessThan(100);
  expect(median(runs.map((run) => Math.abs(run.changeAt - 10_000)))).toBeLessThan(8);
});

test.each([
  ["smooth scores", (random) => random.normal(), {}],
  ["two values", (random) => Number(random.uniform() < 0.1), {}],
  ["one value", () => Infinity, {}],
  ["a short memory", (random) => random.normal(), { memory: 5 }],
])("false alarms stay within delta on %s, with a small sorted reference", (_, draw, options) => {
  const alarms = times(400, (seed) => {
    const random = seeded(seed);
    const reference = times(20, () => draw(random)).sort((a, b) => a - b);
    return Number(
      watch(
        { delta: 0.1, seed, reference, ...options },
        times(1000, () => draw(random)),
      ).alarm,
    );
  });
  expect(mean(alarms)).toBeLessThanOrEqual(0.1);
});

test("the default seed does not ring on a long constant stream, and memory stays flat", () => {
  const alarm = new DriftAlarm({ memory: 2000 });
  const usage = times(10, () => {
    alarm.observe(new Float64Array(100_000));
    return memoryUsage().inUse;
  });
  expect(alarm.status.alarm).toBe(false);
  expect(Math.max(...usage)).toBeLessThan(usage[0] + 100_000);
});

test("direction up ignores scores that fall", () => {
  const random = seeded(1);
  const scores = times(1500, (t) => Math.abs(random.normal()) / (t < 1000 ? 1 : 10));
  expect(["any", "up", "down"].map((direction) => watch({ direction }, scores).alarm)).toEqual([
    true,
    false,
    true,
  ]);
});

test("with a calibration's scores as reference, it sees a change that came before the stream", () => {
  const random = seeded(2);
  const model = SplitConformal.calibrate(residuals(times(500, random.normal)));
  const live = model.score(residuals(times(100, () => 3 * random.normal())));
  expect(watch({}, live).alarm).toBe(false);
  const status = watch({ reference: model.scores }, live);
  expect(status).toMatchObject({ alarm: true, steps: 100 });
  expect(status.changeAt).toBeLessThan(5);
  expect(status.pValue).toBeLessThan(0.01);
});

test("it watches a classifier whose labels stop following its probabilities", () => {
  const random = seeded(3);
  const rows = (count, label) => {
    const probabilities = times(count, () => softmax(times(4, () => 3 * random.normal())));
    return { probabilities, y: probabilities.map(label) };
  };
  const model = ConformalClassifier.calibrate(rows(500, random.pick), { score: "aps" });
  const alarm = new DriftAlarm({ reference: model.scores });
  expect(alarm.observe(model.score(rows(2000, random.pick))).alarm).toBe(false);
  expect(alarm.observe(model.score(rows(100, () => random.below(4)))).alarm).toBe(true);
});

test("it watches an AnswerGate, with or without the right answers", () => {
  const random = seeded(5);
  const examples = (count, skill) =>
    times(count, () => {
      const probabilities = softmax(times(4, () => skill * random.normal()));
      const candidates = probabilities.map((probability, i) => ({
        answer: "ABCD"[i],
        probability,
      }));
      return { candidates, truth: "ABCD"[random.pick(probabilities)] };
    });
  const known = examples(600, 4);
  const gate = AnswerGate.calibrate(known);
  for (const shown of [(example) => example, ({ candidates }) => ({ candidates })]) {
    const alarm = new DriftAlarm({ reference: gate.score(known.map(shown)) });
    expect(alarm.observe(gate.score(examples(1000, 4).map(shown))).alarm).toBe(false);
    expect(alarm.observe(gate.score(examples(100, 1).map(shown))).alarm).toBe(true);
  }
});

test("stepping, replay and a restored alarm agree bit for bit, and it rings at 1 / delta", () => {
  const random = seeded(4);
  const scores = times(900, (t) => Math.round(random.normal() * (t < 600 ? 2 : 8)));
  let alarm = new DriftAlarm({ memory: 300, seed: -7 });
  const evidence = scores.map((score, t) => {
    if (t % 111 === 0) alarm = reopened(alarm);
    return alarm.observe(score).logEvidence;
  });
  expect([...new DriftAlarm({ memory: 300, seed: -7 }).replay(scores)]).toEqual(evidence);
  expect(alarm.status.alarmAt).toBe(evidence.findIndex((value) => value >= Math.log(100)));
  expect(alarm.status.alarmAt).toBeGreaterThan(600);
});

test("evidence stays finite on a stream that rises for ever", () => {
  const { logEvidence, pValue } = watch(
    {},
    times(20_000, (t) => t),
  );
  expect(logEvidence).toBeGreaterThan(1e4);
  expect(logEvidence).toBeLessThan(Infinity);
  expect(pValue).toBe(0);
});

test("a bad score is refused and leaves the state as it was", () => {
  const alarm = new DriftAlarm({ reference: [1, 2, 3] });
  const before = JSON.stringify(alarm);
  expectRefusal(() => alarm.observe(NaN), "score", "NaN");
  expectRefusal(() => alarm.observe(null), "scores");
  expectRefusal(() => alarm.observe(times(50_000, () => 1).with(49_999, NaN)), "row 49999");
  expect(JSON.stringify(alarm)).toBe(before);
  expectRefusal(() => new DriftAlarm({ reference: [1, NaN] }), "reference, row 1");
  expectRefusal(() => new DriftAlarm({ delta: 1 }), "delta");
});
