import { CoversetError, refuse, type Warning } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { owning } from "../base/handle.js";
import { Held } from "../base/held.js";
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
import { checkLimit } from "../base/inputs/limits.js";
import type { Matrix, Vector } from "../base/inputs/types.js";
import { deletingOnError, readState, type Words } from "../base/state.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS, RowConditions } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, type Level, readLevel } from "../calibration/level.js";
import { pValuesOf } from "../calibration/p-values.js";
import { Query } from "../calibration/query.js";
import type { Conditions, LevelOptions } from "../calibration/types.js";
import core from "../generated/anomalies/anomaly_detector.js";
import type { AnomalyDetector as Native } from "../generated/types.js";
import { AS_TRAINING, FeatureScore, readSettings } from "./feature-score.js";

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
  /** @internal */
  declare protected readonly calibration: Calibration<Native>;
  readonly #score: FeatureScore | undefined;

  private constructor(calibration: Calibration<Native>, score?: FeatureScore) {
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
    const kind = core().AnomalyDetector;
    if (readEither(fields, "scores", "features") === "scores") {
      const rule = "must be left out, because it is for features and you gave scores";
      if (fields.training !== undefined) refuse("training", rule, fields.training);
      for (const name of FEATURE_OPTIONS)
        if (settings[name] !== undefined) refuseOption(name, rule, settings[name]);
      const scores = readVector(fields.scores, "scores");
      return new AnomalyDetector(Calibration.ofScores(kind, kind.blank(), fields, level, scores));
    }
    const features = readMatrix(fields.features, "features");
    if (fields.training === undefined)
      return AnomalyDetector.#split(fields, features, level, settings);
    const training = readMatrix(fields.training, "training");
    checkColumns(features, training.columns, AS_TRAINING);
    return owning((own) => {
      const score = own(FeatureScore.fit(training, readSettings(settings, false)));
      const calibration = Calibration.scored(kind, kind.blank(), fields, level, {
        rows: features,
        bytesPerRow: features.bytesPerRow + 8,
        score: (chunk, [out]) => score.write(chunk, features, out),
      });
      return new AnomalyDetector(calibration, score);
    });
  }

  static #split(data: Fields, features: Numbers, level: Level, options: Fields): AnomalyDetector {
    const conditions = new RowConditions(data, features);
    const settings = readSettings(options, true);
    checkLimit("features without training", "heldValues", features.length * features.columns);
    const native = call((frame) =>
      core().AnomalyDetector.calibrate(
        frame.input(features),
        settings,
        ...conditions.load(frame),
        frame.input(conditions.basis),
        level.alpha,
        level.delta ?? 0,
      ),
    );
    return AnomalyDetector.#of(native, conditions.groups?.labels);
  }

  /** Takes over a C++ detector. Its score is kept apart, as the cache may drop a calibration. */
  static #of(native: Native, groups: Words[string]): AnomalyDetector {
    return owning((own) => {
      const score = deletingOnError(native, () =>
        native.takesFeatures() ? own(new FeatureScore(native.takeScore())) : undefined,
      );
      const held = new Held(core().AnomalyDetector, native, { groups });
      return new AnomalyDetector(new Calibration(held), score);
    });
  }

  /** @internal */
  static fromState(state: Fields, version: number): AnomalyDetector {
    const native = core().AnomalyDetector.blank();
    return AnomalyDetector.#of(native, readState(native, state, version).groups);
  }

  override get warnings(): Warning[] {
    const { needed } = this.calibration.native.shortfall(this.alpha);
    const where = this.groups ? " in each group" : "";
    const message = `Some rows can never be flagged: alpha ${this.alpha} needs at least ${needed} calibration rows${where}, with finite scores. Add normal rows or raise alpha.`;
    return super.warnings.slice(0, 1).map(({ code }) => ({ code, message }));
  }

  /** How strange each row is: the built-in score of features, or a copy of your own. */
  score(data: AnomalyData): Float64Array {
    const scores = this.#read(data)[1].toFloat64();
    forEachChunk(scores.length, 8, (chunk) => core().AnomalyDetector.check(chunk.rows(scores)));
    return scores;
  }

  /** For a normal row, the chance of a p-value at or below any level is at most that level. */
  pValues(data: AnomalyData): Float64Array {
    return pValuesOf(this.calibration, ...this.#read(data));
  }

  /** 1 for each row that is flagged. */
  detect(data: AnomalyData, options?: DetectOptions): Uint8Array {
    const { alpha, fdr } = readOptions(options, ["alpha", "fdr"]);
    if (fdr !== undefined) return this.#discover(data, readShare(fdr, "fdr"), alpha);
    const [fields, scores] = this.#read(data);
    const query = new Query(this.calibration, fields, scores, { alpha });
    const flags = new Uint8Array(scores.length);
    forEachChunk(scores.length, 17, (chunk) => {
      query.method.detect(chunk.input(scores), query.load(chunk), chunk.out(flags));
    });
    return flags;
  }

  /** @internal */
  protected override wholeState(state: Fields): Fields {
    return { ...this.#score?.state, ...state };
  }

  /** Frees a built-in score's memory now, which garbage collection would do later. */
  dispose(): void {
    this.#score?.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #discover(data: AnomalyData, fdr: number, alpha: unknown): Uint8Array {
    if (alpha !== undefined) {
      const message = "fdr: cannot be used with alpha: give one or the other";
      throw new CoversetError("invalid-option", message);
    }
    this.calibration.native.requireDiscoverable();
    const pValues = this.pValues(data);
    const flags = new Uint8Array(pValues.length);
    call((frame) => this.calibration.native.discover(frame.all(pValues), fdr, frame.out(flags)));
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
}
