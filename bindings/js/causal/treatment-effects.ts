// Counterfactuals and individual effects by weighted calibration in each arm (Lei and Candès 2021).

import { place, refuse, type Warning } from "../base/error.js";
import { call, type Frame, forEachChunk } from "../base/frame.js";
import { checkLength, readList, readVector, type Sized } from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
  readChoice,
  readFields,
  readOptions,
  readRange,
  readShare,
} from "../base/inputs/fields.js";
import type { Range, Vector } from "../base/inputs/types.js";
import { shuffledRows } from "../base/shuffle.js";
import { clustersOfRows } from "../calibration/clusters.js";
import { readLevel } from "../calibration/level.js";
import type { PredictOptions } from "../calibration/types.js";
import {
  Classifier,
  FOREST_OPTIONS,
  Regressor,
  readTuning,
  type Tuning,
} from "../learners/learners.js";
import { part } from "../learners/progress.js";
import { pick, type RawTable } from "../learners/raw-table.js";
import { owning } from "../legacy/handle.js";
import { readAlpha } from "../regression/cross-conformal.js";
import { type Bounds, Intervals, newBounds } from "../sets/intervals.js";
import { tablesCore } from "../tables/core.js";
import { Examples, readTargets, readTimes } from "../tables/examples.js";
import type { FitOptions, TableData } from "../tables/fit-options.js";
import { Fitted } from "../tables/fitted.js";
import { distinct, gather } from "../tables/gather.js";
import { findStructure } from "../tables/inspect.js";
import { planTable } from "../tables/plan.js";
import { type Recipe, Routed, routedFromVersion1 } from "../tables/routed.js";
import { RowConditions } from "../tables/row-conditions.js";
import { Schema } from "../tables/schema.js";
import { type Arm, type ArmCalibration, ArmEngine, armWeights } from "./arms.js";

export interface Units extends Omit<TableData, "groups" | "weights"> {
  /** Each row's chance of being treated. Give it in every call, or in none to have it fitted. */
  propensities?: Vector;
}

export interface ObservedUnits extends Units {
  treated: readonly boolean[] | Vector;
  y: Vector;
}

export interface TreatmentOptions extends Omit<FitOptions, "delta"> {
  /** The model of each arm's outcome. Default "auto". */
  model?: "auto" | "forest" | "ridge" | "linear-quantile";
  /** The values that y can take. */
  range?: Range;
}

/** For new units. Each of the three holds its own truth with probability 1 - alpha. */
export interface PotentialOutcomes {
  treated: Intervals;
  control: Intervals;
  /** Treated minus control. */
  effect: Intervals;
}

/** For units with one known outcome. The promise holds among the treated, and among the controls. */
export interface Counterfactuals {
  /** The outcome under the treatment that the unit did not get. */
  counterfactual: Intervals;
  effect: Intervals;
}

interface ReadUnits {
  readonly table: RawTable;
  readonly propensities: Float64Array;
  readonly times: Float64Array | undefined;
}

const FIELDS = ["features", "treated", "y", "propensities", "clusters", "time"];
const OPTIONS = ["alpha", "model", "range", "calibrationShare", "degree", ...FOREST_OPTIONS];
const MODELS = ["auto", "forest", "ridge", "linear-quantile"] as const;
/** A fitted propensity nearer to 0 or 1 than this is mostly noise, and would give a vast weight. */
const TRIM = 0.01;

function readTreated(value: unknown, like: Sized): Float64Array {
  const list = readList(value, "treated", "an array of booleans, or of 0 and 1");
  checkLength("treated", list.length, like);
  return new Float64Array(list.length).map((_, row) => {
    const flag = list[row];
    return typeof flag === "boolean" || flag === 0 || flag === 1
      ? Number(flag)
      : refuse(place("treated", row), "must be true, false, 1 or 0", flag);
  });
}

function rowsWhere(length: number, chosen: (row: number) => boolean): Int32Array {
  return new Int32Array(length).map((_, row) => row).filter(chosen);
}

function readPropensities(value: unknown, like: Sized): Float64Array {
  const propensities = readVector(value, "propensities", like).toFloat64();
  // Checks every row now, so that an error names the user's own row.
  armWeights(propensities, 1, false);
  return propensities;
}

function fittedPropensities(learner: Classifier, table: RawTable): Float64Array {
  const chances = learner.chances(table);
  call((frame) =>
    tablesCore().trimProbabilities(frame.copyBack(frame.all(chances), chances), TRIM),
  );
  return chances;
}

function subtract(treated: Bounds, control: Bounds): Bounds {
  const effect = newBounds(treated.lower.length);
  const blocks = (chunk: Frame, { lower, upper, empty }: Bounds) =>
    [chunk.rows(lower), chunk.rows(upper), chunk.rows(empty)] as const;
  forEachChunk(effect.lower.length, 52, (chunk) => {
    tablesCore().effectIntervals(
      ...blocks(chunk, treated),
      ...blocks(chunk, control),
      chunk.out(effect.lower),
      chunk.out(effect.upper),
      chunk.out(effect.empty),
    );
  });
  return effect;
}

/**
 * `sharesRows` is set when some rows both train this model and calibrate an arm. Large leaves then
 * keep the forest from recalling them.
 */
function fitPropensity(
  examples: Examples,
  treated: Float64Array,
  rows: Set<number>,
  sharesRows: boolean,
  tuning: Tuning,
): Classifier {
  const order = shuffledRows(treated.length, tuning.seed + 1).filter((row) => rows.has(row));
  const { units, names } = findStructure(examples);
  const sample = examples.sample(order, clustersOfRows(units, order), names);
  const leafSize = tuning.leafSize || (sharesRows ? Math.ceil(Math.sqrt(order.length)) : 0);
  return Classifier.fit({ ...sample, y: pick(treated, order) }, 2, "auto", { ...tuning, leafSize });
}

/** Intervals for what a treatment does to each unit. The features must hold every confounder. */
export class TreatmentEffects extends Fitted {
  /** @internal */
  static readonly kind = "TreatmentEffects";
  /** Control, then treated. */
  readonly #arms: Arm[];
  readonly #propensity: Classifier | undefined;

  private constructor(schema: Schema, arms: Arm[], propensity: Classifier | undefined) {
    super(schema, [...arms, ...(propensity ? [propensity] : [])]);
    this.#arms = arms;
    this.#propensity = propensity;
  }

  static fit(data: ObservedUnits, options?: TreatmentOptions): TreatmentEffects {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, OPTIONS);
    const level = readLevel(settings);
    const model = readChoice(settings.model, "model", MODELS);
    const tuning = readTuning(settings);
    const range = readRange(settings.range);
    const examples = Examples.read(fields, settings, (like) => readTargets(fields.y, like, range));
    const { table } = examples;
    const treated = readTreated(fields.treated, table);
    const given =
      fields.propensities === undefined ? undefined : readPropensities(fields.propensities, table);
    // Weights thin out the calibration, and an effect needs each arm at alpha / 2.
    const share = readShare(settings.calibrationShare, "calibrationShare", 0.4);
    const step = (index: number) => part(tuning.report, index / 3, (index + 1) / 3);

    return owning((own) => {
      const plans = ["control", "treated"].map((name, arm) => {
        const members = rowsWhere(table.length, (row) => treated[row] === arm);
        if (members.length < 2)
          refuse("treated", `must mark at least 2 rows as ${name}`, members.length);
        const ofArm = examples.subset(members);
        const plan = planTable(ofArm, { level, share, holdsOut: true, seed: tuning.seed });
        if (plan.router) own(plan.router);
        return { members, ofArm, plan };
      });
      const training = plans.flatMap(({ members, plan }) =>
        Array.from(plan.branches[0].training.rows, (at) => members[at]),
      );
      const sharesRows = plans.some(({ plan }) => plan.router);
      const propensity = given
        ? undefined
        : own(
            fitPropensity(examples, treated, new Set(training), sharesRows, {
              ...tuning,
              report: step(0),
            }),
          );
      const arms = plans.map(({ members, ofArm, plan }, arm) => {
        const recipe: Recipe<ArmEngine, ArmCalibration> = {
          train: (sample, report, like) =>
            new ArmEngine(
              Regressor.fit(
                sample,
                model,
                "quantile-band",
                level.alpha,
                { ...tuning, report },
                like?.learner,
              ),
            ),
          calibrate(engine, sample) {
            const propensities = propensity
              ? fittedPropensities(propensity, sample.table)
              : pick(
                  given as Float64Array,
                  sample.rows.map((at) => members[at]),
                );
            return engine.calibrate(sample, propensities, arm, settings);
          },
        };
        return own(Routed.fit(ofArm, plan, recipe, step(arm + 1)));
      });
      tuning.report(1);
      return new TreatmentEffects(examples.schema, arms, propensity);
    });
  }

  /** @internal */
  static fromState(state: Fields, version: number): TreatmentEffects {
    return owning((own) => {
      const arms = [0, 1].map((arm): Arm => {
        const saved = (state.arms as Fields[])[arm];
        const routed =
          version === 1
            ? routedFromVersion1(saved, `[${saved.forEveryone},${saved.forOtherArm}]`)
            : saved;
        return own(Routed.fromState<ArmEngine, ArmCalibration>(routed, ArmEngine.fromState));
      });
      const propensity =
        state.propensity === undefined ? undefined : own(Classifier.fromState(state.propensity));
      return new TreatmentEffects(Schema.fromState(state.schema), arms, propensity);
    });
  }

  get alpha(): number {
    return this.#forEveryone[0].alpha;
  }

  override get warnings(): Warning[] {
    const message =
      "The propensities are estimated, so coverage is approximate. Pass propensities if you know them.";
    const estimated = this.#propensity ? [{ code: "estimated-weights", message }] : [];
    return [...super.warnings, ...estimated, ...this.#forEveryone.flatMap((arm) => arm.warnings)];
  }

  /** Both outcomes, and their difference, for units that have had neither. */
  predict(data: Units, options?: PredictOptions): PotentialOutcomes {
    const units = this.#read(data);
    const alpha = readAlpha(options, this.alpha);
    const [control, treated] = [0, 1].map((arm) => this.#intervals(arm, false, units, alpha));
    const [ifControl, ifTreated] = [0, 1].map((arm) =>
      this.#intervals(arm, false, units, alpha / 2),
    );
    const warnings = () => distinct([...ifTreated.warnings, ...ifControl.warnings]);
    return {
      treated,
      control,
      effect: new Intervals(subtract(ifTreated, ifControl), { alpha, warnings }),
    };
  }

  /** The other outcome, and the effect, for units that were observed but are not in the fit. */
  counterfactuals(data: ObservedUnits, options?: PredictOptions): Counterfactuals {
    const { table, propensities, times, fields } = this.#read(data);
    const alpha = readAlpha(options, this.alpha);
    const treated = readTreated(fields.treated, table);
    const { y } = readTargets(fields.y, table);
    const counterfactual = newBounds(table.length);
    const found = [...table.warnings];
    const [ifControl, ifTreated] = [0, 1].map((arm) => {
      const rows = rowsWhere(table.length, (row) => treated[row] !== arm);
      const others = {
        table: table.select(rows),
        propensities: pick(propensities, rows),
        times: times && pick(times, rows),
      };
      const intervals = this.#intervals(arm, true, others, alpha);
      found.push(...intervals.warnings);
      const outcomes = { lower: y.slice(), upper: y.slice(), empty: new Uint8Array(y.length) };
      for (const side of ["lower", "upper", "empty"] as const) {
        rows.forEach((row, at) => {
          outcomes[side][row] = counterfactual[side][row] = intervals[side][at];
        });
      }
      return outcomes;
    });
    const origin = { alpha, warnings: () => distinct(found) };
    return {
      counterfactual: new Intervals(counterfactual, origin),
      effect: new Intervals(subtract(ifTreated, ifControl), origin),
    };
  }

  get #forEveryone(): ArmCalibration["forEveryone"][] {
    return this.#arms.map((arm) => (arm.fresh.calibration as ArmCalibration).forEveryone);
  }

  #read(data: unknown): ReadUnits & { fields: Fields } {
    const [table, fields] = this.readRows(data, FIELDS);
    const propensity = this.#propensity;
    checkSameUse("propensities", fields.propensities, !propensity);
    const propensities = propensity
      ? fittedPropensities(propensity, table)
      : readPropensities(fields.propensities, table);
    return { table, propensities, times: readTimes(fields.time, table), fields };
  }

  #intervals(
    arm: number,
    forOtherArm: boolean,
    { table, propensities, times }: ReadUnits,
    alpha: number,
  ): Intervals {
    const conditions = new RowConditions(
      { weights: armWeights(propensities, arm, forOtherArm) },
      table,
    );
    const [batches, warnings] = this.#arms[arm].batches(table, { alpha, conditions, times });
    const pieces = batches.map(({ engine, calibrations, rows }) => {
      const bands = engine.learner.bands(table.select(rows));
      const results = (calibrations as ArmCalibration[]).map((both) =>
        (forOtherArm ? both.forOtherArm : both.forEveryone).predict(bands, conditions.of(rows), {
          alpha,
        }),
      );
      return { rows, results };
    });
    return gather(table.length, pieces, [...warnings, ...table.warnings]);
  }

  /** @internal */
  protected state(): object {
    return { arms: this.#arms.map((arm) => arm.state()), propensity: this.#propensity?.state() };
  }
}
