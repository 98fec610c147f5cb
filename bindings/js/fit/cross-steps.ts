// What CV+ and jackknife+ share as engines: they bring their own calibration.
import { refuse } from "../base/error.js";
import { Handle, owning } from "../base/handle.js";
import type { NativeKind } from "../base/held.js";
import type { Fields } from "../base/inputs/fields.js";
import { VERSION } from "../base/saving.js";
import { readState, writeState } from "../base/state.js";
import type { CrossModel as Native } from "../generated/types.js";
import type { RawTable } from "../learners/raw-table.js";
import { tooFewRows } from "../regression/too-few-rows.js";
import { type Bounds, Intervals, newBounds } from "../sets/intervals.js";
import { bandSteps } from "./band-engine.js";
import type { RegressionEngine } from "./engine.js";

export function refuseConditions({ groups, weights, basis }: Fields): void {
  for (const [field, value] of Object.entries({ groups, weights, basis })) {
    if (value !== undefined)
      refuse(field, 'cannot be used with method "cv+", "cross-cqr" or "jackknife+"', value);
  }
}

/** Opens a CrossModel's state, which is the same in every format version. */
export function openCrossModel<Model extends Native>(
  kind: NativeKind<Model>,
  state: Fields,
): Model {
  const native = kind.blank();
  readState(native, state, VERSION);
  return native;
}

class CrossModel extends Handle<Native> {
  static adopt(native: Native): CrossModel {
    return new CrossModel(native);
  }

  centers(table: RawTable): Float64Array {
    const { native } = this;
    return table.map(1, (_, raw, out) => native.centers(raw, out));
  }

  score(table: RawTable, y: Float64Array): Float64Array {
    const { native } = this;
    return table.map(1, (chunk, raw, out) => native.score(raw, chunk.rows(y), out));
  }

  bounds(table: RawTable, alpha: number): Bounds {
    const { native } = this;
    const bounds = newBounds(table.length);
    const { lower, upper, empty } = bounds;
    table.forEachChunk((chunk, raw) =>
      native.predict(raw, alpha, chunk.out(lower), chunk.out(upper), chunk.out(empty)),
    );
    return bounds;
  }
}

interface CrossKind extends Pick<RegressionEngine, "model" | "method"> {
  /** Whether the calibration points are clusters. */
  readonly clustered: boolean;
  /** The fields of a save that differ from the C++ object's state. */
  saved?(state: Fields): Fields;
}

/** Takes over the C++ model. */
export function crossEngine(
  native: Native,
  { model, method, clustered, saved }: CrossKind,
): RegressionEngine {
  const learner = CrossModel.adopt(native);
  const [alpha, points, residuals] = owning((own) => {
    own(learner);
    return [native.alpha(), native.points(), native.residuals()] as const;
  });
  const warningsAt = (level: number) => tooFewRows(level, points, clustered);
  // Backtests calibrate the distance from the centers, as split conformal does.
  const steps = bandSteps((table) => {
    const centers = learner.centers(table);
    return { centers, lower: centers, upper: centers, scales: centers.map(() => 1) };
  });
  return {
    ...steps,
    predict(table, [, ...later], conditions, level) {
      refuseConditions({ ...conditions });
      const origin = { alpha: level, warnings: () => warningsAt(level) };
      return [
        new Intervals(learner.bounds(table, level), origin),
        ...(later.length > 0 ? steps.predict(table, later, {}, level) : []),
      ];
    },
    score: (table, y) => learner.score(table, y),
    centers: (table) => learner.centers(table),
    ownGauge: {
      alpha,
      get warnings() {
        return warningsAt(alpha);
      },
      get scores() {
        return residuals.slice();
      },
      lacksRows: (level) => warningsAt(level).length > 0,
    },
    model,
    method,
    state() {
      const [state] = writeState(learner.native);
      return { ...state, ...saved?.(state), model, method };
    },
    dispose: () => learner.dispose(),
  };
}
