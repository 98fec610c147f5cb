// Few labels, a second signal and production labels, on recorded MMLU answers. A file is the
// population, so a gate's share and error on the whole of it are the true ones.
import { AnswerGate, DriftAlarm, ErrorMonitor } from "coverset";
import { describe, expect, test } from "vitest";
import { mean, seeded, standardError, times } from "../support/random.js";
import { hasData, readCsv } from "../support/real-data.js";

const limit = { maxError: 0.1, delta: 0.05 };
const files = new Map();

/** Each top answer, with the probability that the model gave it after reasoning. */
function answersOf(model) {
  if (!files.has(model)) {
    const reasoned = readCsv(`mmlu_${model}_thinking.csv`);
    const rows = readCsv(`mmlu_${model}.csv`).map((row, i) => {
      const top = [..."ABCD"].reduce((a, b) => (row[`p_${b}`] > row[`p_${a}`] ? b : a));
      const confidence = Math.min(row[`p_${top}`], 1);
      const candidates = [{ answer: top, probability: confidence }];
      const signals = { reasoning: reasoned[i][`p_${top}`] };
      return { candidates, confidence, signals, truth: row.label, correct: top === row.label };
    });
    files.set(model, rows);
  }
  return files.get(model);
}

const draw = (rows, count, random) => times(count, () => rows[random.below(rows.length)]);
const example = ({ candidates, truth }) => ({ candidates, truth });

function outcome(rows, answers) {
  let [answered, wrong] = [0, 0];
  for (const row of rows) {
    if (!answers(row)) continue;
    answered++;
    wrong += !row.correct;
  }
  return { share: answered / rows.length, broken: Number(wrong > limit.maxError * answered) };
}

function byThreshold(rows, gate) {
  const least = gate.threshold();
  return outcome(rows, ({ confidence }) => confidence >= least);
}

async function expectKept(runs, annotate) {
  const [shares, broken] = [runs.map((run) => run.share), runs.map((run) => run.broken)];
  await annotate(
    `answered ${mean(shares).toFixed(3)} ± ${standardError(shares).toFixed(3)}, over the limit in ${mean(broken)} of ${runs.length}`,
  );
  expect(mean(broken)).toBeLessThan(
    limit.delta + (2 * Math.sqrt(0.05 * 0.95)) / Math.sqrt(runs.length),
  );
  return mean(shares);
}

/** The questions that an app labels: all that its gate defers, and 5% of the rest. */
function productionLabels(questions, gate, random) {
  const least = gate.threshold();
  return questions.flatMap(({ candidates, truth, confidence }) => {
    const labelProbability = confidence >= least ? 0.05 : 1;
    return random.uniform() < labelProbability ? [{ candidates, truth, labelProbability }] : [];
  });
}

/** Multiplies the number of trials. The figures in the docs come from 10. */
const scale = Number(process.env.COVERSET_TRIALS ?? 1);

describe.skipIf(!hasData)("gates from few or unequal labels", () => {
  test.for([
    ["llama31_8b", 0.16],
    ["gpt4o_mini", 0.45],
    ["gpt4o", 0.68],
  ])("200 labels from a pool of 5,000 on %s answer %d", async ([model, target], { annotate }) => {
    const [rows, random] = [answersOf(model), seeded(0)];
    const runs = times(500 * scale, () => {
      const pool = draw(rows, 5000, random);
      const questions = pool.map(({ candidates }) => ({ candidates }));
      const labeller = AnswerGate.labeller(questions, { budget: 200, ...limit });
      for (let at = labeller.next(); at !== undefined; at = labeller.next())
        labeller.add(at, { truth: pool[at].truth });
      expect(labeller.labelled).toBe(200);
      return byThreshold(rows, labeller.finish());
    });
    expect(await expectKept(runs, annotate)).toBeGreaterThanOrEqual(target);
  });

  test.for([
    ["llama31_8b", 0.3],
    ["gpt4o_mini", 0.62],
    ["gpt4o", 0.87],
  ])("a reasoning run as a signal on %s answers %d", async ([model, target], { annotate }) => {
    const [rows, random] = [answersOf(model), seeded(0)];
    const runs = times(Math.max(250, 150 * scale), () => {
      const examples = draw(rows, 1000, random).map((row) => ({
        ...example(row),
        signals: row.signals,
      }));
      const gate = AnswerGate.calibrate(examples, limit);
      return outcome(
        rows,
        ({ candidates, signals }) => gate.decide(candidates, { signals }).action === "answer",
      );
    });
    expect(await expectKept(runs, annotate)).toBeGreaterThanOrEqual(target);
  });

  test.for(["llama31_8b", "gpt4o_mini", "gpt4o"])(
    "a useless signal costs %s at most 3 points",
    async (model, { annotate }) => {
      const [rows, random] = [answersOf(model), seeded(0)];
      const noise = () => ({ noise: random.uniform() });
      const costs = times(300 * scale, () => {
        const examples = draw(rows, 1000, random).map(example);
        const plain = AnswerGate.calibrate(examples, limit);
        const noisy = AnswerGate.calibrate(
          examples.map((row) => ({ ...row, signals: noise() })),
          limit,
        );
        const others = draw(rows, 300, random);
        const answers = ({ candidates }) =>
          noisy.decide(candidates, { signals: noise() }).action === "answer";
        return byThreshold(others, plain).share - outcome(others, answers).share;
      });
      await annotate(`cost ${mean(costs).toFixed(3)} ± ${standardError(costs).toFixed(3)}`);
      expect(mean(costs)).toBeLessThan(0.03);
    },
  );

  test("the deferred of 5,000 questions and 5% of the rest answer 0.47", async ({ annotate }) => {
    const [rows, random] = [answersOf("gpt4o_mini"), seeded(0)];
    const runs = times(400 * scale, () => {
      const first = AnswerGate.calibrate(draw(rows, 1000, random).map(example), limit);
      const labels = productionLabels(draw(rows, 5000, random), first, random);
      return byThreshold(rows, AnswerGate.calibrate(labels, limit));
    });
    expect(await expectKept(runs, annotate)).toBeGreaterThanOrEqual(0.47);
  });

  test("with the first 1,000 labels beside them, they answer 0.58", async ({ annotate }) => {
    const [rows, random] = [answersOf("gpt4o_mini"), seeded(0)];
    const runs = times(200 * scale, () => {
      const old = draw(rows, 1000, random).map(example);
      const labels = productionLabels(
        draw(rows, 5000, random),
        AnswerGate.calibrate(old, limit),
        random,
      );
      const all = [...old.map((row) => ({ ...row, labelProbability: "random" })), ...labels];
      return byThreshold(rows, AnswerGate.calibrate(all, limit));
    });
    expect(await expectKept(runs, annotate)).toBeGreaterThanOrEqual(0.58);
  });

  test("in calm runs, production labels ring the alarms only if their chances are left out", () => {
    const [rows, random] = [answersOf("gpt4o_mini"), seeded(0)];
    const rung = { ignored: 0, told: 0, thinned: 0, monitor: 0 };
    for (let run = 0; run < 40; run++) {
      const examples = draw(rows, 1000, random).map(example);
      const gate = AnswerGate.calibrate(examples, limit);
      const labels = productionLabels(draw(rows, 5000, random), gate, random);
      const scores = gate.score(labels.map(example));
      const labelProbability = labels.map((label) => label.labelProbability);
      const rings = (watcher, ...observed) => {
        const { alarm } = watcher.observe(...observed);
        watcher.dispose();
        return Number(alarm);
      };
      const alarm = (more) =>
        new DriftAlarm({ reference: gate.score(examples), seed: run, ...more });
      rung.ignored += rings(alarm(), scores);
      rung.told += rings(alarm({ minLabelProbability: 0.05 }), scores, { labelProbability });
      rung.thinned += rings(alarm(), gate.score(labels));
      const audited = labels
        .filter((label) => label.labelProbability < 1)
        .map(({ candidates, truth }) => ({ correct: candidates[0].answer === truth }));
      rung.monitor += rings(new ErrorMonitor(), audited);
    }
    // Each of the others may ring once in a hundred runs.
    expect(rung.ignored).toBe(40);
    expect(Math.max(rung.told, rung.thinned, rung.monitor)).toBeLessThanOrEqual(2);
  });
});
