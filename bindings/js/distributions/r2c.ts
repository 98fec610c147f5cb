import { refuse } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { checkColumns, type Numbers, readVector } from "../base/inputs/arrays.js";
import {
  type Fields,
  readBoolean,
  readChoice,
  readFields,
  readOptions,
  readRange,
  readWhole,
} from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import { formOf, loadProbabilities, readProbabilities } from "../base/inputs/probabilities.js";
import type { Range, Vector } from "../base/inputs/types.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import type { LevelOptions, PredictOptions } from "../calibration/types.js";
import type { ClassifierData } from "../classification/classifier.js";
import { Calibrated } from "../legacy/calibrated.js";
import { Calibration } from "../legacy/calibration.js";
import { Query } from "../legacy/query.js";
import { Strata } from "../legacy/strata.js";
import { collectRegions, type Regions } from "../sets/regions.js";
import { distributionCore } from "./core.js";

export interface R2COptions extends LevelOptions {
  /** One more edge than there are bins, increasing. Fix them before calibration. */
  binEdges: Vector;
  /** The values that y can take. Sets are cut to it. */
  range?: Range;
}

export interface BinEdgeOptions {
  /** The most bins to make; tied targets can give fewer. Default 50. */
  bins?: number;
  /** "equal" widths (default), or "quantile" for about equal counts. */
  spacing?: "equal" | "quantile";
}

interface Bins {
  /** How scores are held. See cpp/scores/bins.h. */
  readonly byTail: boolean;
  readonly binEdges: Float64Array;
  readonly range: Range;
}

const FIELDS = ["probabilities", "y", "logits", ...CONDITIONS];
const OPTIONS = [...LEVEL_OPTIONS, "binEdges", "range"];

/** Bin edges that span the targets. Pass training targets, never those of calibration. */
export function binEdges(y: Vector, options?: BinEdgeOptions): Float64Array {
  const settings = readOptions(options, ["bins", "spacing"]);
  const bins = readWhole(settings.bins, "bins", 1, limits.columns, 50);
  const equalCounts = readChoice(settings.spacing, "spacing", ["equal", "quantile"]) === "quantile";
  const targets = readVector(y, "y");
  if (targets.length === 0) refuse("y", "must have at least 1 row", 0);
  return call((frame) => {
    const edges = frame.list(Float64Array);
    distributionCore().edgesFromTargets(frame.input(targets), bins, equalCounts, edges);
    return frame.read(edges);
  });
}

function readBins(options: Fields, byTail: boolean): Bins {
  const edges = readVector(options.binEdges, "binEdges").toFloat64();
  if (edges.length < 2) refuse("binEdges", "must have at least 2 edges", edges.length);
  call((frame) => distributionCore().checkEdges(frame.all(edges)));
  return { binEdges: edges, range: readRange(options.range), byTail };
}

/** The matrix, to cross as doubles, and the form that it was given in. */
function readRows(data: Fields, bins: Bins): [Numbers, number] {
  const matrix = readProbabilities(data);
  checkColumns(matrix, bins.binEdges.length - 1, "one fewer than binEdges");
  const form = formOf(matrix);
  return [matrix.crossingAs(Float64Array), form];
}

function scoreRows(data: Fields, matrix: Numbers, bins: Bins): Float64Array {
  const y = readVector(data.y, "y", matrix);
  const scores = new Float64Array(y.length);
  forEachChunk(y.length, matrix.bytesPerRow, (chunk) => {
    distributionCore().binScores(
      chunk.pinned(bins.binEdges),
      loadProbabilities(chunk, matrix),
      chunk.input(y),
      ...bins.range,
      chunk.out(scores),
      bins.byTail,
    );
  });
  return scores;
}

/** Unions of bins, for a model that predicts which bin the target falls in. */
export class R2CConformal extends Calibrated {
  /** @internal */
  static readonly kind = "R2CConformal";
  readonly #bins: Bins;
  readonly #form: number;

  private constructor(calibration: Calibration, bins: Bins, form: number) {
    super(calibration);
    this.#bins = bins;
    this.#form = form;
  }

  /** Calibrates on rows that neither the model nor the edges have seen. */
  static calibrate(data: ClassifierData & { y: Vector }, options: R2COptions): R2CConformal {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, OPTIONS);
    const bins = readBins(settings, true);
    const level = readLevel(settings);
    const [matrix, form] = readRows(fields, bins);
    const scores = scoreRows(fields, matrix, bins);
    return new R2CConformal(
      new Calibration([scores], Strata.read(fields, matrix), level),
      bins,
      form,
    );
  }

  /** @internal */
  static fromState(state: Fields): R2CConformal {
    return new R2CConformal(
      Calibration.fromState(state.calibration),
      readBins(state, readBoolean(state.byTail, "byTail", false)),
      readWhole(state.form, "form", 0, 3),
    );
  }

  predict(data: ClassifierData, options?: PredictOptions): Regions {
    const fields = readFields(data, "data", FIELDS);
    const [matrix, form] = readRows(fields, this.#bins);
    const query = new Query(this.calibration, fields, matrix, options);
    return collectRegions(this.#bins.range, query, (writer, drain) => {
      forEachChunk(matrix.length, matrix.bytesPerRow, (chunk) => {
        const edges = chunk.pinned(this.#bins.binEdges);
        distributionCore().binRegions(
          edges,
          loadProbabilities(chunk, matrix),
          query.thresholds(chunk),
          form !== this.#form,
          writer,
          this.#bins.byTail,
        );
        drain();
      });
    });
  }

  /** The scores of new rows whose outcome is known. */
  score(data: ClassifierData & { y: Vector }): Float64Array {
    const fields = readFields(data, "data", FIELDS);
    return this.publish(scoreRows(fields, readRows(fields, this.#bins)[0], this.#bins));
  }

  /** @internal */
  protected override publish(scores: Float64Array): Float64Array {
    return this.#bins.byTail ? scores.map((score) => 1 + score) : scores;
  }

  /** @internal */
  protected override settings(): object {
    return { ...this.#bins, form: this.#form };
  }
}
