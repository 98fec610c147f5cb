// One model's reply to one question, as a cascade's stage or an agent's step gives it.
import { CoversetError, place, refuse } from "../base/error.js";
import { type Fields, readFields } from "../base/inputs/fields.js";
import { isUsable, type Ranked, readCandidates } from "./candidates.js";
import { findTruth, readConfidence, readGrade } from "./gate-examples.js";

/** An answer with a confidence of your own: any finite number, higher for better. */
export interface GradedReply<Answer = unknown> {
  confidence: number;
  /** It is handed back as it is. */
  answer?: Answer;
}

/** What a model said. An empty array is no answer, whichever kind the others are. */
export type ModelReply<Answer = unknown> =
  | readonly { answer: Answer & string; probability: number; samples?: number }[]
  | GradedReply<Answer>;

/** @internal */
export interface Heard {
  /** Missing for an empty list, which fits both kinds. */
  graded: boolean | undefined;
  /** kNoAnswer of C++ if there is none. */
  confidence: number;
  samples: number;
  answer: unknown;
  ranked: readonly Ranked[];
  correct: boolean;
}

const FIELDS = ["confidence", "correct", "answer", "candidates", "truth"];
const NO_CANDIDATES: readonly Ranked[] = [];

/** @internal With an `example`, it is graded too: by its own label, or by the example's. */
export function hear(value: unknown, example?: Fields): Heard {
  if (Array.isArray(value)) return hearCandidates(value, example);
  const own = readFields(value, "reply", FIELDS);
  const { candidates, confidence, answer } = own;
  if (candidates === undefined) {
    return {
      graded: true,
      confidence: readConfidence(confidence),
      samples: 0,
      answer,
      ranked: NO_CANDIDATES,
      correct: example !== undefined && readGrade(own, -1),
    };
  }
  if (confidence !== undefined)
    refuse("confidence", "must be left out beside candidates", confidence);
  return hearCandidates(
    candidates,
    example && (own.truth ?? own.correct) !== undefined ? own : example,
  );
}

function hearCandidates(candidates: unknown, label: Fields | undefined): Heard {
  const ranked = readCandidates(candidates);
  const top: Ranked | undefined = ranked[0];
  const usable = top !== undefined && isUsable(top);
  return {
    graded: top && false,
    confidence: usable ? top.probability : -Infinity,
    samples: top?.samples ?? 0,
    answer: top?.answer,
    ranked,
    correct: !!label && !!top && findTruth(ranked, label, -1) === 0,
  };
}

/** @internal Refuses a reply of the other kind, and returns the kind so far. */
export function sameKind(heard: Heard, graded: boolean | undefined): boolean | undefined {
  if (graded === undefined || heard.graded !== !graded) return graded ?? heard.graded;
  const kind = graded ? "{ confidence }" : "candidates";
  throw new CoversetError("invalid-input", `reply: must be ${kind}, as in the first example`);
}

/** @internal The same error, saying which reply it is about. */
export function located(error: unknown, field: string, row: number, column?: number): unknown {
  if (!(error instanceof CoversetError)) return error;
  return new CoversetError(error.code, `${place(field, row, column)}: ${error.message}`);
}

/** @internal */
export const MESSAGES = {
  confident: "The model is confident enough for the promise.",
  "low-confidence": "The model is not confident enough for the promise.",
  "no-answer": "The model gave no usable answer.",
  "too-few-samples": "The reply has fewer samples than the examples had.",
  "not-certified": "Nothing could be certified. The warnings say why.",
};
