import {
  type Fields,
  readChoice,
  readPositive,
  readShare,
  readWhole,
  refuseOption,
} from "../base/inputs/fields.js";
import { LabelIndex } from "../base/inputs/labels.js";
import type { Label, Range } from "../base/inputs/types.js";
import { readBandShape, type Sides } from "../legacy/band.js";
import { CLASS_SCORE_OPTIONS, ClassScore } from "../legacy/class-score.js";
import { streamsCore } from "./core.js";
import type { TrackerMethod } from "./tracker-types.js";

export const TRACKER_OPTIONS = [
  "alpha",
  "method",
  "gamma",
  "window",
  "sides",
  "range",
  "classes",
  "maxPending",
  ...CLASS_SCORE_OPTIONS,
];

/** What a tracker is fed. The first call decides, because their scores are not comparable. */
export const FEEDS = ["predictions", "bands", "class probabilities", "scores"] as const;
export type Feed = (typeof FEEDS)[number];

// The orders of TrackerMethod and TrackerSides in C++.
const METHODS: readonly TrackerMethod[] = ["auto", "aci", "dtaci", "pid", "decay"];
const SIDES: readonly Sides[] = ["symmetric", "equal-tailed", "lower", "upper"];
const MOST = 1_000_000;

export class TrackerSettings {
  readonly alpha: number;
  readonly method: TrackerMethod;
  readonly gamma: number | undefined;
  readonly window: number | undefined;
  readonly sides: Sides;
  readonly range: Range;
  readonly maxPending: number;
  readonly score: ClassScore;
  readonly classes: LabelIndex | undefined;

  constructor(options: Fields) {
    this.alpha = readShare(options.alpha, "alpha", 0.1);
    this.gamma = options.gamma === undefined ? undefined : readPositive(options.gamma, "gamma");
    const implied = options.method === undefined && this.gamma !== undefined;
    this.method = implied ? "aci" : readChoice(options.method, "method", METHODS);
    if (this.gamma !== undefined && (this.method === "auto" || this.method === "dtaci")) {
      refuseOption(
        "gamma",
        `must be left out, because "${this.method}" sets its own steps`,
        this.gamma,
      );
    }
    this.window =
      options.window === undefined ? undefined : readWhole(options.window, "window", 1, MOST);
    ({ sides: this.sides, range: this.range } = readBandShape(options));
    this.maxPending = readWhole(options.maxPending, "maxPending", 1, MOST, 100_000);
    this.score = new ClassScore(options);
    this.classes =
      options.classes === undefined ? undefined : LabelIndex.of(options.classes, "classes");
  }

  /** Makes the C++ tracker, and returns its address. */
  create(): number {
    const { alpha, gamma = 0, window = 0, range, maxPending } = this;
    const [method, sides] = [METHODS.indexOf(this.method), SIDES.indexOf(this.sides)];
    return streamsCore().newTracker(method, alpha, gamma, window, sides, ...range, maxPending);
  }

  /** Refuses an option that this feed would ignore. */
  checkSuits(feed: Feed): void {
    const rule = `must be left out for a tracker of ${feed}`;
    if (feed !== "class probabilities") {
      if (this.classes) refuseOption("classes", rule, this.classes.labels);
      if (this.score.options.score !== "lac") refuseOption("score", rule, this.score.options.score);
    }
    if (feed === "predictions" || feed === "bands") return;
    if (this.sides !== "symmetric") refuseOption("sides", rule, this.sides);
    if (this.range.some(Number.isFinite)) refuseOption("range", rule, this.range);
  }

  state(): { classes: Label[] | undefined } {
    const { score, classes, ...plain } = this;
    return { ...plain, ...score.options, classes: classes?.labels };
  }
}
