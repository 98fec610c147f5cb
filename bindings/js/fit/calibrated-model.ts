import type { Warning } from "../base/error.js";
import type { Calibrated } from "../calibration/calibrated.js";
import { readAlpha } from "../calibration/level.js";
import { TableConditions } from "../tables/conditions.js";
import { readTimes } from "../tables/examples.js";
import { Fitted } from "../tables/fitted.js";
import type { AnySets, Unite } from "../tables/gather.js";
import type { Routed } from "../tables/routed.js";
import type { Schema } from "../tables/schema.js";
import type { Engine, OwnCalibration } from "./engine.js";

/** What the results of `fitRegression` and `fitClassification` share. */
export abstract class CalibratedModel<
  Runs extends Engine<Own, Result>,
  Own extends Calibrated,
  Result extends AnySets,
> extends Fitted {
  /** @internal */
  protected readonly routed: Routed<Runs, Own>;
  readonly #found: Warning[];

  /** @internal */
  protected constructor(schema: Schema, routed: Routed<Runs, Own>, found: Warning[]) {
    super(schema, [routed]);
    this.routed = routed;
    this.#found = found;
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

  /** @internal */
  protected predictSets(data: unknown, options: unknown, unite: Unite<Result>): Result {
    const [table, fields] = this.readRows(data);
    const alpha = readAlpha(options, this.alpha);
    const conditions = new TableConditions(fields, table);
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
  protected state(): object {
    return { ...this.routed.state(), warnings: this.#found };
  }

  get #fresh(): Own | OwnCalibration {
    const { engine, calibration } = this.routed.fresh;
    return calibration ?? (engine.ownGauge as OwnCalibration);
  }
}
