import { refuse, type Warning } from "../base/error.js";
import type { Fields } from "../base/inputs/fields.js";
import { type SavedKind, VERSION } from "../base/saving.js";
import type { Calibrated } from "../calibration/calibrated.js";
import { readAlpha } from "../calibration/level.js";
import { Basis } from "../tables/basis.js";
import { TableConditions } from "../tables/conditions.js";
import { readTimes } from "../tables/examples.js";
import { Fitted, openInner, savedWarnings } from "../tables/fitted.js";
import type { AnySets, Unite } from "../tables/gather.js";
import type { Routed } from "../tables/routed.js";
import { Schema } from "../tables/schema.js";
import type { Engine, OwnCalibration } from "./engine.js";

/** @internal What a fit learnt of its table, beside the models. */
export interface Findings {
  readonly schema: Schema;
  readonly warnings: Warning[];
  readonly basis: Basis | undefined;
}

/** @internal */
export function savedFindings({ schema, warnings, basis }: Fields): Findings {
  return {
    schema: Schema.fromState(schema),
    warnings: savedWarnings(warnings),
    basis: basis === undefined ? undefined : openInner(basis, Basis),
  };
}

/** What the results of `fitRegression` and `fitClassification` share. */
export abstract class CalibratedModel<
  Runs extends Engine<Own, Result>,
  Own extends Calibrated,
  Result extends AnySets,
> extends Fitted {
  /** @internal */
  protected readonly routed: Routed<Runs, Own>;
  /** The groups that the `basis` option made of the columns that it named. */
  readonly basis: Basis | undefined;
  abstract readonly method: string;
  readonly #found: Warning[];

  /** @internal */
  protected constructor({ schema, warnings, basis }: Findings, routed: Routed<Runs, Own>) {
    super(schema, [routed]);
    this.routed = routed;
    this.basis = basis;
    this.#found = warnings;
  }

  get alpha(): number {
    return this.#fresh.alpha;
  }

  /** The scores of the rows that calibrated. They are a drift alarm's `reference` for `score`. */
  get scores(): Float64Array {
    return this.#fresh.scores;
  }

  override get warnings(): Warning[] {
    return [...super.warnings, ...this.#found, ...this.#fresh.warnings];
  }

  /** Whether it came from `compact()`, and so holds no scores. */
  get isCompact(): boolean {
    return this.routed.fresh.calibration?.isCompact ?? false;
  }

  /**
   * A copy that keeps the model, and of the held-out rows only the thresholds at this alpha. It
   * predicts alike, bit for bit, and refuses another alpha and `scores`. Dispose of each on its own.
   * With weights, a basis or a cross-conformal method there is no fixed threshold, so this throws.
   */
  compact(): this {
    if (!this.routed.fresh.calibration)
      refuse("method", "must hold rows out for compact(), as the default does", this.method);
    const state = { ...this.state((one) => one.compact()), schema: this.schema.state() };
    return (this.constructor as unknown as SavedKind<this>).fromState(state, VERSION);
  }

  /** @internal */
  protected predictSets(data: unknown, options: unknown, unite: Unite<Result>): Result {
    const [table, fields] = this.readRows(data);
    const alpha = readAlpha(options, this.alpha);
    const conditions = new TableConditions(fields, table, this.basis);
    const times = readTimes(fields.time, table);
    return this.routed.sets(
      table,
      { alpha, conditions, times },
      ({ engine, calibrations, rows }, ofBatch) =>
        engine.predict(ofBatch, calibrations, conditions.of(rows), alpha),
      unite,
    );
  }

  /** @internal */
  protected state(kept?: (calibration: Own) => Own): object {
    return { ...this.routed.state(kept), warnings: this.#found, basis: JSON.stringify(this.basis) };
  }

  get #fresh(): Own | OwnCalibration {
    const { engine, calibration } = this.routed.fresh;
    return calibration ?? (engine.ownGauge as OwnCalibration);
  }
}
