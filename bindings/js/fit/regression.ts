import { owning } from "../base/handle.js";
import {
  type Fields,
  readChoice,
  readFields,
  readOptions,
  readShare,
  refuseOption,
} from "../base/inputs/fields.js";
import type { Vector } from "../base/inputs/types.js";
import type { Restorable, Saved } from "../base/saving.js";
import type { Calibrated } from "../calibration/calibrated.js";
import { readLevel } from "../calibration/level.js";
import type { PredictOptions } from "../calibration/types.js";
import { FOREST_OPTIONS, readTuning } from "../learners/tuning.js";
import { type BandOptions, readBandShape } from "../sets/band.js";
import type { Intervals } from "../sets/intervals.js";
import { Regions } from "../sets/regions.js";
import type { Features } from "../tables/cells.js";
import { TableConditions } from "../tables/conditions.js";
import { Examples, readTargets } from "../tables/examples.js";
import type { FitOptions, TableData } from "../tables/fit-options.js";
import { TABLE_FIELDS } from "../tables/fitted.js";
import {
  type AnySets,
  type Piece,
  sourcesOfRows,
  type Unite,
  uniteIntervals,
} from "../tables/gather.js";
import { fitBasis, smallGroups } from "../tables/named-basis.js";
import { planTable } from "../tables/plan.js";
import { type Recipe, Routed, routedFromVersion1 } from "../tables/routed.js";
import { bandEngine } from "./band-engine.js";
import { CalibratedModel, type Findings, savedFindings } from "./calibrated-model.js";
import { cvEngine } from "./cv-engine.js";
import { densityEngine } from "./density-engine.js";
import { type EngineKind, METHODS, type Method, type RegressionEngine } from "./engine.js";
import { jackknifeEngine } from "./jackknife-engine.js";

/** Numbers, which may be written as text. */
export type NumericTargets = Vector | readonly (number | string)[];

export type IntervalMethod =
  "split" | "scaled" | "cqr" | "cv+" | "cross-cqr" | "jackknife+" | "distributional";
/** These give sets in pieces. */
export type RegionMethod = "cti" | "r2c";
export type RegressionMethod = IntervalMethod | RegionMethod;

export interface RegressionOptions extends FitOptions, BandOptions {
  /** Default "auto": ridge, a forest, or one corrected by a second forest. */
  model?: "auto" | "forest" | "ridge" | "linear-quantile";
  /** Default "auto": the narrowest of "split", "scaled" and "cqr" on the training rows. */
  method?: "auto" | RegressionMethod;
  /** For "cv+" and "cross-cqr". Default 5. */
  folds?: number;
  /** For "jackknife+": ridge's penalty on numeric features as they are. By default it is tuned. */
  penalty?: number;
  /** For "cti". Default "density". */
  score?: "density" | "hpd";
  /** For "r2c": how many bins span the training targets. Default 100. */
  bins?: number;
}

const MODELS = ["auto", "forest", "ridge", "linear-quantile"] as const;
const SHARED_OPTIONS = ["alpha", "model", "method", "range", "degree", ...FOREST_OPTIONS];
const METHOD_OPTIONS = [
  "delta",
  "basis",
  "sides",
  "calibrationShare",
  "folds",
  "penalty",
  "score",
  "bins",
];

function engineFor(method: Method): EngineKind {
  if (method === "distributional" || method === "cti" || method === "r2c")
    return densityEngine(method);
  if (method === "cv+" || method === "cross-cqr") return cvEngine;
  return method === "jackknife+" ? jackknifeEngine : bandEngine;
}

const unite: Unite<AnySets> = (length, pieces, origin) =>
  pieces[0].results[0] instanceof Regions
    ? Regions.union(length, sourcesOfRows(length, pieces as Piece<Regions>[]), origin)
    : uniteIntervals(length, pieces as Piece<Intervals>[], origin);

/** A fitted and calibrated regression model. */
export class RegressionModel<Result = Intervals> extends CalibratedModel<
  RegressionEngine,
  Calibrated,
  AnySets
> {
  /** @internal */
  static readonly kind = "RegressionModel";
  /** What the fit chose, such as "forest" or "ridge + forest". */
  readonly model: string;
  readonly method: RegressionMethod;
  /** The held-out rows' scores and threshold, for a new row. Cross-conformal methods have none. */
  readonly calibration: Calibrated | undefined;

  /** @internal */
  constructor(found: Findings, routed: Routed<RegressionEngine, Calibrated>) {
    super(found, routed);
    const { engine, calibration } = routed.fresh;
    this.model = engine.model;
    this.method = engine.method;
    this.calibration = calibration;
  }

  /** Brings back a save of this class. Give `Regions` as the type for "cti" and "r2c". */
  declare static restore: (<Result extends Intervals | Regions = Intervals>(
    saved: string | Saved | object,
  ) => RegressionModel<Result>) &
    typeof Restorable.restore;

  /** @internal */
  static fromState(state: Fields, version: number): RegressionModel {
    const found = savedFindings(state);
    const routed = Routed.fromState<RegressionEngine, Calibrated>(
      version === 1 ? routedFromVersion1(state) : state,
      (saved) => engineFor(readChoice(saved.method, "method", METHODS)).fromState(saved),
    );
    return new RegressionModel(found, routed);
  }

  predict(data: TableData, options?: PredictOptions): Result {
    return this.predictSets(data, options, unite) as Result;
  }

  /** The model's point predictions. A skewed set need not be centered on them. */
  predictPoints(data: { features: Features }): Float64Array {
    return this.routed.map(this.readTable(data), 1, (engine, rows) => engine.centers(rows));
  }

  /** The scores of new rows whose outcome is known. */
  score(data: TableData & { y: NumericTargets }): Float64Array {
    const [table, fields] = this.readRows(data);
    const { engine, calibration } = this.routed.fresh;
    return engine.score(table, readTargets(fields.y, table).y, calibration);
  }
}

/** Splits a table, fits a model on one part and calibrates it on the other. */
export function fitRegression(
  data: TableData & { y: NumericTargets },
  options?: RegressionOptions & { method?: "auto" | IntervalMethod },
): RegressionModel;
export function fitRegression(
  data: TableData & { y: NumericTargets },
  options: RegressionOptions & { method: RegionMethod },
): RegressionModel<Regions>;
export function fitRegression(
  data: TableData & { y: NumericTargets },
  options?: RegressionOptions,
): RegressionModel<Intervals | Regions>;
export function fitRegression(
  data: unknown,
  options?: unknown,
): RegressionModel<Intervals | Regions> {
  const fields = readFields(data, "data", TABLE_FIELDS);
  const settings = readOptions(options, [...SHARED_OPTIONS, ...METHOD_OPTIONS]);
  const model = readChoice(settings.model, "model", MODELS);
  const method = readChoice(settings.method, "method", METHODS);
  const kind = engineFor(method);
  const stray = METHOD_OPTIONS.find(
    (name) => settings[name] !== undefined && !kind.options.includes(name),
  );
  if (stray) refuseOption(stray, `does not apply to method "${method}"`, settings[stray]);
  const tuning = readTuning(settings);
  const level = readLevel(settings);
  const { sides, range } = readBandShape(settings);
  const examples = Examples.read(fields, settings, (like) => readTargets(fields.y, like, range));
  const job = { options: settings, model, method };
  kind.check(job, fields, examples.table.length);
  const basis = fitBasis(fields, settings.basis, examples);
  const conditions = new TableConditions(fields, examples.table, basis, level);
  const plan = planTable(
    examples,
    level,
    {
      sides,
      share: readShare(settings.calibrationShare, "calibrationShare", 0),
      holdsOut: kind.holdsOut,
      seed: tuning.seed,
    },
    conditions.groupSizes(),
  );
  const recipe: Recipe<RegressionEngine, Calibrated> = {
    train: (sample, report, like) =>
      kind.train(job, sample, { ...tuning, report, branches: plan.branches.length }, like),
    calibrate: (engine, sample) =>
      engine.calibrate(
        sample,
        { ...conditions.of(sample.rows), clusters: sample.clusters },
        settings,
      ),
  };
  return owning((own) => {
    const routed = own(Routed.fit(examples, plan, recipe, tuning.report));
    const { schema, table } = examples;
    const warnings = [
      ...schema.textWarnings(table.length),
      ...smallGroups(basis, conditions, routed, level.alpha),
    ];
    tuning.report(1);
    return new RegressionModel({ schema, warnings, basis }, routed);
  });
}
