import { call, forEachChunk } from "../base/frame.js";
import { checkColumns, type Numbers, readVector } from "../base/inputs/arrays.js";
import {
  type Fields,
  namesOf,
  readChoice,
  readFields,
  readOptions,
  readRange,
  readWhole,
} from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import { readProbabilities } from "../base/inputs/probabilities.js";
import type { ClassMatrix, Range, Vector } from "../base/inputs/types.js";
import { deletingOnError } from "../base/state.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import { Query } from "../calibration/query.js";
import type { Conditions, LevelOptions, PredictOptions } from "../calibration/types.js";
import core from "../generated/distributions/r2c_conformal.js";
import type { R2CConformal as Native } from "../generated/types.js";
import { collectRegions, type Regions } from "../sets/regions.js";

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

type BinData = ClassMatrix & Conditions;

const FIELDS = ["probabilities", "y", "logits", ...CONDITIONS];
const OPTIONS = [...LEVEL_OPTIONS, "binEdges", "range"];

/** Bin edges that span the targets. Pass training targets, never those of calibration. */
export function binEdges(y: Vector, options?: BinEdgeOptions): Float64Array {
  const settings = readOptions(options, ["bins", "spacing"]);
  const bins = readWhole(settings.bins, "bins", 1, limits.columns, 50);
  const { BinSpacing } = core();
  const spacing = BinSpacing[readChoice(settings.spacing, "spacing", namesOf(BinSpacing))];
  const targets = readVector(y, "y");
  return call((frame) => core().binEdges(frame.input(targets), bins, spacing));
}

function checkBins(matrix: Numbers, edges: { length: number }): void {
  checkColumns(matrix, edges.length - 1, "one fewer than binEdges");
}

const areLogits = (matrix: Numbers) => matrix.field === "logits";
/** C++ works in doubles, whatever crosses. */
const bytesPerRow = (matrix: Numbers) => 8 * matrix.columns;

/** Unions of bins, for a model that predicts which bin the target falls in. */
export class R2CConformal extends Calibrated {
  /** @internal */
  static readonly kind = "R2CConformal";
  /** @internal */
  declare protected readonly calibration: Calibration<Native>;

  private constructor(calibration: Calibration<Native>) {
    super(calibration);
  }

  /** Calibrates on rows that neither the model nor the edges have seen. */
  static calibrate(data: BinData & { y: Vector }, options: R2COptions): R2CConformal {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, OPTIONS);
    const edges = readVector(settings.binEdges, "binEdges");
    const range = readRange(settings.range);
    const level = readLevel(settings);
    const matrix = readProbabilities(fields);
    const [single, logits] = [matrix.kind === Float32Array, areLogits(matrix)];
    const kind = core().R2CConformal;
    const native = call((frame) => kind.create(frame.input(edges), range, single, logits));
    const y = deletingOnError(native, () => {
      checkBins(matrix, edges);
      return readVector(fields.y, "y", matrix);
    });
    const calibration = Calibration.scored(kind, native, fields, level, {
      rows: matrix,
      bytesPerRow: bytesPerRow(matrix),
      score: (chunk, [out]) => native.score(chunk.input(matrix), logits, chunk.input(y), out),
    });
    return new R2CConformal(calibration);
  }

  /** @internal */
  static fromState(state: Fields, version: number): R2CConformal {
    return new R2CConformal(Calibration.restore(core().R2CConformal, state, version));
  }

  predict(data: BinData, options?: PredictOptions): Regions {
    const [fields, matrix] = this.#read(data);
    const query = new Query(this.calibration, fields, matrix, options);
    return collectRegions(this.calibration.state.range as Range, query, (add) =>
      forEachChunk(matrix.length, bytesPerRow(matrix), (chunk) =>
        add(query.method.predict(chunk.input(matrix), areLogits(matrix), query.load(chunk))),
      ),
    );
  }

  /** The scores of new rows whose outcome is known. */
  score(data: BinData & { y: Vector }): Float64Array {
    const [fields, matrix] = this.#read(data);
    const y = readVector(fields.y, "y", matrix);
    const scores = new Float64Array(y.length);
    forEachChunk(y.length, bytesPerRow(matrix), (chunk) =>
      this.calibration.native.score(
        chunk.input(matrix),
        areLogits(matrix),
        chunk.input(y),
        chunk.out(scores),
      ),
    );
    return this.publish(scores);
  }

  #read(data: unknown): [Fields, Numbers] {
    const fields = readFields(data, "data", FIELDS);
    const matrix = readProbabilities(fields);
    checkBins(matrix, this.calibration.state.binEdges as Float64Array);
    return [fields, matrix];
  }
}
