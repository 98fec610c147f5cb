// Simulated logs, in the shapes that promptfoo 0.121 and OpenAI's Batch API write.
import { chatResponse } from "../browser/files.js";
import { seeded, softmax, times } from "./random.js";

const CHOICES = ["A", "B", "C", "D"];

/** A model whose probabilities mean what they say, unless `luck` is the share of truths drawn blindly. */
export function questions(count, seed = 1, luck = 0) {
  const random = seeded(seed);
  return times(count, (k) => {
    const p = softmax(times(4, () => 5 * random.normal()));
    const top = p.indexOf(Math.max(...p));
    const truth = CHOICES[random.uniform() < luck ? random.below(4) : random.pick(p)];
    const sample = () => CHOICES[random.pick(p)];
    return { id: `q-${seed}-${k}`, p, truth, answer: CHOICES[top], confidence: p[top], sample };
  });
}

export const batchLine = ({ id, p }, body = chatResponse(CHOICES, p)) => ({
  id: `batch_req_${id}`,
  custom_id: id,
  response: { status_code: 200, request_id: `req_${id}`, body: { created: 1.75e9, ...body } },
  error: null,
});

export function promptfooResult(
  { id, truth, answer, confidence },
  testIdx,
  promptIdx = 0,
  response,
) {
  const assertion = { type: "equals", value: truth };
  const output = response?.output ?? answer;
  const pass = output === truth;
  const reason = pass ? "All assertions passed" : `Expected output "${output}" to equal "${truth}"`;
  const vars = { question: id };
  return {
    ...(!pass && { error: reason }),
    gradingResult: { pass, score: Number(pass), reason, componentResults: [{ pass, assertion }] },
    namedScores: {},
    prompt: { raw: `Answer ${id}`, label: "Answer {{question}}" },
    promptIdx,
    provider: { id: ["openai:chat:small", "openai:chat:large"][promptIdx], label: "" },
    response: response ?? { output, logProbs: [Math.log(confidence)] },
    score: Number(pass),
    success: pass,
    testCase: { vars, assert: [assertion] },
    testIdx,
    vars,
    failureReason: pass ? 0 : 1,
  };
}

export const promptfooFile = (results) =>
  JSON.stringify({ evalId: "eval-1", results: { version: 3, prompts: [], results }, config: {} });
