// The choice of classification score, and the kernels that apply it.
import { type Block, type Frame, forEachChunk } from "../base/frame.js";
import type { Numbers } from "../base/inputs/arrays.js";
import {
  type Fields,
  readBoolean,
  readChoice,
  readNumber,
  readSeed,
  readWhole,
} from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import { loadProbabilities } from "../base/inputs/probabilities.js";
import { core } from "../base/module.js";
import type { Members } from "../sets/members.js";

export type ClassScoreName = "lac" | "aps" | "raps" | "saps" | "topk" | "margin";

export interface ClassScoreOptions {
  /** Default "lac", which gives the smallest sets on average. */
  score?: ClassScoreName;
  /** Break ties by a draw made from the seed and the row. Default true for APS, RAPS and SAPS. */
  randomized?: boolean;
  seed?: number;
  /** What each further rank costs. Default 0.01 for RAPS and 0.2 for SAPS. */
  penalty?: number;
  /** The ranks that RAPS does not penalise. Default 1. */
  freeRanks?: number;
}

/** @internal */
export const CLASS_SCORE_OPTIONS = ["score", "randomized", "seed", "penalty", "freeRanks"];

/** The order of ClassMethod in C++. */
const NAMES: readonly ClassScoreName[] = ["lac", "aps", "raps", "saps", "topk", "margin"];

/** The order of TopClass in C++. */
const TOP_CLASSES = ["in every set", "scores least", "drawn"] as const;

type InBothPrecisions<Name extends string, Kernel> = Record<`${Name}${32 | 64}`, Kernel>;

/** bindings/embind/classification.cpp */
const classCore = core<
  InBothPrecisions<"labelScores", (score: Block, rows: Block, labels: Block, out: Block) => void> &
    InBothPrecisions<
      "classScores",
      (score: Block, rows: Block, rounded: boolean, out: Block) => void
    > &
    InBothPrecisions<
      "classSets",
      (
        score: Block,
        rows: Block,
        thresholds: Block,
        nonEmpty: boolean,
        rounded: boolean,
        bits: Block,
        keys: Block,
      ) => number
    > & { publishClassScores(score: Block, scores: Block, out: Block): void }
>;

/** @internal A save of format 1 has no such field. */
export function savedByTail(state: Fields): boolean {
  return readBoolean(state.byTail, "byTail", false);
}

/** @internal */
export class ClassScore {
  readonly options: Required<ClassScoreOptions>;
  /** How scores are held, which a save must keep. See ClassScore in C++. */
  readonly byTail: boolean;
  readonly #packed: Float64Array;

  constructor(
    options: Fields,
    byTail = true,
    topClass: (typeof TOP_CLASSES)[number] = "in every set",
  ) {
    const score = readChoice(options.score, "score", NAMES);
    const randomized = readBoolean(options.randomized, "randomized", score.endsWith("aps"));
    const seed = readSeed(options.seed);
    const usual = score === "saps" ? 0.2 : 0.01;
    const penalty = readNumber(
      options.penalty,
      "penalty",
      "must be a number from 0 to 1e6",
      (x) => x >= 0 && x <= 1e6,
      usual,
    );
    const freeRanks = readWhole(options.freeRanks, "freeRanks", 0, limits.columns, 1);
    this.options = { score, randomized, seed, penalty, freeRanks };
    this.byTail = byTail;
    this.#packed = Float64Array.of(
      NAMES.indexOf(score),
      Number(randomized),
      seed,
      penalty,
      freeRanks,
      TOP_CLASSES.indexOf(topClass),
      Number(byTail),
    );
  }

  /** The score of each row's label, given as a column. */
  ofLabels(matrix: Numbers, columns: Int32Array): Float64Array {
    const kernel =
      matrix.kind === Float32Array ? classCore().labelScores32 : classCore().labelScores64;
    const scores = new Float64Array(matrix.length);
    forEachChunk(matrix.length, matrix.bytesPerRow + 12, (chunk) => {
      kernel(
        chunk.all(this.#packed),
        loadProbabilities(chunk, matrix),
        chunk.rows(columns),
        chunk.out(scores),
      );
    });
    return scores;
  }

  /** The score of every class in a chunk's rows. `rounded` is SetRule::allowForRounding. */
  ofClasses(chunk: Frame, matrix: Numbers, rounded: boolean): Block {
    const kernel =
      matrix.kind === Float32Array ? classCore().classScores32 : classCore().classScores64;
    const scores = chunk.scratch(Float64Array, chunk.count * matrix.columns, matrix.columns);
    kernel(chunk.all(this.#packed), loadProbabilities(chunk, matrix), rounded, scores);
    return scores;
  }

  /** Writes the sets of a chunk's rows. */
  writeSets(
    chunk: Frame,
    matrix: Numbers,
    thresholds: Block,
    nonEmpty: boolean,
    rounded: boolean,
    members: Members,
  ): void {
    const { kind, columns } = matrix;
    const kernel = kind === Float32Array ? classCore().classSets32 : classCore().classSets64;
    members.write(chunk, chunk.start * columns, chunk.count * columns, kind, (bits, keys) => {
      const rows = loadProbabilities(chunk, matrix);
      return kernel(chunk.all(this.#packed), rows, thresholds, nonEmpty, rounded, bits, keys);
    });
  }

  /** Turns scores as they are compared into scores as they are published, in place. */
  publish(scores: Float64Array): Float64Array {
    forEachChunk(scores.length, 16, (chunk) => {
      classCore().publishClassScores(
        chunk.all(this.#packed),
        chunk.rows(scores),
        chunk.out(scores),
      );
    });
    return scores;
  }
}
