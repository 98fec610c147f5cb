import { CoversetError, refuse, type Warning } from "../base/error.js";
import { type Block, call, forEachChunk, NONE } from "../base/frame.js";
import { Numbers, readList, readVector } from "../base/inputs/arrays.js";
import {
  type Fields,
  readChoice,
  readEither,
  readFields,
  readOptions,
  refuseOption,
} from "../base/inputs/fields.js";
import { checkLimit } from "../base/inputs/limits.js";
import { readProbabilities } from "../base/inputs/probabilities.js";
import type { Label } from "../base/inputs/types.js";
import { type Saved, save, savedArray } from "../base/saving.js";
import { calibrationCore } from "../legacy/core.js";
import { Handle } from "../legacy/handle.js";
import { Intervals, newBounds } from "../sets/intervals.js";
import type { LabelSets } from "../sets/label-sets.js";
import type { Origin } from "../sets/sets.js";
import { BandRows, readFinite, readScale, refuseBeside } from "./band-feed.js";
import { part, streamsCore } from "./core.js";
import { LabelFeed } from "./label-feed.js";
import { restoreInto, saveState } from "./state.js";
import { TicketDesk } from "./tickets.js";
import { FEEDS, type Feed, TRACKER_OPTIONS, TrackerSettings } from "./tracker-settings.js";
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
const NO_WARNINGS: Origin = { alpha: 0, warnings: () => [] };

/** Other methods take an `alpha` with each call, and ignoring one would overstate the coverage. */
function refuseOptions(options: unknown): void {
  if (options === undefined) return;
  refuseOption("options", "must be left out: a tracker's alpha is set in its constructor", options);
}

/**
 * Prediction sets for a stream that may drift: the long-run share of misses is alpha, whatever the
 * data do. Call `predict`, and `update` whenever the outcome is known.
 */
export class AdaptiveConformal extends Handle {
  /** @internal */
  static readonly kind = "AdaptiveConformal";
  readonly #settings: TrackerSettings;
  readonly #tickets = new TicketDesk();
  #feed: Feed | undefined;
  #labels: LabelFeed | undefined;

  constructor(options?: Tracker.TrackerOptions) {
    const settings = new TrackerSettings(readOptions(options, TRACKER_OPTIONS));
    super(settings.create());
    this.#settings = settings;
  }

  /** @internal */
  static fromState(state: Fields): AdaptiveConformal {
    const tracker = new AdaptiveConformal(state.options as Tracker.TrackerOptions);
    return restoreInto(tracker, () => {
      const numbers = savedArray(state.numbers, "numbers", Float64Array);
      call((frame) => streamsCore().trackerRestore(tracker.address, frame.all(numbers)));
      tracker.#tickets.inherited = part(streamsCore().trackerStatus(tracker.address), 0);
      if (state.feed === undefined) return;
      tracker.#feed = readChoice(state.feed, "feed", FEEDS);
      tracker.#settings.checkSuits(tracker.#feed);
      if (tracker.#feed !== "class probabilities") return;
      tracker.#labels = LabelFeed.fromState(tracker.#settings, state.labels as Fields);
    });
  }

  get alpha(): number {
    return this.#settings.alpha;
  }

  get method(): Tracker.TrackerMethod {
    return this.#settings.method;
  }

  get status(): Tracker.TrackerStatus {
    const reply = streamsCore().trackerStatus(this.address);
    const [steps, misses] = [part(reply, 1), part(reply, 2)];
    return {
      steps,
      misses,
      coverage: steps > 0 ? 1 - misses / steps : undefined,
      pending: part(reply, 4),
    };
  }

  get warnings(): Warning[] {
    const { alpha, sides, method, maxPending } = this.#settings;
    const needed = calibrationCore().pointsNeeded(sides === "equal-tailed" ? alpha / 2 : alpha, 0);
    const reply = streamsCore().trackerStatus(this.address);
    const [seen, dropped, window] = [part(reply, 3), part(reply, 5), part(reply, 6)];
    const warnings: Warning[] = [];
    const needs = `alpha ${alpha} needs at least ${needed} scores`;
    if (window < needed && method !== "auto") {
      const message = `${needs}, but the window holds ${window}, so sets are often the whole space. Widen it.`;
      warnings.push({ code: "too-few-points", message });
    } else if (seen < Math.min(needed, window)) {
      const message = `${needs}, but the tracker had seen ${seen}. Sets are the whole space until then. Give warmStart some past rows.`;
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
    if (data === undefined) {
      const [issued, threshold] = this.#predictScore("scores", NONE);
      (issued as Tracker.IssuedThreshold).threshold = threshold;
      return issued as Tracker.IssuedThreshold;
    }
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
    const low = band ? readFinite(lower, "lower") : readFinite(prediction, "prediction");
    const high = band ? readFinite(upper, "upper") : low;
    const scale = readScale(fields.scale);
    const feed = this.#checkFeed(band ? "bands" : "predictions");
    const reply = streamsCore().trackerPredictBand(this.address, low, high, scale);
    this.#feed = feed;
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
    const labels = this.#labels;
    if (!labels && this.#feed !== "scores") {
      return streamsCore().trackerUpdateBand(this.address, id, stamp, readFinite(y, "y")) === 1;
    }
    const score = labels ? labels.scoreOf(id, y) : readFinite(y, "score");
    const covered = streamsCore().trackerUpdateScore(this.address, id, stamp, score) === 1;
    labels?.drop(id);
    return covered;
  }

  /** Gives up on a prediction whose outcome will never be known. */
  forget(issued: Tracker.IssuedOrId): void {
    const [id, stamp] = this.#tickets.read(issued);
    streamsCore().trackerForget(this.address, id, stamp);
    this.#labels?.drop(id);
  }

  /** Predicts and then updates, row by row. For scores it gives each row's threshold. */
  replay(data: Tracker.BandHistory): Intervals;
  replay(data: Tracker.ClassHistory): LabelSets;
  replay(data: Tracker.ScoreHistory): Float64Array;
  replay(data: unknown, options?: unknown): Intervals | LabelSets | Float64Array | undefined {
    refuseOptions(options);
    return this.#learn(data, true);
  }

  /** Learns from past rows, oldest first, without counting them as hits or misses. */
  warmStart(data: Tracker.BandHistory | Tracker.ClassHistory | Tracker.ScoreHistory): this {
    this.#learn(data, false);
    return this;
  }

  /** What `JSON.stringify` saves. `restore` continues from it bit for bit. */
  toJSON(): Saved {
    const numbers = saveState((state) => streamsCore().trackerSave(this.address, state));
    const state = {
      options: this.#settings.state(),
      feed: this.#feed,
      labels: this.#labels?.state(),
      numbers,
    };
    return save(AdaptiveConformal.kind, state);
  }

  #checkFeed(feed: Feed): Feed {
    if (this.#feed === undefined) this.#settings.checkSuits(feed);
    else if (this.#feed !== feed) {
      const message = `data: this tracker follows ${this.#feed}, got ${feed}. Use one tracker for each.`;
      throw new CoversetError("invalid-input", message);
    }
    return feed;
  }

  #predictScore(feed: Feed, subject: Block): [Tracker.Issued, threshold: number] {
    this.#checkFeed(feed);
    const reply = streamsCore().trackerPredictScore(this.address, subject);
    this.#feed = feed;
    this.#labels?.drop(part(reply, 3));
    return [this.#tickets.issue(part(reply, 0), part(reply, 1)), part(reply, 2)];
  }

  #predictLabels(data: Fields): Tracker.IssuedLabels {
    const field = readEither(data, "probabilities", "logits");
    refuseBeside(data, field, ["scale"]);
    const given = readList(data[field], field, "an array with a number for each class");
    checkLimit(field, "columns", given.length);
    if (given.length === 0) refuse(field, "must have at least 1 class", 0, "shape-mismatch");
    const row = owned(new Numbers(field, given, 1, given.length, false, Float64Array));
    const labels = this.#labels ?? new LabelFeed(this.#settings, row.columns);
    const scores = labels.scoreRow(row);
    const [issued, threshold] = call((frame) =>
      this.#predictScore("class probabilities", frame.all(scores)),
    );
    this.#labels = labels;
    labels.keep(issued.id, scores);
    const set = labels.sets(row, Float64Array.of(threshold), NO_WARNINGS).at(0);
    return Object.assign(issued, { labels: set, empty: set.length === 0 });
  }

  #learn(data: unknown, counted: boolean): Intervals | LabelSets | Float64Array | undefined {
    const fields = readFields(data, "data", HISTORY_FIELDS);
    const { warnings, alpha } = this;
    const origin = { alpha, warnings: () => warnings };
    if (fields.scores !== undefined) {
      refuseBeside(fields, "scores", HISTORY_FIELDS);
      return this.#learnScores(readVector(fields.scores, "scores").toFloat64(), "scores", counted);
    }
    if (fields.probabilities !== undefined || fields.logits !== undefined) {
      const matrix = owned(readProbabilities(fields));
      refuseBeside(fields, matrix.field, ["predictions", "scales", "lower", "upper"]);
      const labels = this.#labels ?? new LabelFeed(this.#settings, matrix.columns);
      const thresholds = this.#learnScores(
        labels.scoreLabels(matrix, fields.y),
        "class probabilities",
        counted,
      );
      if (matrix.length > 0) this.#labels = labels;
      return counted ? labels.sets(matrix, thresholds, origin) : undefined;
    }
    const points = fields.lower === undefined && fields.upper === undefined;
    if (fields.predictions !== undefined) refuseBeside(fields, "predictions", NOT_POINTS);
    const rows = new BandRows(fields, points);
    const feed = this.#checkFeed(points ? "predictions" : "bands");
    const bounds = counted ? newBounds(rows.length) : undefined;
    rows.replay(this.address, bounds);
    if (rows.length > 0) this.#feed = feed;
    return bounds && new Intervals(bounds, origin);
  }

  /** Replaces the scores with their thresholds. */
  #learnScores(scores: Float64Array, feed: Feed, counted: boolean): Float64Array {
    this.#checkFeed(feed);
    const { address } = this;
    forEachChunk(scores.length, 8, (chunk) => streamsCore().trackerCheckScores(chunk.rows(scores)));
    forEachChunk(scores.length, 16, (chunk) => {
      streamsCore().trackerReplayScores(
        address,
        chunk.rows(scores),
        counted ? chunk.out(scores) : NONE,
      );
    });
    if (scores.length > 0) this.#feed = feed;
    return scores;
  }
}

/** Our own copy, in doubles: a row then scores the same in every call, whatever its precision. */
function owned(matrix: Numbers): Numbers {
  const { field, length, columns } = matrix;
  return new Numbers(field, matrix.toFloat64(), length, columns, false, Float64Array);
}
