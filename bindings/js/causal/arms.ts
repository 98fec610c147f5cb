// One arm of a study: a band for its outcome, calibrated for everyone and for the other arm.
import { call, forEachChunk } from "../base/frame.js";
import { Held, type NativeKind } from "../base/held.js";
import type { Fields } from "../base/inputs/fields.js";
import type { Range } from "../base/inputs/types.js";
import { deletingOnError } from "../base/state.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { tooHeavy } from "../calibration/warnings.js";
import core from "../generated/causal/treatment_effects.js";
import type { ArmCalibration as Native, Registered } from "../generated/types.js";
import type { Sample } from "../learners/raw-table.js";
import { type Bands, Regressor } from "../learners/regressor.js";
import { Intervals, newBounds } from "../sets/intervals.js";
import { openInner } from "../tables/fitted.js";
import type { Gauge } from "../tables/lanes.js";
import { ModelBands } from "../tables/model-bands.js";
import { withRoundedScores } from "../tables/rounded-scores.js";
import type { Routed, Trained } from "../tables/routed.js";

export type Population = keyof Registered["Population"];

function kindOf(
  treatedArm: boolean,
  population: Population,
  range: Range = [-Infinity, Infinity],
): NativeKind<Native> {
  const { ArmCalibration, Population } = core();
  return { blank: () => ArmCalibration.ofArm(treatedArm, Population[population], [...range]) };
}

/** Its save is that of ModelBands, and names neither the arm nor the population. */
export class ArmCalibration extends Calibrated {
  static readonly kind = ModelBands.kind;
  declare protected readonly calibration: Calibration<Native>;

  static calibrate(
    kind: NativeKind<Native>,
    { lower, upper, scales }: Bands,
    { y, clusters }: Sample,
    propensities: Float64Array,
    alpha: number,
  ): ArmCalibration {
    const native = kind.blank();
    deletingOnError(native, () =>
      call((frame) =>
        native.calibrateArm(
          frame.all(lower),
          frame.all(upper),
          frame.all(scales),
          frame.all(y),
          frame.all(propensities),
          alpha,
          frame.all(clusters),
        ),
      ),
    );
    return new ArmCalibration(withRoundedScores(kind, new Calibration(new Held(kind, native))));
  }

  static open(kind: NativeKind<Native>, saved: unknown): ArmCalibration {
    return openInner(saved, {
      kind: ArmCalibration.kind,
      fromState: (state, version) => new ArmCalibration(Calibration.restore(kind, state, version)),
    });
  }

  predict({ lower, upper, scales }: Bands, propensities: Float64Array, alpha: number): Intervals {
    const bounds = newBounds(lower.length);
    let outweighed = false;
    forEachChunk(lower.length, 64, (chunk) => {
      const some = this.calibration.native.predictArm(
        chunk.rows(lower),
        chunk.rows(upper),
        chunk.rows(scales),
        chunk.rows(propensities),
        alpha,
        chunk.out(bounds.lower),
        chunk.out(bounds.upper),
        chunk.out(bounds.empty),
      );
      outweighed ||= some;
    });
    return new Intervals(bounds, { alpha, warnings: () => (outweighed ? [tooHeavy(alpha)] : []) });
  }
}

export class ArmCalibrations implements Gauge {
  readonly of: Record<Population, ArmCalibration>;

  /** `index` is the population's place in the save. */
  constructor(make: (population: Population, index: number) => ArmCalibration) {
    this.of = { everyone: make("everyone", 0), "other-arm": make("other-arm", 1) };
  }

  lacksRows(alpha: number): boolean {
    return this.of.everyone.lacksRows(alpha, undefined);
  }

  toJSON(): ArmCalibration[] {
    return Object.values(this.of);
  }
}

export class ArmEngine implements Trained<ArmCalibrations> {
  constructor(
    readonly treatedArm: boolean,
    readonly learner: Regressor,
  ) {}

  static fromState(treatedArm: boolean, state: Fields): ArmEngine {
    return new ArmEngine(treatedArm, Regressor.fromState(state.learner));
  }

  calibrate(
    sample: Sample,
    propensities: Float64Array,
    alpha: number,
    range: Range,
  ): ArmCalibrations {
    const bands = this.learner.bands(sample.table);
    return new ArmCalibrations((population) => {
      const kind = kindOf(this.treatedArm, population, range);
      return ArmCalibration.calibrate(kind, bands, sample, propensities, alpha);
    });
  }

  openCalibration(text: unknown): ArmCalibrations {
    const saves = JSON.parse(text as string) as unknown[];
    return new ArmCalibrations((population, index) =>
      ArmCalibration.open(kindOf(this.treatedArm, population), saves[index]),
    );
  }

  state(): object {
    return { learner: this.learner.state() };
  }

  dispose(): void {
    this.learner.dispose();
  }
}

export type Arm = Routed<ArmEngine, ArmCalibrations>;
