// The built-in anomaly scores: see cpp/anomalies/feature_score.h.
import { type Block, call, type Frame, forEachChunk } from "../base/frame.js";
import { Handle } from "../base/handle.js";
import { Held } from "../base/held.js";
import { checkColumns, type Numbers } from "../base/inputs/arrays.js";
import { type Fields, namesOf, readChoice, readSeed, readWhole } from "../base/inputs/fields.js";
import { checkLimit } from "../base/inputs/limits.js";
import { deletingOnError, writeState } from "../base/state.js";
import core from "../generated/anomalies/anomaly_detector.js";
import type { AnomalySettings, FeatureScore as Native } from "../generated/types.js";

export const AS_TRAINING = "as the training rows have";

/** The seed is read only if the rows are to be split. */
export function readSettings(options: Fields, splits: boolean): AnomalySettings {
  const { FeatureDistance } = core();
  return {
    score: FeatureDistance[readChoice(options.score, "score", namesOf(FeatureDistance))],
    neighbors: readWhole(options.neighbors, "neighbors", 1, 1000, 0),
    seed: splits ? readSeed(options.seed) : 0,
  };
}

/** A tree of neighbours is too slow to build again, so it stays out of the cache. */
class NeighbourTree extends Handle<Native> {
  readonly state: Fields;

  constructor(native: Native) {
    const [state] = deletingOnError(native, () => writeState(native));
    native.dropTrainingRows();
    super(native);
    this.state = state;
  }
}

export class FeatureScore {
  readonly #kept: Held<Native> | NeighbourTree;
  readonly #columns: number;

  /** Takes over the C++ object. */
  constructor(native: Native) {
    this.#columns = native.columns();
    const nearest = native.distance() === core().FeatureDistance.knn;
    this.#kept = nearest ? new NeighbourTree(native) : new Held(core().FeatureScore, native);
  }

  static fit(training: Numbers, settings: AnomalySettings): FeatureScore {
    const { length, columns } = training;
    checkLimit("the training rows", "heldValues", length * columns);
    return new FeatureScore(
      call((frame) => core().FeatureScore.fit(frame.input(training), columns, settings)),
    );
  }

  /** Its fields of a detector's save. */
  get state(): Fields {
    return this.#kept.state;
  }

  /** Scores a chunk's rows. */
  write(chunk: Frame, features: Numbers, out: Block<Float64Array>): void {
    const rows = chunk.input(features);
    this.#kept.native.score(rows, out);
  }

  of(features: Numbers): Float64Array {
    checkColumns(features, this.#columns, AS_TRAINING);
    const scores = new Float64Array(features.length);
    forEachChunk(features.length, features.bytesPerRow + 8, (chunk) =>
      this.write(chunk, features, chunk.out(scores)),
    );
    return scores;
  }

  dispose(): void {
    if (this.#kept instanceof NeighbourTree) this.#kept.dispose();
  }
}
