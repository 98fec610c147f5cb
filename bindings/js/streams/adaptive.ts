import { refuse, type Warning } from "../base/error.js";
import { call } from "../base/frame.js";
import { Handle } from "../base/handle.js";
import {
  checkColumns,
  isList,
  Numbers,
  readList,
  readMatrixAsIs,
  readVector,
} from "../base/inputs/arrays.js";
import {
  type Fields,
  readEither,
  readFields,
  readOptions,
  refuseOption,
} from "../base/inputs/fields.js";
import { Classes, type LabelIndex } from "../base/inputs/labels.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { Label } from "../base/inputs/types.js";
import { type Saved, save } from "../base/saving.js";
import { readState, writeState } from "../base/state.js";
import core from "../generated/streams/adaptive_conformal.js";
import type {
  AdaptiveConformal as Native,
  TrackerStatus as NativeStatus,
} from "../generated/types.js";
import type { Intervals } from "../sets/intervals.js";
import type { LabelSets } from "../sets/label-sets.js";
import type { Origin } from "../sets/sets.js";
import { Learner } from "./history.js";
import { predictPath, readOutcomes, readValue, refuseBeside } from "./paths.js";
import { part } from "./reply.js";
import { ALL, readStep, SeriesBook, UNNAMED } from "./series.js";
import { TicketDesk } from "./tickets.js";
import { MOST_LEVELS, NewTracker, readClassNames, type ShownOptions } from "./tracker-settings.js";
import type * as Tracker from "./tracker-types.js";
import { warningsOf, warningsOfReplay } from "./tracker-warnings.js";

const STREAM_FIELDS = ["series", "step"];
const STEP_FIELDS = [
  "prediction",
  "scale",
  "lower",
  "upper",
  "probabilities",
  "logits",
  ...STREAM_FIELDS,
];
const ROW_FIELDS = ["predictions", "y", "scales", "lower", "upper", "probabilities", "logits"];
const HISTORY_FIELDS = [...ROW_FIELDS, "scores", "series", "steps"];
const NOT_POINTS = ["lower", "upper", "probabilities", "logits"];
const NOT_BANDS = ["probabilities", "logits"];

/** What AdaptiveConformal::state writes, as far as JavaScript needs it. */
interface State {
  readonly options: ShownOptions & { classes?: unknown };
  readonly feed?: string;
  readonly labels?: { columns: number };
}

/** The step of a path that feedback is about, or 0. */
function readStepOption(options: unknown): number {
  return readStep(readOptions(options, ["step"]).step, 0);
}

/** A prediction that is there but undefined is a mistake, not a request for a threshold. */
function namesOnlyStream(data: Fields): boolean {
  const keys = Object.keys(data);
  return keys.length > 0 && keys.every((key) => STREAM_FIELDS.includes(key));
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
 * data do. Call `predict`, and `update` whenever the outcome is known. Each step ahead of each
 * series keeps that promise on its own, and so does each level of a list of alphas.
 */
export class AdaptiveConformal<Alpha = number> extends Handle<Native> {
  /** @internal */
  static readonly kind = "AdaptiveConformal";
  /** Brings back a save of this class. Give `number[]` as the type if its alpha was a list. */
  declare static restore: (<Alpha = number>(
    saved: string | Saved | object,
  ) => AdaptiveConformal<Alpha>) &
    typeof Handle.restore;

  readonly #options: ShownOptions;
  readonly #alphas: number[];
  readonly #names: LabelIndex | undefined;
  readonly #tickets = new TicketDesk();
  readonly #series = new SeriesBook();
  /** Set once the tracker follows classes, whose outcomes are labels. */
  #classes: Classes | undefined;
  /** What a message calls any other outcome. */
  #outcome: "y" | "score" = "y";

  constructor(options?: Tracker.TrackerOptions<Alpha>);
  /** @internal */
  constructor(restored: NewTracker);
  constructor(options?: unknown) {
    const made = options instanceof NewTracker ? options : NewTracker.read(options);
    super(made.native);
    this.#options = made.options;
    this.#alphas = Array.from(made.options.alphas ?? [made.options.alpha]);
    this.#names = made.classes;
  }

  /** @internal */
  static fromState(state: Fields, version: number): AdaptiveConformal {
    const native = core().AdaptiveConformal.blank();
    const words = readState(native, state, version);
    const { options, feed, labels } = state as unknown as State;
    const names = readClassNames(options.classes);
    const tracker = new AdaptiveConformal(new NewTracker(native, options, names));
    tracker.#tickets.inherited = native.status().issued;
    tracker.#series.restore(native, words.series as Label[]);
    if (feed === "scores") tracker.#outcome = "score";
    if (feed === "class probabilities" && labels)
      tracker.#classes = new Classes(labels.columns, names);
    return tracker;
  }

  get alpha(): Tracker.PerLevel<Alpha, number> {
    return this.#perLevel((level) => this.#alphas[level]);
  }

  get method(): Tracker.TrackerMethod {
    return this.#options.method;
  }

  /** The labels of the series that it follows. */
  get series(): Label[] {
    return this.#series.followed;
  }

  /** The counts of all series and steps together. */
  get status(): Tracker.TrackerStatus<Alpha> {
    return this.#statusFrom(this.native.status());
  }

  get warnings(): Warning[] {
    return warningsOf(this.native, this.#alphas, this.#options.maxPending);
  }

  /** The counts of one series, of one step over all series, or of one step of one series. */
  statusOf(stream: Tracker.TrackerStream): Tracker.TrackerStatus<Alpha> {
    const { series, step } = readFields(stream, "stream", STREAM_FIELDS);
    const code = series === undefined ? ALL : this.#series.known(series);
    return this.#statusFrom(this.native.statusOf(code, readStep(step, ALL)));
  }

  /**
   * The set for the next outcome, or with a list of predictions, for each step ahead. With no
   * prediction, the threshold for a score of your own.
   */
  predict(data: Tracker.BandStep): Tracker.IssuedInterval<Alpha>;
  predict(data: Tracker.BandPath): Tracker.IssuedPath<Alpha>;
  predict(data: Tracker.ClassStep): Tracker.IssuedLabels<Alpha>;
  predict(stream?: Tracker.TrackerStream): Tracker.IssuedThreshold<Alpha>;
  predict(data?: unknown, options?: unknown): Tracker.Issued {
    refuseOptions(options);
    if (data === undefined) return this.#predictThreshold(UNNAMED, 1);
    const fields = readFields(data, "data", STEP_FIELDS);
    const { series } = fields;
    const code = series === undefined ? UNNAMED : this.#series.find(series);
    return code === undefined ? this.#predictNew(fields, series) : this.#predict(fields, code);
  }

  /**
   * Reports the outcome of a prediction, at any later time: its value, its label, or its score if
   * `predict` had no data. For a path, say which step it is. Returns whether the set that was
   * issued covered it.
   */
  update(
    issued: Tracker.IssuedOrId,
    y: number | Label,
    options?: { step?: number },
  ): Tracker.PerLevel<Alpha, boolean>;
  /** Reports the first steps of a path. A step without an outcome goes on waiting. */
  update(
    path: Tracker.IssuedOrId,
    y: Tracker.PathOutcomes,
  ): Tracker.PerLevel<Alpha, (boolean | undefined)[]>;
  update(issued: unknown, y: unknown, options?: unknown): unknown {
    const [id, stamp] = this.#tickets.read(issued);
    const step = options === undefined ? 0 : readStepOption(options);
    if (typeof y === "object" && isList(y) && step === 0) return this.#updatePath(id, stamp, y);
    const outcome = this.#classes ? readColumn(y, this.#classes) : readValue(y, this.#outcome);
    const { native } = this;
    const mask =
      step > 0 ? native.updateStep(id, stamp, step, outcome) : native.update(id, stamp, outcome);
    return this.#options.alphas ? this.#levelsIn(mask) : mask === 1;
  }

  /** Gives up on a prediction whose outcome will never be known, or on one step of a path. */
  forget(issued: Tracker.IssuedOrId, options?: { step?: number }): void {
    const [id, stamp] = this.#tickets.read(issued);
    const step = readStepOption(options);
    this.native.forget(id, stamp, step);
  }

  /** Frees a series that has ended, and forgets its predictions. */
  drop(series: Label): void {
    this.#series.drop(this.native, series);
  }

  /**
   * Predicts and then updates, row by row. For scores it gives each row's threshold, and for a
   * matrix of paths an interval for each cell, a row after the other.
   */
  replay(data: Tracker.BandHistory): Tracker.PerLevel<Alpha, Intervals>;
  replay(data: Tracker.ClassHistory): Tracker.PerLevel<Alpha, LabelSets>;
  replay(data: Tracker.ScoreHistory): Tracker.PerLevel<Alpha, Float64Array>;
  replay(data: unknown, options?: unknown): unknown {
    refuseOptions(options);
    const warnings = warningsOfReplay(this.native, this.#alphas, this.#options.maxPending);
    const results = this.#learn(
      data,
      this.#alphas.map((alpha) => ({ alpha, warnings })),
    );
    return this.#perLevel((level) => results[level]);
  }

  /** Learns from past rows, oldest first, without counting them as hits or misses. */
  warmStart(data: Tracker.BandHistory | Tracker.ClassHistory | Tracker.ScoreHistory): this {
    this.#learn(data, []);
    return this;
  }

  /** What `JSON.stringify` saves. `restore` continues from it bit for bit. */
  toJSON(): Saved {
    const words = { classes: this.#names?.labels, series: this.#series.saved() };
    return save(AdaptiveConformal.kind, writeState(this.native, words)[0]);
  }

  #perLevel<Value>(of: (level: number) => Value): Tracker.PerLevel<Alpha, Value> {
    const values = this.#options.alphas ? this.#alphas.map((_, level) => of(level)) : of(0);
    return values as Tracker.PerLevel<Alpha, Value>;
  }

  #updatePath(id: number, stamp: number, y: unknown): unknown {
    const outcomes = readOutcomes(y).toFloat64();
    const masks = [...call((frame) => this.native.updatePath(id, stamp, frame.all(outcomes)))];
    return this.#perLevel((level) =>
      masks.map((mask) => (mask < 0 ? undefined : ((mask >> level) & 1) === 1)),
    );
  }

  #levelsIn(mask: number): boolean[] {
    return this.#alphas.map((_, level) => ((mask >> level) & 1) === 1);
  }

  #statusFrom(counts: NativeStatus): Tracker.TrackerStatus<Alpha> {
    const { steps, pending } = counts;
    const misses = [counts.misses, ...counts.otherMisses];
    return {
      steps,
      misses: this.#perLevel((level) => misses[level]),
      coverage: this.#perLevel((level) => (steps > 0 ? 1 - misses[level] / steps : undefined)),
      pending,
    };
  }

  // This and its like are apart from their callers, where a closure would slow every step.
  #predictNew(fields: Fields, series: unknown): Tracker.Issued {
    return this.#series.withCodes([series], (codes) => this.#predict(fields, codes[0]));
  }

  #predict(fields: Fields, series: number): Tracker.Issued {
    const { prediction, lower, upper, probabilities, logits, scale, step } = fields;
    const band = lower !== undefined || upper !== undefined;
    const classes = probabilities !== undefined || logits !== undefined;
    if (prediction === undefined && !band) {
      if (classes) return this.#predictLabels(fields, series);
      if (namesOnlyStream(fields)) return this.#predictThreshold(series, readStep(step, 1));
    }
    if (classes || (band && prediction !== undefined)) {
      refuseBeside(
        fields,
        prediction === undefined ? "lower" : "prediction",
        prediction === undefined ? NOT_BANDS : NOT_POINTS,
      );
    }
    const first = band ? lower : prediction;
    if (typeof first === "object" && isList(first)) return this.#predictPath(fields, band, series);
    const low = readValue(first, band ? "lower" : "prediction");
    const high = band ? readValue(upper, "upper") : low;
    const spread = scale === undefined ? 1 : readValue(scale, "scale");
    if (step !== undefined || this.#options.alphas || (band && series !== UNNAMED)) {
      const ahead = readStep(step, 1);
      return this.#ticketOfLevels(
        this.native.predictLevels(low, high, spread, !band, series, ahead),
      );
    }
    const { native } = this;
    const reply = band
      ? native.predictBand(low, high, spread)
      : native.predict(low, spread, series);
    const issued = this.#tickets.issue(part(reply, 0), part(reply, 1)) as Tracker.IssuedInterval;
    issued.lower = part(reply, 2);
    issued.upper = part(reply, 3);
    issued.empty = part(reply, 4) === 1;
    return issued;
  }

  #ticketOfLevels(reply: number): Tracker.IssuedInterval<Alpha> {
    const ticket = this.#tickets.issue(part(reply, 0), part(reply, 1));
    const issued = ticket as Tracker.IssuedInterval<Alpha>;
    issued.lower = this.#perLevel((level) => part(reply, 2 + level));
    issued.upper = this.#perLevel((level) => part(reply, 2 + MOST_LEVELS + level));
    issued.empty = this.#perLevel((level) => part(reply, 2 + 2 * MOST_LEVELS + level) === 1);
    return issued;
  }

  #predictPath(fields: Fields, band: boolean, series: number): Tracker.IssuedPath<Alpha> {
    const levels = this.#alphas.length;
    const { id, stamp, lower, upper, empty } = predictPath(this, fields, band, series, levels);
    const steps = lower.length / levels;
    const split = <Value>(all: Value[]) =>
      this.#perLevel((level) => all.slice(level * steps, (level + 1) * steps));
    const ends = { lower: split(lower), upper: split(upper), empty: split(empty) };
    return Object.assign(this.#tickets.issue(id, stamp), ends);
  }

  #predictThreshold(series: number, step: number): Tracker.Issued {
    const reply = this.native.predictThreshold(series, step);
    this.#outcome = "score";
    const issued = this.#tickets.issue(part(reply, 0), part(reply, 1)) as Tracker.Issued & {
      threshold: unknown;
    };
    issued.threshold = this.#options.alphas ? this.#latestThresholds() : part(reply, 2);
    return issued;
  }

  #latestThresholds(): number[] {
    return this.#alphas.map((_, level) => this.native.latestThreshold(level));
  }

  /** The classes of these rows, which must have a column for each. */
  #classesOf(matrix: Numbers): Classes {
    const names = this.#names;
    const classes = this.#classes ?? new Classes(names?.labels.length ?? matrix.columns, names);
    checkColumns(matrix, classes.count, "one for each class");
    return classes;
  }

  #predictLabels(data: Fields, series: number): Tracker.Issued {
    const field = readEither(data, "probabilities", "logits");
    refuseBeside(data, field, ["scale"]);
    const given = readList(data[field], field, "an array with a number for each class");
    checkLimit(field, "columns", given.length);
    if (given.length === 0) refuse(field, "must have at least 1 class", 0, "shape-mismatch");
    const row = new Numbers(field, given, 1, given.length, false, Float64Array);
    const values = row.toFloat64();
    const step = readStep(data.step, 1);
    const classes = this.#classesOf(row);
    const { id, stamp, columns, ends } = call((frame) =>
      this.native.predictLabels(frame.all(values, row.columns), field === "logits", series, step),
    );
    this.#classes = classes;
    const all = Array.from(columns, (column) => classes.label(column));
    const start = (level: number) => ends[level - 1] ?? 0;
    return Object.assign(this.#tickets.issue(id, stamp), {
      labels: this.#perLevel((level) => all.slice(start(level), ends[level])),
      empty: this.#perLevel((level) => start(level) === ends[level]),
    });
  }

  /** The result of each origin's level. Without any, it is a warm start. */
  #learn(data: unknown, origins: Origin[]): (Intervals | LabelSets | Float64Array)[] {
    const fields = readFields(data, "data", HISTORY_FIELDS);
    const learner = new Learner(this, this.#series, fields, origins);
    if (fields.scores !== undefined) {
      refuseBeside(fields, "scores", ROW_FIELDS);
      const scores = readVector(fields.scores, "scores");
      const thresholds = learner.scores(scores);
      if (scores.length > 0) this.#outcome = "score";
      return thresholds;
    }
    if (fields.probabilities !== undefined || fields.logits !== undefined) {
      const field = readEither(fields, "probabilities", "logits");
      const matrix = readMatrixAsIs(fields[field], field);
      refuseBeside(fields, field, ["predictions", "scales", "lower", "upper"]);
      const classes = this.#classesOf(matrix);
      const sets = learner.labels(matrix, classes);
      if (matrix.length > 0) this.#classes = classes;
      return sets;
    }
    if (fields.predictions !== undefined) refuseBeside(fields, "predictions", NOT_POINTS);
    return learner.bands();
  }
}
