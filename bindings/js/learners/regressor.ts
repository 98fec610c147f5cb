import { call } from "../base/frame.js";
import { withObject } from "../base/handle.js";
import { namesOf } from "../base/inputs/fields.js";
import core from "../generated/learners/regressor.js";
import type { Registered, RegressionLearner, TableRegressor } from "../generated/types.js";
import { Learner } from "./learner.js";
import { listening, type Report } from "./progress.js";
import { columnsOf, loadSample, type RawTable, type Rows, type Sample } from "./raw-table.js";
import type { Tuning } from "./tuning.js";

export type CenterName = keyof Registered["CenterModel"];
export type RegressorName = CenterName | "linear-quantile";
export type Use = keyof Registered["RegressorUse"];

export interface Bands {
  readonly centers: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly scales: Float64Array;
}

/** How a fit makes its centers. */
export interface CenterChoice {
  /** Of ridge, or 0 when the center starts from a forest. */
  readonly degree: number;
  readonly corrected: boolean;
}

export class Regressor extends Learner<TableRegressor> {
  /** With `like`, the fit takes over that model's kind of center, unit and band. */
  static fit(
    sample: Sample,
    model: RegressorName,
    use: Use,
    alpha: number,
    tuning: Tuning,
    like?: Regressor,
  ): Regressor {
    const { RegressionLearner: learners, CenterModel, RegressorUse } = core();
    const learner =
      model === "linear-quantile"
        ? learners.quantileLines(alpha, tuning.degree)
        : learners.stack(CenterModel[model], RegressorUse[use], alpha, tuning);
    return Regressor.fitWith(learner, sample, tuning.report, like);
  }

  /** Takes over the learner. */
  static fitWith(
    learner: RegressionLearner,
    sample: Sample,
    report: Report,
    like?: Regressor,
  ): Regressor {
    return withObject(learner, () => {
      if (like) learner.imitate(like.native);
      const fit = () => call((f) => core().TableRegressor.fit(...loadSample(f, sample), learner));
      return new Regressor(listening(report, fit));
    });
  }

  static fromState(state: unknown): Regressor {
    return new Regressor(Learner.load(core().TableRegressor, state));
  }

  choice(): CenterChoice {
    return { degree: this.native.degree(), corrected: this.native.corrected() };
  }

  /** What the fit made its band of: "center", "spread" or "quantile-band". */
  get use(): Use {
    const uses = core().RegressorUse;
    const own = this.native.use();
    return namesOf(uses).find((name) => uses[name] === own) as Use;
  }

  bands(table: RawTable): Bands {
    const { native } = this;
    const column = () => new Float64Array(table.length);
    const [centers, lower, upper, scales] = [column(), column(), column(), column()];
    table.forEachChunk((chunk, raw) =>
      native.bands(raw, chunk.out(centers), chunk.out(lower), chunk.out(upper), chunk.out(scales)),
    );
    return { centers, lower, upper, scales };
  }

  mixtures(table: RawTable): { family: "mixture"; weights: Rows; means: Rows; sds: Rows } {
    const { native } = this;
    const count = core().mixtureComponents;
    const data = table.map(2 * count, (_, raw, out) => native.mixtures(raw, out));
    const dims: [number, number] = [table.length, count];
    const half = (first: number) => ({ data: columnsOf(data, 2 * count, first, count), dims });
    const weights = { data: new Float64Array(data.length / 2).fill(1 / count), dims };
    return { family: "mixture", weights, means: half(0), sds: half(count) };
  }

  binMasses(table: RawTable, edges: Float64Array): Rows {
    const { native } = this;
    const bins = edges.length - 1;
    const data = table.map(bins, (chunk, raw, out) => native.binMasses(raw, chunk.all(edges), out));
    return { data, dims: [table.length, bins] };
  }
}
