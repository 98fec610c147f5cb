// The error rule with graded answers, signals, unequal labelling and a labeller, and the alarms
// that watch it. `held` is whether the true error is within the limit, or that nothing rang.
import { populations } from "../../support/questions.js";
import { seeded, times } from "../../support/random.js";

const KINDS = Object.keys(populations);
// A wide delta shows a fault in fewer trials.
const DELTA = 0.2;
const verdict = (held) => ({ held: Number(held), least: 1 - DELTA, most: 1 });
const confidenceOf = ({ candidates }) => candidates[0].probability;

/** `thresholds` gives those of every gate that the promise covers. */
const errorRule = (name, sizes, thresholds) => ({
  name: `AnswerGate, ${name}`,
  kinds: KINDS,
  sizes,
  alphas: [0.2],
  trials: 500,
  trial(api, { n, alpha, kind, random }) {
    const source = populations[kind](alpha);
    const limit = { maxError: alpha, delta: DELTA };
    const found = thresholds(api.AnswerGate, (count) => source.draw(count, random), {
      n,
      limit,
      random,
    });
    return verdict(found.every((least) => source.at(least).error <= alpha));
  },
});

/** Questions with a fixed confidence, chance of error and signals, most of which are noise. */
const SIGNALS = {
  "useless signals": () => ({ confidence: 0.5, error: 1.02, hint: 0 }),
  "tied signal": (random) => {
    const hint = random.below(3);
    return { confidence: random.below(4) / 4, error: [0.9, 1.15, 3][hint], hint };
  },
  "misleading confidence": (random) => {
    const [confidence, hint] = [random.uniform(), random.normal()];
    return { confidence, error: 0.6 + confidence + (hint > 1 ? 2 : 0), hint };
  },
};

function questionsWithSignals(kind, limit) {
  const random = seeded(0);
  return times(200, () => {
    const { confidence, error, hint } = SIGNALS[kind](random);
    const noise = Object.fromEntries(times(4, (i) => [`noise${i}`, random.normal()]));
    return { confidence, signals: { hint, ...noise }, error: error * limit };
  });
}

const withSignals = (name, copies) => ({
  name: `AnswerGate, ${name}`,
  kinds: Object.keys(SIGNALS),
  sizes: [150],
  alphas: [0.2],
  trials: 500,
  trial(api, { n, alpha, kind, random }) {
    const questions = questionsWithSignals(kind, alpha);
    const examples = times(n, (cluster) => {
      const { confidence, signals, error } = questions[random.below(questions.length)];
      return copies({ confidence, signals, correct: random.uniform() >= error }, cluster, random);
    }).flat();
    const gate = api.AnswerGate.calibrate(examples, { maxError: alpha, delta: DELTA });
    let excess = 0;
    for (const { confidence, signals, error } of questions) {
      if (gate.decide({ confidence, signals }).action === "answer") excess += error - alpha;
    }
    return verdict(excess <= 0);
  },
});

/** The chance that a question is labelled. */
const CHANCES = {
  "every deferred question": (confidence) => (confidence > 0.5 ? 0.2 : 1),
  "right answers more often": (_, right) => (right ? 0.8 : 0.2),
};

const unequalLabels = ([name, chanceOf]) =>
  errorRule(`labels of ${name}`, [400], (AnswerGate, draw, { n, limit, random }) => {
    const examples = draw(n).flatMap((example) => {
      const labelProbability = chanceOf(confidenceOf(example), example.truth === "yes");
      return random.uniform() < labelProbability ? [{ ...example, labelProbability }] : [];
    });
    return [AnswerGate.calibrate(examples, limit).threshold()];
  });

/** A calm stream, of which only the labelled rows are seen. */
const calmStream = (name, kinds, watch) => ({
  name,
  kinds: Object.keys(kinds),
  sizes: [1000],
  alphas: [0.1],
  trials: 500,
  trial(api, { n, alpha, kind, random }) {
    const rows = times(n, () => kinds[kind](random, alpha)).filter(
      ({ labelProbability }) => random.uniform() < labelProbability,
    );
    const options = { delta: DELTA, minLabelProbability: 0.2 };
    const watcher = watch(api, rows, options, { alpha, random });
    const { alarm } = watcher.status;
    watcher.dispose();
    return verdict(!alarm);
  },
});

export const cases = [
  errorRule("graded answers", [200], (AnswerGate, draw, { n, limit }) => {
    const examples = draw(n).map((example) => ({
      confidence: 64 * confidenceOf(example) - 48,
      correct: example.truth === "yes",
    }));
    // Scaling back may round up, which would leave out the threshold's own level.
    return [(AnswerGate.calibrate(examples, limit).threshold() + 48) / 64 - 1e-9];
  }),
  errorRule("every example copied", [200], (AnswerGate, draw, { n, limit }) => {
    const examples = draw(n);
    const distinct = new Set(examples.map(confidenceOf)).size;
    // Copies of a few tied levels cannot be recognised, and need their cluster.
    const marked = distinct < 20 ? examples.map((one, cluster) => ({ ...one, cluster })) : examples;
    return [AnswerGate.calibrate([...marked, ...marked, ...marked], limit).threshold()];
  }),
  withSignals("signals", (example) => [example]),
  withSignals("signals in clusters", (example, cluster, random) =>
    times(1 + random.below(3), () => ({ ...example, cluster })),
  ),
  ...Object.entries(CHANCES).map(unequalLabels),
  errorRule("labeller, finished at any time", [100, 500], (AnswerGate, draw, { n, limit }) => {
    const pool = draw(n);
    const labeller = AnswerGate.labeller(pool, { budget: 80, ...limit });
    const thresholds = [];
    for (let at = labeller.next(); at !== undefined; at = labeller.next()) {
      labeller.add(at, { truth: pool[at].truth });
      if (labeller.labelled % 20 === 0) thresholds.push(labeller.finish().threshold());
    }
    return [...thresholds, labeller.finish().threshold()];
  }),
  calmStream(
    "ErrorMonitor",
    {
      "error at the limit": (random, limit) => ({
        correct: random.uniform() >= limit,
        labelProbability: 0.2,
      }),
      "wrong answers audited more": (random, limit) => {
        const correct = random.uniform() >= limit;
        return { correct, labelProbability: correct ? 0.2 : 1 };
      },
    },
    (api, rows, options, { alpha }) => {
      const monitor = new api.ErrorMonitor({ maxError: alpha, ...options });
      monitor.observe(rows);
      return monitor;
    },
  ),
  calmStream(
    "DriftAlarm, unequal labelling",
    Object.fromEntries(
      Object.entries({ smooth: 1e9, tied: 2 }).map(([kind, levels]) => [
        kind,
        (random) => {
          const score = random.below(levels) / levels;
          return { score, labelProbability: score >= 0.5 ? 1 : 0.2 };
        },
      ]),
    ),
    (api, rows, options, { random }) => {
      const levels = rows.every(({ score }) => score % 0.5 === 0) ? 2 : 1e9;
      const reference = times(200, () => random.below(levels) / levels);
      const alarm = new api.DriftAlarm({ ...options, reference, seed: random.below(1e9) });
      alarm.observe(
        rows.map(({ score }) => score),
        { labelProbability: rows.map(({ labelProbability }) => labelProbability) },
      );
      return alarm;
    },
  ),
];
