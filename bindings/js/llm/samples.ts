// Candidates from whole answers: repeated samples, scored completions, or one confidence.
import { place, refuse } from "../base/error.js";
import { isList } from "../base/inputs/arrays.js";
import { readBoolean, readFields, readOptions } from "../base/inputs/fields.js";
import { answerText, type Normalize, readNormalize } from "./answer-text.js";
import {
  type Candidate,
  fromNamedShares,
  fromShares,
  isProbability,
  readArray,
  readLogprob,
} from "./candidates.js";
import { isRecord, record } from "./records.js";

export interface SampleOptions<Sample> {
  /** Maps each sample to the answer that it stands for, such as the number at its end. */
  normalize?: Normalize<NonNullable<Sample>>;
}

/** A whole response must not pass for JSON data: its id would keep equal answers apart. */
function sampleText(sample: unknown, row: number): string {
  // Text is never refused, so its row need not be spelled out.
  if (typeof sample === "string") return answerText(sample, "samples");
  const { choices, candidates, object } = record(sample);
  const list = choices ?? candidates;
  const { message, content } = record(Array.isArray(list) ? list[0] : sample);
  const inList = Array.isArray(choices) && isRecord(message);
  if (
    object === "response" ||
    inList ||
    record(message).role === "assistant" ||
    record(content).role === "model"
  ) {
    refuse(place("samples", row), "must be a response's content, not the whole response", sample);
  }
  return answerText(sample, place("samples", row));
}

/**
 * Candidates from repeated samples of one prompt: each answer's share of the samples. A sample is
 * text, a number, JSON data, a tool call or a message. A blank or null one counts against every answer.
 */
export function fromSamples<Sample>(
  samples: readonly Sample[],
  options?: SampleOptions<Sample>,
): Candidate[] {
  const list = readArray(samples, "samples", "sampled answers");
  const textOf = readNormalize(readOptions(options, ["normalize"]).normalize);
  const { length } = list;
  if (length === 0) refuse("samples", "must hold at least 1 sample", 0);
  const counts = new Map<string, number>();
  for (let row = 0; row < length; row++) {
    const sample = list[row];
    const answer =
      textOf === answerText ? sampleText(sample, row) : textOf(sample, place("samples", row));
    counts.set(answer, (counts.get(answer) ?? 0) + 1);
  }
  const candidates = fromShares(counts, length);
  for (const candidate of candidates) candidate.samples = length;
  return candidates;
}

export interface Completion {
  text: string;
  /** Of the whole completion, or of each of its tokens. */
  logprob: number | null | ArrayLike<number | null>;
}

export interface CompletionOptions extends SampleOptions<string> {
  /** Use the mean over tokens, not the sum, so that long answers can compete. Default false. */
  perToken?: boolean;
}

const COMPLETION_FIELDS = ["text", "logprob"];

/** Candidates from whole completions with their log-probabilities, as a beam search gives. */
export function fromCompletions(
  completions: readonly Completion[],
  options?: CompletionOptions,
): Candidate[] {
  const list = readArray(completions, "completions", "{ text, logprob }");
  const settings = readOptions(options, ["normalize", "perToken"]);
  const textOf = readNormalize(settings.normalize);
  const perToken = readBoolean(settings.perToken, "perToken", false);
  const seen = new Set<string>();
  const shares = new Map<string, number>();
  for (let row = 0, { length } = list; row < length; row++) {
    const where = place("completions", row);
    const { text, logprob } = readFields(list[row], where, COMPLETION_FIELDS);
    if (typeof text !== "string") refuse(where, "text must be a string", text);
    if (logprob === undefined || (perToken && !isList(logprob))) {
      refuse(
        where,
        `logprob must be ${perToken ? "" : "a number or "}an array, one for each token`,
        logprob,
      );
    }
    const tokens: ArrayLike<unknown> = isList(logprob) ? logprob : [logprob];
    let total = tokens.length === 0 ? -Infinity : 0;
    for (let i = 0; i < tokens.length && total > -Infinity; i++)
      total += readLogprob(tokens[i], where);
    // A completion that was drawn twice is no more likely than it was the first time.
    if (seen.has(text)) continue;
    seen.add(text);
    const answer = textOf(text, where);
    const earlier = shares.get(answer) ?? 0;
    // Means over tokens are not probabilities of separate events, so they do not add up.
    const share = Math.exp(perToken ? total / Math.max(tokens.length, 1) : total);
    shares.set(answer, perToken ? Math.max(earlier, share) : earlier + share);
  }
  return fromShares(shares);
}

/** The candidate for one answer with one confidence from 0 to 1, such as a judge's score. */
export function fromConfidence(answer: unknown, confidence: number): Candidate[] {
  if (!isProbability(confidence)) {
    refuse("confidence", "must be a number from 0 to 1 (divide a percentage by 100)", confidence);
  }
  return fromNamedShares([answerText(answer, "answer")], () => confidence);
}
