import type { Warning } from "../base/error.js";
import type { Calibrated } from "../calibration/calibrated.js";
import { readAlpha } from "../regression/cross-conformal.js";
import { readTimes } from "../tables/examples.js";
import { Fitted } from "../tables/fitted.js";
import { type AnySets, gather } from "../tables/gather.js";
import type { Routed } from "../tables/routed.js";
import { RowConditions } from "../tables/row-conditions.js";
import type { Schema } from "../tables/schema.js";
import type { Engine, OwnCalibration } from "./engine.js";

/** What the results of `fitRegression` and `fitClassification` share. */
export abstract class CalibratedModel<
  Runs extends Engine<Own>,
  Own extends Calibrated,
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
  protected predictSets(data: unknown, options: unknown): AnySets {
    const [table, fields] = this.readRows(data);
    const alpha = readAlpha(options, this.alpha);
    const conditions = new RowConditions(fields, table);
    const times = readTimes(fields.time, table);
    const [batches, warnings] = this.routed.batches(table, { alpha, conditions, times });
    const pieces = batches.map(({ engine, calibrations, rows }) => {
      const own = batches.length === 1 ? table : table.select(rows);
      return { rows, results: engine.predict(own, calibrations, conditions.of(rows), alpha) };
    });
    return gather(table.length, pieces, [...warnings, ...table.warnings]);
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
