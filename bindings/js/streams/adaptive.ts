import { refuse, type Warning } from "../base/error.js";
import { call } from "../base/frame.js";
import { Handle } from "../base/handle.js";
import {
  checkColumns,
  Numbers,
  readList,
  readMatrixAsIs,
  readVector,
} from "../base/inputs/arrays.js";
import { type Fields, readEither, readFields, refuseOption } from "../base/inputs/fields.js";
import { Classes, type LabelIndex } from "../base/inputs/labels.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { Label } from "../base/inputs/types.js";
import { type Saved, save } from "../base/saving.js";
import { readState, writeState } from "../base/state.js";
import core from "../generated/streams/adaptive_conformal.js";
import type { AdaptiveConformal as Native } from "../generated/types.js";
import type { Intervals } from "../sets/intervals.js";
import type { LabelSets } from "../sets/label-sets.js";
import type { Origin } from "../sets/sets.js";
import { learnBands, learnLabels, learnScores, refuseBeside } from "./history.js";
import { part } from "./reply.js";
import { TicketDesk } from "./tickets.js";
import { NewTracker, readClassNames, type ShownOptions } from "./tracker-settings.js";
import type * as Tracker from "./tracker-types.js";

const STEP_FIELDS = ["prediction", "scale", "lower", "upper", "probabilities", "logits"];
const HISTORY_FIELDS = [
  "predictions",
  "y",
  "scales",
  "lower",
  "upper",
  "probabilities",
  "logits",
  "scores",
];
const NOT_POINTS = ["lower", "upper", "probabilities", "logits"];
const NOT_BANDS = ["probabilities", "logits"];

/** What AdaptiveConformal::state writes, as far as JavaScript needs it. */
interface State {
  readonly options: ShownOptions & { classes?: unknown };
  readonly feed?: string;
  readonly labels?: { columns: number };
}

/** C++ checks its value. */
function readStep(value: unknown, field: string): number {
  return typeof value === "number" ? value : refuse(field, "must be a finite number", value);
}

function readColumn(label: unknown, classes: Classes): number {
  if (label === undefined) refuse("y", "must be the true label", label);
  return classes.encode([label], "y")[0];
}

/** Other methods take an `alpha` with each call, and ignoring one would overstate the coverage. */
function refuseOptions(options: unknown): void {
  if (options === undefined) return;
  refuseOption("options", "must be left out: a tracker's alpha is set in its constructor", options);
}

/**
 * Prediction sets for a stream that may drift: the long-run share of misses is alpha, whatever the
 * data do. Call `predict`, and `update` whenever the outcome is known.
 */
export class AdaptiveConformal extends Handle<Native> {
  /** @internal */
  static readonly kind = "AdaptiveConformal";
  readonly #options: ShownOptions;
  readonly #names: LabelIndex | undefined;
  readonly #tickets = new TicketDesk();
  /** Set once the tracker follows classes, whose outcomes are labels. */
  #classes: Classes | undefined;
  /** What a message calls any other outcome. */
  #outcome: "y" | "score" = "y";

  constructor(options?: Tracker.TrackerOptions);
  /** @internal */
  constructor(restored: NewTracker);
  constructor(options?: unknown) {
    const made = options instanceof NewTracker ? options : NewTracker.read(options);
    super(made.native);
    this.#options = made.options;
    this.#names = made.classes;
  }

  /** @internal */
  static fromState(state: Fields, version: number): AdaptiveConformal {
    const native = core().AdaptiveConformal.blank();
    readState(native, state, version);
    const { options, feed, labels } = state as unknown as State;
    const names = readClassNames(options.classes);
    const tracker = new AdaptiveConformal(new NewTracker(native, options, names));
    tracker.#tickets.inherited = native.status().issued;
    if (feed === "scores") tracker.#outcome = "score";
    if (feed === "class probabilities" && labels)
      tracker.#classes = new Classes(labels.columns, names);
    return tracker;
  }

  get alpha(): number {
    return this.#options.alpha;
  }

  get method(): Tracker.TrackerMethod {
    return this.#options.method;
  }

  get status(): Tracker.TrackerStatus {
    const { steps, misses } = this.native.status();
    const coverage = steps > 0 ? 1 - misses / steps : undefined;
    return { steps, misses, coverage, pending: this.native.pending() };
  }

  get warnings(): Warning[] {
    const { alpha, maxPending } = this.#options;
    const { needed, window, narrowWindow, warmingUp } = this.native.shortfall();
    const dropped = this.native.dropped();
    const warnings: Warning[] = [];
    const needs = `alpha ${alpha} needs at least ${needed} scores`;
    if (narrowWindow) {
      const message = `${needs}, but the window holds ${window}, so sets are often the whole space. Widen it.`;
      warnings.push({ code: "too-few-points", message });
    }
    if (warmingUp) {
      const message = `${needs}, but the tracker had seen ${this.native.status().seen}. Sets are the whole space until then. Give warmStart some past rows.`;
      warnings.push({ code: "too-few-points", message });
    }
    if (dropped > 0) {
      const message = `${dropped} predictions were dropped, because more than ${maxPending} awaited feedback. Raise maxPending, or forget those that will get none.`;
      warnings.push({ code: "pending-dropped", message });
    }
    return warnings;
  }

  /** The set for the next outcome. With no data, the threshold for a score of your own. */
  predict(data: Tracker.BandStep): Tracker.IssuedInterval;
  predict(data: Tracker.ClassStep): Tracker.IssuedLabels;
  predict(): Tracker.IssuedThreshold;
  predict(
    data?: unknown,
    options?: unknown,
  ): Tracker.IssuedInterval | Tracker.IssuedLabels | Tracker.IssuedThreshold {
    refuseOptions(options);
    if (data === undefined) return this.#predictThreshold();
    const fields = readFields(data, "data", STEP_FIELDS);
    const { prediction, lower, upper, probabilities, logits } = fields;
    const band = lower !== undefined || upper !== undefined;
    const classes = probabilities !== undefined || logits !== undefined;
    if (prediction === undefined && !band && classes) return this.#predictLabels(fields);
    if (classes || (band && prediction !== undefined)) {
      refuseBeside(
        fields,
        prediction === undefined ? "lower" : "prediction",
        prediction === undefined ? NOT_BANDS : NOT_POINTS,
      );
    }
    const low = band ? readStep(lower, "lower") : readStep(prediction, "prediction");
    const high = band ? readStep(upper, "upper") : low;
    const scale = fields.scale === undefined ? 1 : readStep(fields.scale, "scale");
    const { native } = this;
    const reply = band ? native.predictBand(low, high, scale) : native.predict(low, scale);
    const issued = this.#tickets.issue(part(reply, 0), part(reply, 1)) as Tracker.IssuedInterval;
    issued.lower = part(reply, 2);
    issued.upper = part(reply, 3);
    issued.empty = part(reply, 4) === 1;
    return issued;
  }

  /**
   * Reports the outcome of a prediction, at any later time: its value, its label, or its score if
   * `predict` had no data. Returns whether the set that was issued covered it.
   */
  update(issued: Tracker.IssuedOrId, y: number | Label): boolean {
    const [id, stamp] = this.#tickets.read(issued);
    const outcome = this.#classes ? readColumn(y, this.#classes) : readStep(y, this.#outcome);
    return this.native.update(id, stamp, outcome);
  }

  /** Gives up on a prediction whose outcome will never be known. */
  forget(issued: Tracker.IssuedOrId): void {
    const [id, stamp] = this.#tickets.read(issued);
    this.native.forget(id, stamp);
  }

  /** Predicts and then updates, row by row. For scores it gives each row's threshold. */
  replay(data: Tracker.BandHistory): Intervals;
  replay(data: Tracker.ClassHistory): LabelSets;
  replay(data: Tracker.ScoreHistory): Float64Array;
  replay(data: unknown, options?: unknown): Intervals | LabelSets | Float64Array | undefined {
    refuseOptions(options);
    const { warnings, alpha } = this;
    return this.#learn(data, { alpha, warnings: () => warnings });
  }

  /** Learns from past rows, oldest first, without counting them as hits or misses. */
  warmStart(data: Tracker.BandHistory | Tracker.ClassHistory | Tracker.ScoreHistory): this {
    this.#learn(data);
    return this;
  }

  /** What `JSON.stringify` saves. `restore` continues from it bit for bit. */
  toJSON(): Saved {
    const [state] = writeState(this.native, { classes: this.#names?.labels });
    return save(AdaptiveConformal.kind, state);
  }

  #predictThreshold(): Tracker.IssuedThreshold {
    const reply = this.native.predictThreshold();
    this.#outcome = "score";
    const issued = this.#tickets.issue(part(reply, 0), part(reply, 1)) as Tracker.IssuedThreshold;
    issued.threshold = part(reply, 2);
    return issued;
  }

  /** The classes of these rows, which must have a column for each. */
  #classesOf(matrix: Numbers): Classes {
    const names = this.#names;
    const classes = this.#classes ?? new Classes(names?.labels.length ?? matrix.columns, names);
    checkColumns(matrix, classes.count, "one for each class");
    return classes;
  }

  #predictLabels(data: Fields): Tracker.IssuedLabels {
    const field = readEither(data, "probabilities", "logits");
    refuseBeside(data, field, ["scale"]);
    const given = readList(data[field], field, "an array with a number for each class");
    checkLimit(field, "columns", given.length);
    if (given.length === 0) refuse(field, "must have at least 1 class", 0, "shape-mismatch");
    const row = new Numbers(field, given, 1, given.length, false, Float64Array);
    const values = row.toFloat64();
    const classes = this.#classesOf(row);
    const { id, stamp, columns } = call((frame) =>
      this.native.predictLabels(frame.all(values, row.columns), field === "logits"),
    );
    this.#classes = classes;
    const labels = Array.from(columns, (column) => classes.label(column));
    return Object.assign(this.#tickets.issue(id, stamp), { labels, empty: labels.length === 0 });
  }

  /** Without an origin for the sets, it is a warm start. */
  #learn(data: unknown, origin?: Origin): Intervals | LabelSets | Float64Array | undefined {
    const fields = readFields(data, "data", HISTORY_FIELDS);
    if (fields.scores !== undefined) {
      refuseBeside(fields, "scores", HISTORY_FIELDS);
      const scores = readVector(fields.scores, "scores").toFloat64();
      learnScores(this, scores, origin !== undefined);
      if (scores.length > 0) this.#outcome = "score";
      return scores;
    }
    if (fields.probabilities !== undefined || fields.logits !== undefined) {
      const field = readEither(fields, "probabilities", "logits");
      const matrix = readMatrixAsIs(fields[field], field);
      refuseBeside(fields, field, ["predictions", "scales", "lower", "upper"]);
      const classes = this.#classesOf(matrix);
      const sets = learnLabels(this, matrix, fields.y, classes, origin);
      if (matrix.length > 0) this.#classes = classes;
      return sets;
    }
    if (fields.predictions !== undefined) refuseBeside(fields, "predictions", NOT_POINTS);
    return learnBands(this, fields, origin);
  }
}
