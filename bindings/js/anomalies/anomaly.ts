import { CoversetError, refuse, type Warning } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { checkColumns, Numbers, readMatrix, readVector } from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
  readEither,
  readFields,
  readOptions,
  readShare,
  refuseOption,
} from "../base/inputs/fields.js";
import type { Matrix, Vector } from "../base/inputs/types.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import type { Conditions, LevelOptions } from "../calibration/types.js";
import { Calibrated } from "../legacy/calibrated.js";
import { Calibration } from "../legacy/calibration.js";
import { copyScores } from "../legacy/copy-scores.js";
import { calibrationCore } from "../legacy/core.js";
import { owning } from "../legacy/handle.js";
import { Query } from "../legacy/query.js";
import { Strata } from "../legacy/strata.js";
import { streamsCore } from "../streams/core.js";
import {
  type FeatureScore,
  fitFeatureScore,
  restoreFeatureScore,
  splitForTraining,
} from "./feature-score.js";

/** Your own scores, where higher is stranger, or features for a built-in score. */
export type AnomalyData = ({ scores: Vector } | { features: Matrix }) & Conditions;

export interface AnomalyOptions extends LevelOptions {
  /** The built-in score for features. Default "mahalanobis". */
  score?: "mahalanobis" | "knn";
  /** How many nearest rows "knn" averages over. Default 10. */
  neighbors?: number;
  /** Decides which half of the features fits the score. */
  seed?: number;
}

export interface DetectOptions {
  /** The chance that a normal row is flagged. By default the calibration's. */
  alpha?: number;
  /** Instead of alpha: the expected share of this call's flags that are false. */
  fdr?: number;
}

const FIELDS = ["scores", "features", ...CONDITIONS];
const FEATURE_OPTIONS = ["score", "neighbors", "seed"];

/** Flags rows that are unlike known normal ones, at a known rate of false alarms. */
export class AnomalyDetector extends Calibrated {
  /** @internal */
  static readonly kind = "AnomalyDetector";
  readonly #score: FeatureScore | undefined;

  private constructor(calibration: Calibration, score?: FeatureScore) {
    super(calibration);
    this.#score = score;
  }

  /**
   * Calibrates on normal rows. A built-in score is fitted on `training` if it is given, and
   * otherwise on a random half of `features`, which calibration then leaves out.
   */
  static calibrate(
    data: AnomalyData & { training?: Matrix },
    options?: AnomalyOptions,
  ): AnomalyDetector {
    const fields = readFields(data, "data", [...FIELDS, "training"]);
    const settings = readOptions(options, [...LEVEL_OPTIONS, ...FEATURE_OPTIONS]);
    const level = readLevel(settings);
    if (readEither(fields, "scores", "features") === "scores") {
      const rule = "must be left out, because it is for features and you gave scores";
      if (fields.training !== undefined) refuse("training", rule, fields.training);
      for (const name of FEATURE_OPTIONS)
        if (settings[name] !== undefined) refuseOption(name, rule, settings[name]);
      const scores = readVector(fields.scores, "scores");
      return new AnomalyDetector(
        new Calibration([copyScores(scores)], Strata.read(fields, scores), level),
      );
    }
    let features = readMatrix(fields.features, "features");
    let strata = Strata.read(fields, features);
    let training: Numbers;
    if (fields.training === undefined) {
      [training, features, strata] = splitForTraining(features, strata, settings.seed);
    } else {
      training = readMatrix(fields.training, "training");
      checkColumns(features, training.columns, "as the training rows have");
    }
    return owning((own) => {
      const score = own(fitFeatureScore(training, settings));
      return new AnomalyDetector(new Calibration([score.of(features)], strata, level), score);
    });
  }

  /** @internal */
  static fromState(state: Fields): AnomalyDetector {
    const calibration = Calibration.fromState(state.calibration);
    return new AnomalyDetector(
      calibration,
      state.score === undefined ? undefined : restoreFeatureScore(state),
    );
  }

  override get warnings(): Warning[] {
    const needed = calibrationCore().pointsNeeded(...this.calibration.sideLevel(this.alpha));
    const where = this.groups ? " in each group" : "";
    const message = `Some rows can never be flagged: alpha ${this.alpha} needs at least ${needed} calibration rows${where}, with finite scores. Add normal rows or raise alpha.`;
    return super.warnings.slice(0, 1).map(({ code }) => ({ code, message }));
  }

  /** How strange each row is: the built-in score of features, or a copy of your own. */
  score(data: AnomalyData): Float64Array {
    return copyScores(this.#read(data)[1]);
  }

  /** For a normal row, the chance of a p-value at or below any level is at most that level. */
  pValues(data: AnomalyData): Float64Array {
    const [fields, scores] = this.#read(data);
    const query = new Query(this.calibration, fields, scores);
    const values = new Float64Array(scores.length);
    forEachChunk(scores.length, 16, (chunk) =>
      query.pValues(chunk, chunk.input(scores), chunk.out(values)),
    );
    return values;
  }

  /** 1 for each row that is flagged. */
  detect(data: AnomalyData, options?: DetectOptions): Uint8Array {
    const { alpha, fdr } = readOptions(options, ["alpha", "fdr"]);
    if (fdr !== undefined) return this.#discover(data, readShare(fdr, "fdr"), alpha);
    const [fields, scores] = this.#read(data);
    const query = new Query(this.calibration, fields, scores, { alpha });
    const flags = new Uint8Array(scores.length);
    forEachChunk(scores.length, 17, (chunk) => {
      streamsCore().flagAbove(chunk.input(scores), query.thresholds(chunk), chunk.out(flags));
    });
    return flags;
  }

  /** Frees a built-in score's memory now, which garbage collection would do later. */
  dispose(): void {
    this.#score?.dispose?.();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #discover(data: AnomalyData, fdr: number, alpha: unknown): Uint8Array {
    const weights = this.calibration.strata.weights && "weights";
    const clash = alpha !== undefined ? "alpha" : this.delta !== undefined ? "delta" : weights;
    if (clash) {
      const reason =
        clash === "alpha" ? "give one or the other" : "its promise does not cover them";
      throw new CoversetError("invalid-option", `fdr: cannot be used with ${clash}: ${reason}`);
    }
    const pValues = this.pValues(data);
    const flags = new Uint8Array(pValues.length);
    call((frame) => {
      const all = frame.all(pValues);
      streamsCore().flagAtMost(all, streamsCore().falseDiscoveryCutoff(all, fdr), frame.out(flags));
    });
    return flags;
  }

  #read(data: unknown): [Fields, Numbers] {
    const fields = readFields(data, "data", FIELDS);
    checkSameUse("features", fields.features, this.#score !== undefined);
    checkSameUse("scores", fields.scores, this.#score === undefined);
    if (!this.#score) return [fields, readVector(fields.scores, "scores")];
    const scores = this.#score.of(readMatrix(fields.features, "features"));
    return [fields, new Numbers("features", scores, scores.length, 1, false, Float64Array)];
  }

  /** @internal */
  protected override settings(): object {
    return this.#score?.state() ?? {};
  }
}
