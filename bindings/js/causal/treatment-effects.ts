// Counterfactuals and individual effects from a table: see cpp/causal/treatment_effects.h.

import { refuse, type Warning } from "../base/error.js";
import { owning } from "../base/handle.js";
import {
  checkSameUse,
  type Fields,
  readChoice,
  readFields,
  readOptions,
  readRange,
  readShare,
} from "../base/inputs/fields.js";
import type { Range } from "../base/inputs/types.js";
import { pickRows } from "../base/pick.js";
import { clustersOfRows } from "../calibration/clusters.js";
import { readAlpha, readLevel } from "../calibration/level.js";
import type { PredictOptions } from "../calibration/types.js";
import core from "../generated/causal/treatment_effects.js";
import { Classifier } from "../learners/classifier.js";
import { part } from "../learners/progress.js";
import { type Bands, Regressor } from "../learners/regressor.js";
import { FOREST_OPTIONS, readTuning } from "../learners/tuning.js";
import type { Intervals } from "../sets/intervals.js";
import { Examples, readTargets, readTimes } from "../tables/examples.js";
import type { FitOptions } from "../tables/fit-options.js";
import { Fitted } from "../tables/fitted.js";
import { distinct, uniteIntervals } from "../tables/gather.js";
import { planTable } from "../tables/plan.js";
import { type Recipe, Routed, routedFromVersion1 } from "../tables/routed.js";
import { Schema } from "../tables/schema.js";
import { type Arm, type ArmCalibration, type ArmCalibrations, ArmEngine } from "./arms.js";
import { intervalsOf, loadBounds, writeEffects } from "./effect-intervals.js";
import { fitPropensity, fittedPropensities } from "./propensity.js";
import {
  type ObservedUnits,
  type ReadUnits,
  readPropensities,
  readTreated,
  type Units,
  unitsInArm,
} from "./units.js";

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

const FIELDS = ["features", "treated", "y", "propensities", "clusters", "time"];
const OPTIONS = ["alpha", "model", "range", "calibrationShare", "degree", ...FOREST_OPTIONS];
const MODELS = ["auto", "forest", "ridge", "linear-quantile"] as const;
/** Whether each arm is the treated one. */
const ARMS = [false, true];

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
    const share = readShare(
      settings.calibrationShare,
      "calibrationShare",
      core().armCalibrationShare(),
    );
    const step = (index: number) => part(tuning.report, index / 3, (index + 1) / 3);

    return owning((own) => {
      const plans = ["control", "treated"].map((name, arm) => {
        const members = unitsInArm(treated, ARMS[arm]);
        if (members.length < 2)
          refuse("treated", `must mark at least 2 rows as ${name}`, members.length);
        const ofArm = examples.subset(members, clustersOfRows(examples.clusters, members));
        const plan = planTable(ofArm, level, { share, seed: tuning.seed });
        if (plan.router) own(plan.router);
        return { members, ofArm, plan };
      });
      const propensity = given
        ? undefined
        : own(
            fitPropensity(
              examples,
              treated,
              plans.map(({ plan }) => plan),
              {
                ...tuning,
                report: step(0),
              },
            ),
          );
      const arms = plans.map(({ members, ofArm, plan }, arm) => {
        const recipe: Recipe<ArmEngine, ArmCalibrations> = {
          train: (sample, report, like) =>
            new ArmEngine(
              ARMS[arm],
              Regressor.fit(
                sample,
                model,
                "quantile-band",
                level.alpha,
                { ...tuning, report, branches: plan.branches.length },
                like?.learner,
              ),
            ),
          calibrate(engine, sample) {
            const propensities = propensity
              ? fittedPropensities(propensity, sample.table)
              : pickRows(
                  given as Float64Array,
                  sample.rows.map((at) => members[at]),
                );
            return engine.calibrate(sample, propensities, level.alpha, range);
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
      const arms = ARMS.map((treatedArm, arm): Arm => {
        const saved = (state.arms as Fields[])[arm];
        const routed =
          version === 1
            ? routedFromVersion1(saved, `[${saved.forEveryone},${saved.forOtherArm}]`)
            : saved;
        return own(
          Routed.fromState<ArmEngine, ArmCalibrations>(routed, (engine) =>
            ArmEngine.fromState(treatedArm, engine),
          ),
        );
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
    const known = new Map<ArmEngine, Bands>();
    const outcomes = (level: number) =>
      this.#arms.map((arm) => intervalsOf(arm, "everyone", units, level, known));
    const [control, treated] = outcomes(alpha);
    const method = core().TreatmentEffects;
    const [ifControl, ifTreated] = outcomes(method.alphaOfEachArm(alpha));
    const warnings = () => distinct([...ifTreated.warnings, ...ifControl.warnings]);
    const effect = writeEffects(treated.length, { alpha, warnings }, (chunk, out) =>
      method.effects(...loadBounds(chunk, ifTreated), ...loadBounds(chunk, ifControl), ...out),
    );
    return { treated, control, effect };
  }

  /** The other outcome, and the effect, for units that were observed but are not in the fit. */
  counterfactuals(data: ObservedUnits, options?: PredictOptions): Counterfactuals {
    const { table, propensities, times, fields } = this.#read(data);
    const alpha = readAlpha(options, this.alpha);
    const treated = readTreated(fields.treated, table);
    const { y } = readTargets(fields.y, table);
    const pieces = this.#arms.map((arm, index) => {
      const rows = unitsInArm(treated, !ARMS[index]);
      const others = {
        table: table.select(rows),
        propensities: pickRows(propensities, rows),
        times: times && pickRows(times, rows),
      };
      return { rows, results: [intervalsOf(arm, "other-arm", others, alpha)] };
    });
    const found = [...table.warnings, ...pieces.flatMap(({ results }) => results[0].warnings)];
    const origin = { alpha, warnings: () => distinct(found) };
    const counterfactual = uniteIntervals(table.length, pieces, origin);
    const effect = writeEffects(table.length, origin, (chunk, out) =>
      core().TreatmentEffects.observedEffects(
        chunk.rows(treated),
        chunk.rows(y),
        ...loadBounds(chunk, counterfactual),
        ...out,
      ),
    );
    return { counterfactual, effect };
  }

  get #forEveryone(): ArmCalibration[] {
    return this.#arms.map((arm) => (arm.fresh.calibration as ArmCalibrations).of.everyone);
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

  /** @internal */
  protected state(): object {
    return { arms: this.#arms.map((arm) => arm.state()), propensity: this.#propensity?.state() };
  }
}
