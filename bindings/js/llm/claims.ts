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
  let total = 0;
  for (let row = 0; row < responses.length; row++) {
    const claims = responses[row];
    if (!Array.isArray(claims)) readArray(claims, place("responses", row), "claims");
    total += (claims as unknown[]).length;
    checkLimit("responses", "rows", total);
  }
  const lists = responses as readonly (readonly Fields[])[];
  return scoreClaims(lists, total, (row, confidences, correct, at) => {
    const claims = lists[row];
    for (let column = 0; column < claims.length; column++) {
      confidences[at + column] = readConfidence(claims[column], "responses", row, column);
      const flag = claims[column].correct;
      if (typeof flag !== "boolean")
        refuse(place("responses", row, column), "correct must be true or false", flag);
      correct[at + column] = flag ? 1 : 0;
    }
    return at + claims.length;
  });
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
    let row = 0;
    let next = 0;
    // A claim goes to both, and stays in one. A branch here would be mispredicted half of the time.
    for (; next < count && row - next < removed.length; row++) {
      kept[next] = removed[row - next] = list[row];
      next += Number(list[row].confidence > threshold);
    }
    for (; next < count; row++) kept[next++] = list[row];
    for (; row < length; row++) removed[row - next] = list[row];
    return { kept, removed, warnings: cut.warnings.length > 0 ? cut.warnings.slice() : [] };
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
