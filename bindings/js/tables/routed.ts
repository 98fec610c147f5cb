// The models and calibrations that a plan asks for, and the way of each new row to its own.
import { refuse, type Warning } from "../base/error.js";
import { type Fields, readWhole } from "../base/inputs/fields.js";
import type { Label } from "../base/inputs/types.js";
import { part, type Report } from "../learners/progress.js";
import type { RawTable, Sample } from "../learners/raw-table.js";
import { owning } from "../legacy/handle.js";
import type { Examples } from "./examples.js";
import { type Part, type Plan, Router } from "./plan.js";
import type { RowConditions } from "./row-conditions.js";

/** A calibration, as far as choosing one goes. `JSON.stringify` saves it. */
export interface Gauge {
  /** @internal */
  lacksRows(alpha: number, group: Label | undefined): boolean;
}

/** A learner, with the way that one method calibrates it. */
export interface Trained<Own extends Gauge> {
  /** Set for CV+ and jackknife+, which hold no rows out. */
  readonly ownGauge?: Gauge;
  openCalibration(text: unknown): Own;
  state(): object;
  dispose(): void;
}

export interface Recipe<Engine, Own> {
  /** A model that is `like` another gives scores that can stand in for the other's. */
  train(sample: Sample, report: Report, like?: Engine): Engine;
  /** `past` is set for a backtest: the rows that were known. */
  calibrate(engine: Engine, sample: Sample, past?: Sample): Own;
}

interface Branch<Engine, Own> {
  readonly engine: Engine;
  /** What later rows also answer to. */
  readonly near: Own[];
  readonly soon: Own[];
  readonly far: Own[];
}

interface Lane<Own> {
  readonly branch: number;
  readonly calibration: Own | undefined;
  readonly fallback: number;
}

/** Rows that get the union of the sets of the same calibrations. */
export interface Batch<Engine, Own> {
  readonly engine: Engine;
  /** Undefined stands for the engine's own. */
  readonly calibrations: readonly (Own | undefined)[];
  readonly rows: Int32Array;
}

/** Horizon in C++. */
const [INSIDE, NEAR, SOON, BEYOND] = [0, 1, 2, 4];
/** Keeps what a model says of a batch small, however many rows there are. */
const BATCH_ROWS = 1 << 19;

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

export class Routed<Engine extends Trained<Own>, Own extends Gauge> {
  private constructor(
    readonly branches: readonly Branch<Engine, Own>[],
    readonly lanes: readonly Lane<Own>[],
    readonly freshLane: number,
    readonly router: Router | undefined,
  ) {}

  /** Takes over the plan's router. */
  static fit<Engine extends Trained<Own>, Own extends Gauge>(
    examples: Examples,
    plan: Plan,
    recipe: Recipe<Engine, Own>,
    report: Report,
  ): Routed<Engine, Own> {
    const steps = plan.branches.reduce((sum, { backtests }) => sum + 1 + backtests.length, 0);
    let step = 0;
    const train = (sample: Sample, like?: Engine) =>
      recipe.train(
        { ...sample, frozen: plan.frozen },
        part(report, step / steps, ++step / steps),
        like,
      );
    const sampleOf = ({ rows, clusters }: Part, blanked?: Int32Array) =>
      examples.sample(rows, clusters, blanked);
    return owning((own) => {
      if (plan.router) own(plan.router);
      const branches = plan.branches.map(({ training, blanked, backtests }) => {
        const engine = own(train(sampleOf(training, blanked)));
        const branch: Branch<Engine, Own> = { engine, near: [], soon: [], far: [] };
        for (const backtest of backtests) {
          const past = sampleOf(backtest.past, blanked);
          const earlier = own(train(past, engine));
          for (const when of ["near", "soon", "far"] as const) {
            const later = sampleOf({ rows: backtest[when], clusters: undefined });
            if (later.rows.length > 0) branch[when].push(recipe.calibrate(earlier, later, past));
          }
          earlier.dispose();
        }
        return branch;
      });
      const lanes = plan.lanes.map(({ branch, heldOut, fallback }) => {
        const { engine } = branches[branch];
        const calibration = engine.ownGauge
          ? undefined
          : recipe.calibrate(engine, sampleOf(heldOut));
        return { branch, calibration, fallback };
      });
      return new Routed(branches, lanes, plan.freshLane, plan.router);
    });
  }

  static fromState<Engine extends Trained<Own>, Own extends Gauge>(
    saved: Fields,
    openEngine: (state: Fields) => Engine,
  ): Routed<Engine, Own> {
    return owning((own) => {
      const branches = (saved.branches as Fields[]).map((branch) => {
        const engine = own(openEngine(branch.engine as Fields));
        const open = (texts: unknown) =>
          (texts as unknown[]).map((text) => engine.openCalibration(text));
        return { engine, near: open(branch.near), soon: open(branch.soon), far: open(branch.far) };
      });
      const lanes = (saved.lanes as Fields[]).map((lane, index) => {
        const branch = readWhole(lane.branch, "branch", 0, branches.length - 1);
        const { engine } = branches[branch];
        const calibration = engine.ownGauge ? undefined : engine.openCalibration(lane.calibration);
        return {
          branch,
          calibration,
          fallback: readWhole(lane.fallback, "fallback", -1, index - 1),
        };
      });
      const fresh = readWhole(saved.freshLane, "freshLane", 0, lanes.length - 1);
      const router = saved.router === undefined ? undefined : Router.fromState(saved.router);
      return new Routed(branches, lanes, fresh, router);
    });
  }

  state(): object {
    const texts = (calibrations: Own[]) => calibrations.map((one) => JSON.stringify(one));
    return {
      branches: this.branches.map(({ engine, near, soon, far }) => ({
        engine: engine.state(),
        near: texts(near),
        soon: texts(soon),
        far: texts(far),
      })),
      lanes: this.lanes.map((lane) => ({ ...lane, calibration: JSON.stringify(lane.calibration) })),
      freshLane: this.freshLane,
      router: this.router?.state(),
    };
  }

  dispose(): void {
    for (const { engine } of this.branches) engine.dispose();
    this.router?.dispose();
  }

  /** The model and calibration of a row that shares nothing with the table. */
  get fresh(): { engine: Engine; calibration: Own | undefined } {
    const { branch, calibration } = this.lanes[this.freshLane];
    return { engine: this.branches[branch].engine, calibration };
  }

  /** Without `needs`, rows are only matched with their model. */
  batches(
    table: RawTable,
    needs?: { alpha: number; conditions: RowConditions; times: Float64Array | undefined },
  ): [Batch<Engine, Own>[], Warning[]] {
    if (!this.router && table.length <= BATCH_ROWS) {
      const rows = new Int32Array(table.length);
      for (let row = 1; row < rows.length; row++) rows[row] = row;
      return [
        [{ engine: this.branches[0].engine, calibrations: [this.lanes[0].calibration], rows }],
        [],
      ];
    }
    const [lanes, horizons] = this.router?.route(table, needs?.times) ?? [];
    const codes = needs?.conditions.codes;
    const warnings = new Set<Warning>();
    const byChoice = new Map<string, Omit<Batch<Engine, Own>, "rows"> & { rows: number[] }>();
    const byKind = new Map<number, number[]>();
    const batches: Batch<Engine, Own>[] = [];
    const rowsLike = (row: number, lane: number, horizon: number) => {
      if (!this.lanes[lane]) refuse("router", "must name a lane", lane, "corrupt-save");
      const lacks = (gauge: Gauge | undefined) =>
        !!needs && !!gauge?.lacksRows(needs.alpha, needs.conditions.groupOf(row));
      const [name, choice] = this.#choose(lane, needs ? horizon : INSIDE, lacks, warnings);
      if (!byChoice.has(name)) byChoice.set(name, { ...choice, rows: [] });
      return byChoice.get(name)?.rows as number[];
    };
    for (let row = 0; row < table.length; row++) {
      const lane = lanes?.[row] ?? 0;
      const horizon = horizons?.[row] ?? INSIDE;
      const kind = (BEYOND + 1) * (this.lanes.length * (codes?.[row] ?? 0) + lane) + horizon;
      let rows = byKind.get(kind);
      if (!rows) {
        rows = rowsLike(row, lane, horizon);
        byKind.set(kind, rows);
      }
      rows.push(row);
    }
    if (table.length === 0) rowsLike(0, 0, INSIDE);
    for (const { rows, ...choice } of byChoice.values()) {
      for (let at = 0; at === 0 || at < rows.length; at += BATCH_ROWS)
        batches.push({ ...choice, rows: Int32Array.from(rows.slice(at, at + BATCH_ROWS)) });
    }
    return [batches, [...warnings].map((warning) => ({ ...warning }))];
  }

  /** Each row's `width` numbers from its own model. */
  map(
    table: RawTable,
    width: number,
    of: (engine: Engine, rows: RawTable) => Float64Array,
  ): Float64Array {
    if (this.branches.length === 1 && table.length <= BATCH_ROWS)
      return of(this.branches[0].engine, table);
    const values = new Float64Array(table.length * width);
    for (const { engine, rows } of this.batches(table)[0]) {
      of(engine, table.select(rows)).forEach((value, at) => {
        values[rows[Math.floor(at / width)] * width + (at % width)] = value;
      });
    }
    return values;
  }

  #choose(
    wanted: number,
    horizon: number,
    lacks: (gauge: Gauge | undefined) => boolean,
    warnings: Set<Warning>,
  ): [name: string, Omit<Batch<Engine, Own>, "rows">] {
    let lane = this.lanes[wanted];
    while (
      lane.fallback >= 0 &&
      lacks(lane.calibration ?? this.branches[lane.branch].engine.ownGauge)
    ) {
      if (lane.branch > 0) warnings.add(FEW_SUBJECTS);
      lane = this.lanes[lane.fallback];
    }
    const { engine, near, soon, far } = this.branches[lane.branch];
    const isNear = horizon === NEAR && near.length > 0 && !near.some(lacks);
    const later =
      horizon === INSIDE ? [] : isNear ? near : horizon <= SOON ? soon : [...soon, ...far];
    const usable = later.map((calibration) => !lacks(calibration));
    if (horizon !== INSIDE)
      warnings.add(horizon === BEYOND || !usable.includes(true) ? DISTANT : LATER);
    const calibrations = [lane.calibration, ...later.filter((_, i) => usable[i])];
    return [`${this.lanes.indexOf(lane)} ${isNear} ${usable}`, { engine, calibrations }];
  }
}

/** Format 1 had one model with one calibration, side by side in the state. */
export function routedFromVersion1(
  state: Fields,
  calibration: unknown = state.calibration,
): Fields {
  return {
    branches: [{ engine: state, near: [], soon: [], far: [] }],
    lanes: [{ branch: 0, calibration, fallback: -1 }],
    freshLane: 0,
  };
}
