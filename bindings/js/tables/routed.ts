// The models and calibrations that a plan asks for, and the way of each new row to its own.
import type { Warning } from "../base/error.js";
import { owning } from "../base/handle.js";
import { type Fields, readWhole } from "../base/inputs/fields.js";
import core from "../generated/tables/router.js";
import type { Part } from "../generated/types.js";
import { part, type Report } from "../learners/progress.js";
import type { RawTable, Sample } from "../learners/raw-table.js";
import type { TableConditions } from "./conditions.js";
import type { Examples } from "./examples.js";
import { type AnySets, gather, type Unite } from "./gather.js";
import { type Branch, type Choice, type Gauge, type Lane, LaneMap, TRIALS } from "./lanes.js";
import type { Plan } from "./plan.js";
import { Router } from "./router.js";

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

/** What the choice of a row's calibrations depends on, beside its features. */
interface Needs {
  readonly alpha: number;
  readonly conditions?: TableConditions;
  readonly times: Float64Array | undefined;
}

/** Rows with the same choice. */
interface Batch<Engine, Own> extends Choice<Engine, Own> {
  readonly rows: Int32Array;
}

/** Keeps what a model says of a batch small, however many rows there are. */
const BATCH_ROWS = 1 << 19;

export class Routed<Engine extends Trained<Own>, Own extends Gauge> {
  #laneMap: LaneMap<Engine, Own> | undefined;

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
        { ...sample, frozen: plan.frozenColumn },
        part(report, step / steps, ++step / steps),
        like,
      );
    const sampleOf = ({ rows, clusters }: Part, blanked?: Int32Array) =>
      examples.sample(rows, clusters.length > 0 ? clusters : undefined, blanked);
    return owning((own) => {
      if (plan.router) own(plan.router);
      const branches = plan.branches.map(({ training, blanked, backtests }) => {
        const engine = own(train(sampleOf(training, blanked)));
        const branch: Branch<Engine, Own> = { engine, near: [], soon: [], far: [] };
        for (const backtest of backtests) {
          const past = sampleOf(backtest.past, blanked);
          const earlier = own(train(past, engine));
          for (const when of TRIALS) {
            const later = examples.sample(backtest[when], undefined);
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

  /** `kept` gives what to save of each calibration. */
  state(kept: (calibration: Own) => Gauge = (whole) => whole): object {
    const text = (calibration: Own | undefined) => calibration && JSON.stringify(kept(calibration));
    const texts = (calibrations: Own[]) => calibrations.map(text);
    return {
      branches: this.branches.map(({ engine, near, soon, far }) => ({
        engine: engine.state(),
        near: texts(near),
        soon: texts(soon),
        far: texts(far),
      })),
      lanes: this.lanes.map((lane) => ({ ...lane, calibration: text(lane.calibration) })),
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

  /** @internal Each row's set: the union of those that `predict` gives for its batch. */
  sets<Result extends AnySets>(
    table: RawTable,
    needs: Needs,
    predict: (batch: Batch<Engine, Own>, ofBatch: RawTable) => Result[],
    unite: Unite<Result>,
  ): Result {
    const [batches, warnings] = this.#batches(table, needs);
    const pieces = batches.map((batch) => ({
      rows: batch.rows,
      results: predict(batch, batches.length === 1 ? table : table.select(batch.rows)),
    }));
    return gather(table.length, pieces, [...warnings, ...table.warnings], unite);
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
    for (const { engine, rows } of this.#batches(table)[0]) {
      of(engine, table.select(rows)).forEach((value, at) => {
        values[rows[Math.floor(at / width)] * width + (at % width)] = value;
      });
    }
    return values;
  }

  /** Without `needs`, rows are only matched with their model. */
  #batches(table: RawTable, needs?: Needs): [Batch<Engine, Own>[], Warning[]] {
    if (!this.router && table.length <= BATCH_ROWS) {
      const rows = new Int32Array(table.length);
      for (let row = 1; row < rows.length; row++) rows[row] = row;
      return [
        [{ engine: this.branches[0].engine, calibrations: [this.lanes[0].calibration], rows }],
        [],
      ];
    }
    this.#laneMap ??= new LaneMap(this.branches, this.lanes);
    const laneMap = this.#laneMap;
    const { inside, beyond } = core().Horizon;
    const horizonCount = beyond.value + 1;
    const [lanes, horizons] = this.router?.route(table, needs?.times) ?? [];
    const codes = needs?.conditions?.codes;
    const later = !!horizons?.some((horizon) => horizon !== inside.value);
    const lacking = needs?.conditions && laneMap.lackingBits(needs.conditions, needs.alpha, later);
    const warnings = new Set<Warning>();
    const byChoice = new Map<string, Choice<Engine, Own> & { rows: number[] }>();
    const byKind = new Map<number | string, number[]>();
    const rowsLike = (row: number, lane: number, horizon: number) => {
      const group = needs?.conditions?.groupOf(row);
      const [name, choice] = laneMap.choose(
        lane,
        horizon,
        needs?.alpha,
        group,
        lacking?.[row] ?? 0,
        warnings,
      );
      if (!byChoice.has(name)) byChoice.set(name, { ...choice, rows: [] });
      return byChoice.get(name)?.rows as number[];
    };
    for (let row = 0; row < table.length; row++) {
      const lane = lanes?.[row] ?? 0;
      const horizon = needs && horizons ? horizons[row] : inside.value;
      const code = horizonCount * (this.lanes.length * (codes?.[row] ?? 0) + lane) + horizon;
      const kind = lacking?.[row] ? `${code} ${lacking[row]}` : code;
      let rows = byKind.get(kind);
      if (!rows) {
        rows = rowsLike(row, lane, horizon);
        byKind.set(kind, rows);
      }
      rows.push(row);
    }
    if (table.length === 0) rowsLike(0, 0, inside.value);
    const batches: Batch<Engine, Own>[] = [];
    for (const { rows, ...choice } of byChoice.values()) {
      for (let at = 0; at === 0 || at < rows.length; at += BATCH_ROWS)
        batches.push({ ...choice, rows: Int32Array.from(rows.slice(at, at + BATCH_ROWS)) });
    }
    return [batches, [...warnings].map((warning) => ({ ...warning }))];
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
