import { call, forEachChunk, NONE } from "../base/frame.js";
import { isList, Numbers, readVector } from "../base/inputs/arrays.js";
import { type Fields, readFields, readOptions, readRange } from "../base/inputs/fields.js";
import { readEvenOrRagged, readRagged, splitRows } from "../base/inputs/ragged.js";
import type { Matrix, Range, Vector } from "../base/inputs/types.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import { pValuesOf } from "../calibration/p-values.js";
import { Query } from "../calibration/query.js";
import type { Conditions, LevelOptions, PredictOptions } from "../calibration/types.js";
import core from "../generated/sets/score_conformal.js";
import type { ScoreConformal as Native } from "../generated/types.js";
import { SEARCH_FIELDS } from "./callbacks.js";
import { LabelSets } from "./label-sets.js";
import { type LineCallback, type LineSearch, searchLine } from "./line-search.js";
import { Members } from "./members.js";
import { type PlaneCallback, type PlaneSearch, searchPlane } from "./plane-search.js";
import type { Polygons } from "./polygons.js";
import type { Regions } from "./regions.js";

export interface ScoreData<Scores> extends Conditions {
  /** Higher is worse. Infinite scores are allowed. */
  scores: Scores;
}

const FIELDS = ["scores", ...CONDITIONS];

function isOneScoreARow(scores: unknown): boolean {
  if (isList(scores)) return !isList(scores[0]);
  const dims = (scores as { dims?: unknown } | null | undefined)?.dims;
  return !isList(dims) || dims.length === 1;
}

/** Conformal prediction with your own score, over any candidates: sequences, graphs, code. */
export class ScoreConformal extends Calibrated {
  /** @internal */
  static readonly kind = "ScoreConformal";

  /** @internal */
  declare protected readonly calibration: Calibration<Native>;

  private constructor(calibration: Calibration<Native>) {
    super(calibration);
  }

  /** Calibrates on the score of each example's true outcome. */
  static calibrate(data: ScoreData<Vector>, options?: LevelOptions): ScoreConformal {
    const fields = readFields(data, "data", FIELDS);
    const level = readLevel(readOptions(options, LEVEL_OPTIONS));
    const scores = readVector(fields.scores, "scores");
    const kind = core().ScoreConformal;
    return new ScoreConformal(Calibration.ofScores(kind, kind.blank(), fields, level, scores));
  }

  /** @internal */
  static fromState(state: Fields, version: number): ScoreConformal {
    return new ScoreConformal(Calibration.restore(core().ScoreConformal, state, version));
  }

  /** From each row's list of candidate scores, the indices to keep, lowest score first. */
  predict(data: ScoreData<Matrix>, options?: PredictOptions): LabelSets<number> {
    const fields = readFields(data, "data", FIELDS);
    const rows = readEvenOrRagged(fields.scores, "scores");
    const query = new Query(this.calibration, fields, rows, options);
    if (rows instanceof Numbers) {
      const { length, columns } = rows;
      const members = new Members(length * columns);
      forEachChunk(length, rows.bytesPerRow, (chunk) =>
        members.write(
          chunk,
          chunk.start * columns,
          chunk.count * columns,
          Float64Array,
          (bits, keys) =>
            query.method.predict(chunk.input(rows), NONE, columns, query.load(chunk), bits, keys),
        ),
      );
      return new LabelSets(length, members, columns, query);
    }
    const { values, starts, length } = rows;
    const members = new Members(values.length);
    call((f) =>
      members.write(f, 0, values.length, Float64Array, (bits, keys) =>
        query.method.predict(f.all(values), f.all(starts), 0, query.load(f), bits, keys),
      ),
    );
    return new LabelSets(length, members, starts, query);
  }

  /** For a score over the real line: every outcome whose score is within the threshold. */
  predictRegions(
    data: LineSearch & { score: LineCallback; range?: Range },
    options?: PredictOptions,
  ): Regions {
    const fields = readFields(data, "data", ["score", "range", ...SEARCH_FIELDS]);
    return searchLine(this.calibration, fields, "score", readRange(fields.range), options);
  }

  /** The same for a score over the plane. */
  predictPolygons(
    data: PlaneSearch & { score: PlaneCallback },
    options?: PredictOptions,
  ): Polygons {
    const fields = readFields(data, "data", ["score", ...SEARCH_FIELDS]);
    return searchPlane(this.calibration, fields, "score", options);
  }

  /** The p-value of each score, in the shape that the scores have. */
  pValues(data: ScoreData<Exclude<Vector, Matrix>>): Float64Array;
  pValues(data: ScoreData<Matrix>): Float64Array[];
  pValues(data: ScoreData<Vector | Matrix>): Float64Array | Float64Array[] {
    const fields = readFields(data, "data", FIELDS);
    if (isOneScoreARow(fields.scores)) {
      return pValuesOf(this.calibration, fields, readVector(fields.scores, "scores"));
    }
    const rows = readRagged(fields.scores, "scores");
    const { values, starts } = rows;
    const query = new Query(this.calibration, fields, rows);
    const out = new Float64Array(values.length);
    call((f) =>
      this.calibration.native.pValues(f.all(values), f.all(starts), query.load(f), f.out(out)),
    );
    return splitRows(out, starts);
  }
}
