import { place, refuse } from "../base/error.js";
import { type Fields, readFields } from "../base/inputs/fields.js";
import { checkLimit } from "../base/inputs/limits.js";
import { answerText } from "./answer-text.js";
import { isRecord } from "./records.js";

/** One answer that the model might give. */
export interface Candidate<Answer extends string = string> {
  answer: Answer;
  probability: number;
  /** The number of samples that the probability is a share of, as `fromSamples` notes it. */
  samples?: number;
}

/** @internal A checked copy of a candidate, with the spelling that it is compared by. */
export interface Ranked extends Candidate {
  key: string;
  /** 0 if it does not come from samples. */
  samples: number;
}

/** Room for an API's rounding. */
const LARGEST_PROBABILITY = 1.001;
const LARGEST_LOGPROB = Math.log(LARGEST_PROBABILITY);
/** Up to this many candidates, plain loops beat a sort and a set. */
const FEW = 8;
const SHORTLIST = 3;

/** Most likely first. Equal ones keep their order. */
function rank<Item extends Candidate>(candidates: Item[]): Item[] {
  if (candidates.length > FEW) return candidates.sort((a, b) => b.probability - a.probability);
  for (let i = 1; i < candidates.length; i++) {
    const moved = candidates[i];
    let at = i;
    for (; at > 0 && candidates[at - 1].probability < moved.probability; at--) {
      candidates[at] = candidates[at - 1];
    }
    candidates[at] = moved;
  }
  return candidates;
}

/** @internal From each answer's share. A blank answer is no candidate. */
export function fromNamedShares(
  answers: readonly string[],
  shareOf: (index: number) => number,
): Candidate[] {
  const candidates = answers.map((answer, i) => ({ answer, probability: Math.min(shareOf(i), 1) }));
  return rank(answers.includes("") ? candidates.filter(({ answer }) => answer !== "") : candidates);
}

/** @internal The same from a tally. */
export function fromShares(shares: ReadonlyMap<string, number>, total = 1): Candidate[] {
  const counts = [...shares.values()];
  return fromNamedShares([...shares.keys()], (i) => counts[i] / total);
}

/** @internal A plain array within the row limit. */
export function readArray(value: unknown, field: string, expected: string): readonly unknown[] {
  if (!Array.isArray(value)) refuse(field, `must be an array of ${expected}`, value);
  checkLimit(field, "rows", value.length);
  return value;
}

/** @internal As readFields, but spells out the row only for a message. */
export function readRow(
  value: unknown,
  field: string,
  row: number,
  allowed: readonly string[],
): Fields {
  try {
    return readFields(value, field, allowed);
  } catch {
    return readFields(value, place(field, row), allowed);
  }
}

/** @internal */
export function isProbability(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= LARGEST_PROBABILITY;
}

/** @internal */
export function isLogprob(value: unknown): value is number {
  return typeof value === "number" && value <= LARGEST_LOGPROB;
}

/** @internal A missing one is -Infinity, which JSON writes as null. It must never become 0. */
export function readLogprob(value: unknown, where: string): number {
  if (value === null || value === undefined) return -Infinity;
  if (isLogprob(value)) return Math.min(value, 0);
  return refuse(where, "must be a log-probability, 0 or less", value);
}

const placeOf = (row: number, i: number) =>
  row < 0 ? place("candidates", i) : place("candidates", row, i);

/** @internal A user's candidates, checked and ranked. `row` is the example's, if there are many. */
export function readCandidates(value: unknown, row = -1): Ranked[] {
  if (!Array.isArray(value)) {
    const rule =
      "must be an array of { answer, probability }, as fromLogprobs and fromSamples give";
    refuse(place("candidates", row), rule, value);
  }
  const { length } = value;
  if (length > FEW) checkLimit("candidates", "columns", length);
  const ranked = new Array<Ranked>(length);
  const keys = length > FEW ? new Set<string>() : undefined;
  for (let i = 0; i < length; i++) {
    const candidate: unknown = value[i];
    if (!isRecord(candidate)) refuse(placeOf(row, i), "must be { answer, probability }", candidate);
    const { answer, probability, samples = 0 } = candidate;
    if (typeof answer !== "string") refuse(placeOf(row, i), "answer must be a string", answer);
    if (!isProbability(probability)) {
      refuse(placeOf(row, i), "probability must be a number from 0 to 1", probability);
    }
    if (typeof samples !== "number" || !Number.isSafeInteger(samples) || samples < 0) {
      refuse(placeOf(row, i), "samples must be a whole number", samples);
    }
    const key = answerText(answer, "answer");
    const share = Math.min(probability, 1);
    let repeated = keys?.has(key);
    let at = i;
    if (!keys) {
      for (let j = 0; j < i; j++) if (ranked[j].key === key) repeated = true;
      // Ranking them as they are read saves a pass, which shows in one decision.
      for (; at > 0 && ranked[at - 1].probability < share; at--) ranked[at] = ranked[at - 1];
    }
    if (repeated) {
      refuse(placeOf(row, i), "must not repeat an answer (add up its probabilities)", answer);
    }
    keys?.add(key);
    ranked[at] = { answer, probability: share, key, samples };
  }
  return keys ? rank(ranked) : ranked;
}

/** @internal Whether an app could act on it. `handlers["__proto__"]` is never what an app means. */
export function isUsable({ key, probability }: Ranked): boolean {
  return probability > 0 && key !== "" && key !== "__proto__";
}

/** @internal The usable members of a set of this size, and the next ones until there are enough. */
export function shortlistOf(ranked: readonly Ranked[], size = 0): Candidate[] {
  if (ranked.length === 0) return [];
  const shortlist = new Array<Candidate>(Math.min(Math.max(size, SHORTLIST), ranked.length));
  let count = 0;
  for (let i = 0; i < ranked.length && (i < size || count < SHORTLIST); i++) {
    const { answer, probability } = ranked[i];
    if (isUsable(ranked[i])) shortlist[count++] = { answer, probability };
  }
  return count < shortlist.length ? shortlist.slice(0, count) : shortlist;
}
