// The calibrations of a fitted table, of which a LaneMap in C++ chooses some for each kind of row.
import type { Warning } from "../base/error.js";
import { call } from "../base/frame.js";
import type { Label } from "../base/inputs/types.js";
import type { Calibrated } from "../calibration/calibrated.js";
import core from "../generated/tables/router.js";
import type { TableConditions } from "./conditions.js";

/** A calibration, as far as choosing one goes. `JSON.stringify` saves it. */
export interface Gauge {
  /** @internal */
  lacksRows(alpha: number, group: Label | undefined): boolean;
  /** @internal Absent from those that take no basis. */
  queryOf?: Calibrated["queryOf"];
}

/** The horizons that a backtest calibrates. */
export const TRIALS = ["near", "soon", "far"] as const;

/** A model, with what later rows also answer to. */
export type Branch<Engine, Own> = { readonly engine: Engine } & Readonly<
  Record<(typeof TRIALS)[number], Own[]>
>;

export interface Lane<Own> {
  readonly branch: number;
  /** Undefined stands for the engine's own. */
  readonly calibration: Own | undefined;
  readonly fallback: number;
}

/** A model, and the calibrations whose sets a row gets the union of. */
export interface Choice<Engine, Own> {
  readonly engine: Engine;
  readonly calibrations: readonly (Own | undefined)[];
}

const LATER = {
  code: "later-dates",
  message:
    "Some rows are later than the table. Their sets allow for the drift that the table itself shows, which is an estimate: only a tracker promises coverage under drift.",
};
const DISTANT = {
  code: "distant-dates",
  message:
    "Some rows are further ahead than the table could test, which is about half of its own span, so they may be covered less often. Fit again on newer rows, or use a tracker.",
};
const FEW_SUBJECTS = {
  code: "few-subjects",
  message:
    "Some rows have a value, such as a subject, that the model never saw, and the table has too few such values for a promise at this alpha. Their sets are estimates. Pass clusters to get only promises.",
};

const KEPT_LACKS = 4096;

export class LaneMap<Engine extends { readonly ownGauge?: Gauge }, Own extends Gauge> {
  readonly #branches: readonly Branch<Engine, Own>[];
  readonly #lanes: readonly Lane<Own>[];
  readonly #trials: Own[];
  /** Of each lane, and then of each trial. */
  readonly #gauges: (Gauge | undefined)[];
  readonly #arrays: [Int32Array, Int32Array, Int32Array, Uint8Array];
  readonly #lacks = new Map<string, Uint8Array>();

  constructor(branches: readonly Branch<Engine, Own>[], lanes: readonly Lane<Own>[]) {
    const { Horizon } = core();
    const trials = branches.flatMap((ofBranch, branch) =>
      TRIALS.flatMap((when) => ofBranch[when].map((own) => ({ own, branch, when }))),
    );
    this.#branches = branches;
    this.#lanes = lanes;
    this.#trials = trials.map(({ own }) => own);
    this.#gauges = [
      ...lanes.map(({ calibration, branch }) => calibration ?? branches[branch].engine.ownGauge),
      ...this.#trials,
    ];
    this.#arrays = [
      Int32Array.from(lanes, ({ branch }) => branch),
      Int32Array.from(lanes, ({ fallback }) => fallback),
      Int32Array.from(trials, ({ branch }) => branch),
      Uint8Array.from(trials, ({ when }) => Horizon[when].value),
    ];
  }

  /**
   * Under a basis, each row's bits for the calibrations that have no threshold for it. Only those
   * that could be passed over are asked, and trials only if some row is `later`.
   */
  lackingBits(
    conditions: TableConditions,
    alpha: number,
    later: boolean,
  ): Float64Array | undefined {
    const bits = conditions.basis && new Float64Array(conditions.basis.dims[0]);
    this.#gauges.forEach((gauge, at) => {
      if (!bits || !gauge || !(at < this.#lanes.length ? this.#lanes[at].fallback >= 0 : later))
        return;
      conditions.withoutThreshold(gauge, alpha).forEach((lacks, row) => {
        bits[row] += lacks * 2 ** at;
      });
    });
    return bits;
  }

  /**
   * Rows with the same choice get the same name. Without `alpha`, the row is only matched with its
   * model. `bits` are from `lackingBits`.
   */
  choose(
    wanted: number,
    horizon: number,
    alpha: number | undefined,
    group: Label | undefined,
    bits: number,
    warnings: Set<Warning>,
  ): [name: string, Choice<Engine, Own>] {
    const { chooseRoute, Drift } = core();
    const [branches, fallbacks, trialBranches, trialHorizons] = this.#arrays;
    const lacking = this.#lacking(alpha, group).map((lacks, at) => lacks | ((bits / 2 ** at) & 1));
    const { lane, trials, fewSubjects, drift } = call((frame) =>
      chooseRoute(
        frame.all(branches),
        frame.all(fallbacks),
        frame.all(trialBranches),
        frame.all(trialHorizons),
        wanted,
        horizon,
        frame.all(lacking),
      ),
    );
    if (fewSubjects) warnings.add(FEW_SUBJECTS);
    if (drift !== Drift.none) warnings.add(drift === Drift.tested ? LATER : DISTANT);
    const { branch, calibration } = this.#lanes[lane];
    const calibrations = [calibration];
    for (const trial of trials) if (trial >= 0) calibrations.push(this.#trials[trial]);
    return [`${lane} ${trials}`, { engine: this.#branches[branch].engine, calibrations }];
  }

  #lacking(alpha: number | undefined, group: Label | undefined): Uint8Array {
    const key = group === undefined ? `${alpha}` : `${alpha} ${group}`;
    let lacking = this.#lacks.get(key);
    if (!lacking) {
      if (this.#lacks.size >= KEPT_LACKS) this.#lacks.clear();
      lacking = Uint8Array.from(this.#gauges, (gauge) =>
        Number(alpha !== undefined && !!gauge?.lacksRows(alpha, group)),
      );
      this.#lacks.set(key, lacking);
    }
    return lacking;
  }
}
