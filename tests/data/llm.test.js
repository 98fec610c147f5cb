import { AnswerGate, ClaimFilter, fromLogprobs, fromSamples } from "coverset";
import { describe, expect, test } from "vitest";
import { mean, seeded, standardError, sum, times } from "../support/random.js";
import { hasData, readCsv, readJsonLines } from "../support/real-data.js";
import { reading } from "../support/replies.js";

const mmlu = (name) =>
  readCsv(name).map((row) => ({
    candidates: [..."ABCD"].map((answer) => ({ answer, probability: row[`p_${answer}`] })),
    truth: row.label,
  }));

const sampled = (name) =>
  readJsonLines(name).map(({ samples, gold }) => ({
    candidates: fromSamples(samples),
    truth: gold,
  }));

function overSplits(rows, size, splits, measure) {
  const random = seeded(0);
  return times(splits, () => {
    const shuffled = random.shuffled(rows);
    return measure(shuffled.slice(0, size), shuffled.slice(size));
  });
}

function expectAtLeast(values, promised) {
  expect(mean(values)).toBeGreaterThan(promised - 3 * standardError(values));
}

describe.skipIf(!hasData)("on recorded model output", () => {
  // Enough splits that the mean share is known to 0.001.
  test.for([
    ["mmlu_gpt4o.csv", 0.82],
    ["mmlu_llama31_8b.csv", 0.26],
  ])("the error rule on %s answers at least %d", async ([name, target], { annotate }) => {
    const examples = mmlu(name);
    const tops = examples.map(({ candidates, truth }) => {
      const top = candidates.reduce((a, b) => (b.probability > a.probability ? b : a));
      return { confidence: top.probability, wrong: top.answer !== truth };
    });
    const runs = overSplits(examples, 1000, 5000, (calibration, rest) => {
      const gate = AnswerGate.calibrate(calibration, { maxError: 0.1, delta: 0.05 });
      const least = gate.threshold();
      let [answered, wrong] = [0, 0];
      for (const top of tops) {
        if (top.confidence < least) continue;
        answered++;
        wrong += top.wrong;
      }
      // The file is the population, so its error is the true one. The share is of held-out rows.
      return {
        share: (answered - gate.answerRate * 1000) / rest.length,
        kept: Number(wrong <= 0.1 * answered),
      };
    });
    const [share, kept] = [runs.map((run) => run.share), runs.map((run) => run.kept)];
    await annotate(
      `answered ${mean(share)}, over the limit in ${1 - mean(kept)}; first 200: ${mean(share.slice(0, 200))}, ${1 - mean(kept.slice(0, 200))}`,
    );
    expect(mean(share)).toBeGreaterThanOrEqual(target);
    expect(mean(kept)).toBeGreaterThanOrEqual(0.95);
  });

  test.for([
    ["mmlu_gpt4o.csv", mmlu, 1000],
    ["mmlu_llama31_8b.csv", mmlu, 1000],
    ["mmlu_llama13b.csv", mmlu, 1000],
    ["samples_math500_nemotron9b.jsonl", sampled, 250],
    ["samples_gpqa_nemotron9b.jsonl", sampled, 99],
  ])("the set rule covers on %s", async ([name, read, size], { annotate }) => {
    const examples = read(name);
    const coverage = overSplits(examples, size, 1000, (calibration, rest) => {
      const gate = AnswerGate.calibrate(calibration, { alpha: 0.1 });
      const covers = ({ candidates, truth }) => {
        const { set, unbounded } = gate.decide(candidates);
        return Number(unbounded || set.includes(truth));
      };
      return mean(rest.slice(0, 2000).map(covers));
    });
    await annotate(`coverage ${mean(coverage)}`);
    expectAtLeast(coverage, 0.9);
    expect(mean(coverage)).toBeLessThan(read === mmlu ? 0.905 : 0.95);
  });

  test("a gate calibrated on ten samples a question answers none on one", () => {
    const rows = readJsonLines("samples_gpqa_nemotron9b.jsonl");
    const first = (count) =>
      rows.map(({ samples, gold }) => ({
        candidates: fromSamples(samples.slice(0, count)),
        truth: gold,
      }));
    const gate = AnswerGate.calibrate(first(10), { maxError: 0.3 });
    const answered = (count) =>
      first(count).filter(({ candidates }) => gate.decide(candidates).action === "answer").length;
    expect(answered(10)).toBeGreaterThan(50);
    expect(answered(1)).toBe(0);
  });

  test("claim filtering keeps its promise and 40% of claims", async ({ annotate }) => {
    const responses = readJsonLines("claims_gpt4.jsonl").map(({ claims }) =>
      claims.map(({ frequency_score, correct }) => ({ confidence: frequency_score, correct })),
    );
    const runs = overSplits(responses, 75, 200, (calibration, rest) => {
      const filter = ClaimFilter.calibrate({ responses: calibration });
      const kept = rest.map((claims) => filter.filter(claims).kept);
      return {
        allTrue: mean(kept.map((claims) => Number(claims.every(({ correct }) => correct)))),
        share: kept.flat().length / rest.flat().length,
      };
    });
    const [allTrue, share] = [
      mean(runs.map((run) => run.allTrue)),
      mean(runs.map((run) => run.share)),
    ];
    await annotate(`all true ${allTrue}, kept ${share}`);
    expect(allTrue).toBeGreaterThanOrEqual(0.9);
    expect(share).toBeGreaterThanOrEqual(0.4);
  });

  test("every API response is read where its structure gives an answer", () => {
    const bodies = readJsonLines("api_responses.jsonl").map(({ body }) => body);
    // The other replies name these in a sentence, or not at all.
    const choices = [
      "Paris",
      "blue",
      "Belo Horizonte",
      "Foo",
      "Australia",
      "get_weather",
      "San Francisco",
    ];
    const read = bodies.map((body) => fromLogprobs(body, { choices }));
    const none = (count) => times(count, () => null);
    expect(read.map(reading)).toEqual(["Paris", ...none(5), "Foo", null, "get_weather", null]);
    const marks = [
      [2, "France is", "Paris"],
      [3, "is", "Belo Horizonte"],
      [4, "is", "Belo Horizonte"],
      [7, "area is", "Australia"],
    ];
    for (const [line, after, answer] of marks) {
      read[line] = fromLogprobs(bodies[line], { choices, after });
      expect(reading(read[line])).toBe(answer);
    }
    for (const [top] of read.filter(reading)) expect(top.probability).toBeGreaterThan(0.9);
    const whole = (line) => fromLogprobs(bodies[line]);
    for (const line of [0, 1, 2])
      expect(whole(line)[0].answer).toBe(bodies[line].choices[0].message.content);
    for (const line of [3, 4])
      expect(whole(line)[0].answer).toBe("The capital of Minas Gerais is Belo Horizonte.");
    expect(whole(5)).toEqual([]);
    expect(whole(6)).toEqual([
      { answer: "Foo!", probability: Math.exp(-0.0025094282 - 0.26638845) },
    ]);
    expect(whole(7)[0].answer).toBe("The smallest continent by land area is Australia.");
    for (const line of [8, 9]) expect(whole(line)).toEqual([]);
  });

  test("every recorded top list gives its token at least its own probability", () => {
    for (const { token, logprob, top } of readJsonLines("token_top_logprobs.jsonl")) {
      if (!token.trim()) continue;
      const top_logprobs = top.map(([other, own]) => ({ token: other, logprob: own }));
      const [{ probability }] = fromLogprobs([{ token, logprob, top_logprobs }], {
        choices: [token],
        position: 0,
      });
      expect(probability).toBeGreaterThanOrEqual(0.999 * Math.exp(logprob));
      expect(probability).toBeLessThanOrEqual(
        sum(top.map(([, own]) => Math.exp(own))) + Math.exp(logprob),
      );
    }
  });
});
