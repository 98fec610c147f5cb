// One arm of a study: a band for its outcome, calibrated for everyone and for the other arm.
import { forEachChunk } from "../base/frame.js";
import type { Fields } from "../base/inputs/fields.js";
import { ModelBands } from "../fit/band-engine.js";
import { Regressor } from "../learners/learners.js";
import type { Sample } from "../learners/raw-table.js";
import { tablesCore } from "../tables/core.js";
import { openInner } from "../tables/fitted.js";
import type { Gauge, Routed, Trained } from "../tables/routed.js";

export function armWeights(
  propensities: Float64Array,
  arm: number,
  forOtherArm: boolean,
): Float64Array {
  const weights = new Float64Array(propensities.length);
  forEachChunk(weights.length, 16, (chunk) =>
    tablesCore().armWeights(chunk.rows(propensities), arm === 1, forOtherArm, chunk.out(weights)),
  );
  return weights;
}

export class ArmCalibration implements Gauge {
  constructor(
    readonly forEveryone: ModelBands,
    readonly forOtherArm: ModelBands,
  ) {}

  lacksRows(alpha: number): boolean {
    return this.forEveryone.lacksRows(alpha, undefined);
  }

  toJSON(): ModelBands[] {
    return [this.forEveryone, this.forOtherArm];
  }
}

export class ArmEngine implements Trained<ArmCalibration> {
  constructor(readonly learner: Regressor) {}

  static fromState(state: Fields): ArmEngine {
    return new ArmEngine(Regressor.fromState(state.learner));
  }

  calibrate(
    { table, y, clusters }: Sample,
    propensities: Float64Array,
    arm: number,
    options: Fields,
  ): ArmCalibration {
    const bands = this.learner.bands(table);
    const calibrate = (other: boolean) =>
      ModelBands.calibrate(
        bands,
        { y, clusters, weights: armWeights(propensities, arm, other) },
        options,
      );
    return new ArmCalibration(calibrate(false), calibrate(true));
  }

  openCalibration(text: unknown): ArmCalibration {
    const [forEveryone, forOtherArm] = JSON.parse(text as string) as unknown[];
    return new ArmCalibration(
      openInner(forEveryone, ModelBands),
      openInner(forOtherArm, ModelBands),
    );
  }

  state(): object {
    return { learner: this.learner.state() };
  }

  dispose(): void {
    this.learner.dispose();
  }
}

export type Arm = Routed<ArmEngine, ArmCalibration>;
