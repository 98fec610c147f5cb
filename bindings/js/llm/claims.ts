import { place, refuse, type Warning } from "../base/error.js";
import { readVector } from "../base/inputs/arrays.js";
import { type Fields, readFields, readOptions } from "../base/inputs/fields.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { Label, Vector } from "../base/inputs/types.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import { Query } from "../calibration/query.js";
import type { Conditions, LevelOptions, PredictOptions } from "../calibration/types.js";
import core from "../generated/llm/claim_filter.js";
import { readArray } from "./candidates.js";
import { scoreClaims } from "./claim-scores.js";
import { isRecord } from "./records.js";

/** One statement of a response. Other fields, such as its text, are left as they are. */
export interface Claim {
  /** Any finite number, higher for claims that are more likely true. */
  confidence: number;
}

export interface ClaimData extends Conditions {
  /** For each response, its claims and whether each is true. */
  responses: readonly (readonly (Claim & { correct: boolean })[])[];
}

export interface FilterOptions extends PredictOptions {
  /** Needed if calibration had groups. */
  group?: Label;
  /** The response's weight. Needed if calibration had weights. */
  weight?: number;
  /** The response's row of the basis. Needed if calibration had one. */
  basis?: Vector;
}

export interface Filtered<Own extends Claim> {
  /** With probability at least 1 - alpha, all of these are true. */
  kept: Own[];
  removed: Own[];
  warnings: Warning[];
}

function readConfidence(claim: unknown, field: string, row: number, column?: number): number {
  if (!isRecord(claim)) refuse(place(field, row, column), "must be a claim, { confidence }", claim);
  const { confidence } = claim;
  if (Number.isFinite(confidence)) return confidence as number;
  return refuse(place(field, row, column), "confidence must be a finite number", confidence);
}

function scoreResponses(value: unknown): Float64Array {
  const responses = readArray(value, "responses", "responses, each an array of claims");
  const rows = responses.length;
  const starts = new Int32Array(rows + 1);
  for (let row = 0; row < rows; row++) {
    const claims = responses[row];
    const { length } = Array.isArray(claims)
      ? claims
      : readArray(claims, place("responses", row), "claims");
    checkLimit("responses", "rows", starts[row] + length);
    starts[row + 1] = starts[row] + length;
  }
  const confidences = new Float64Array(starts[rows]);
  const correct = new Uint8Array(confidences.length);
  for (let row = 0, at = 0; row < rows; row++) {
    const claims = responses[row] as readonly Fields[];
    for (let column = 0; at < starts[row + 1]; column++, at++) {
      confidences[at] = readConfidence(claims[column], "responses", row, column);
      const flag = claims[column].correct;
      if (typeof flag !== "boolean")
        refuse(place("responses", row, column), "correct must be true or false", flag);
      correct[at] = flag ? 1 : 0;
    }
  }
  return scoreClaims(confidences, correct, starts);
}

interface Cut {
  threshold: number;
  warnings: readonly Warning[];
}

const ONE_RESPONSE = { field: "the response", length: 1 };
const FILTER_OPTIONS = ["alpha", "group", "weight", "basis"];
const FIELDS = ["responses", ...CONDITIONS];

/** Keeps only the claims of a response that are all true with probability 1 - alpha. */
export class ClaimFilter extends Calibrated {
  /** @internal */
  static readonly kind = "ClaimFilter";
  /** For calls without options, which would spend most of their time finding it again. */
  #usualCut: Cut | undefined;

  private constructor(calibration: Calibration) {
    super(calibration);
  }

  /** Calibrates on responses whose claims have been checked. */
  static calibrate(data: ClaimData, options?: LevelOptions): ClaimFilter {
    const fields = readFields(data, "data", FIELDS);
    const level = readLevel(readOptions(options, LEVEL_OPTIONS));
    const scores = readVector(scoreResponses(fields.responses), "responses");
    const kind = core().ClaimFilter;
    return new ClaimFilter(Calibration.ofScores(kind, kind.blank(), fields, level, scores));
  }

  /** @internal */
  static fromState(state: Fields, version: number): ClaimFilter {
    return new ClaimFilter(Calibration.restore(core().ClaimFilter, state, version));
  }

  /** Parts one response's claims, in their order. Those strictly above the threshold are kept. */
  filter<Own extends Claim>(claims: readonly Own[], options?: FilterOptions): Filtered<Own> {
    const list = readArray(claims, "claims", "{ confidence }") as readonly Own[];
    const cut = (options === undefined && this.#usualCut) || this.#cut(options);
    if (options === undefined) this.#usualCut = cut;
    const { length } = list;
    const { threshold } = cut;
    // Counting first is quicker than growing the arrays.
    let count = 0;
    for (let row = 0; row < length; row++)
      count += Number(readConfidence(list[row], "claims", row) > threshold);
    const kept = new Array<Own>(count);
    const removed = new Array<Own>(length - count);
    for (let row = 0, next = 0; row < length; row++) {
      if (list[row].confidence > threshold) kept[next++] = list[row];
      else removed[row - next] = list[row];
    }
    return { kept, removed, warnings: cut.warnings.slice() };
  }

  /** The scores of new checked responses: the highest confidence among the false claims. */
  score(data: ClaimData): Float64Array {
    return scoreResponses(readFields(data, "data", FIELDS).responses);
  }

  #cut(options: unknown): Cut {
    const { alpha, group, weight, basis } = readOptions(options, FILTER_OPTIONS);
    const conditions = {
      groups: group === undefined ? group : [group],
      weights: weight === undefined ? weight : [weight],
      basis: basis === undefined ? basis : [basis],
    };
    const query = new Query(this.calibration, conditions, ONE_RESPONSE, { alpha });
    const [threshold] = query.rowThresholds(1);
    return { threshold, warnings: query.warnings() };
  }
}
