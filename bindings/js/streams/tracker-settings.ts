// Reads a tracker's options.
import { call } from "../base/frame.js";
import { isList } from "../base/inputs/arrays.js";
import {
  namesOf,
  readChoice,
  readOptions,
  readPositive,
  readShare,
  readWhole,
  refuseOption,
} from "../base/inputs/fields.js";
import { LabelIndex } from "../base/inputs/labels.js";
import { CLASS_SCORE_OPTIONS, readClassScore } from "../classification/class-score.js";
import core from "../generated/streams/adaptive_conformal.js";
import type { AdaptiveConformal as Native } from "../generated/types.js";
import { readBandShape } from "../sets/band.js";
import type { TrackerMethod } from "./tracker-types.js";

const OPTIONS = [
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
/** Of a window, of pending predictions and of steps. */
export const MOST = 1_000_000;
/** kMostLevels in C++. */
export const MOST_LEVELS = 30;

/** The options that results and messages name. */
export interface ShownOptions {
  /** The first level. */
  readonly alpha: number;
  /** Every level, if they were given as a list. */
  readonly alphas?: ArrayLike<number> | undefined;
  readonly method: TrackerMethod;
  readonly maxPending: number;
}

let methods: TrackerMethod[] | undefined;

function readLevels(value: unknown): Float64Array | undefined {
  if (!isList(value)) return undefined;
  if (value.length < 1 || value.length > MOST_LEVELS)
    refuseOption("alpha", `must have 1 to ${MOST_LEVELS} levels`, value.length);
  return Float64Array.from(value as ArrayLike<unknown>, (alpha) => readShare(alpha, "alpha"));
}

/** A C++ tracker, for an AdaptiveConformal to take over. */
export class NewTracker {
  readonly native: Native;
  readonly options: ShownOptions;
  readonly classes: LabelIndex | undefined;

  constructor(native: Native, options: ShownOptions, classes: LabelIndex | undefined) {
    this.native = native;
    this.options = options;
    this.classes = classes;
  }

  static read(given: unknown): NewTracker {
    const options = readOptions(given, OPTIONS);
    const alphas = readLevels(options.alpha);
    const alpha = readShare(alphas?.[0] ?? options.alpha, "alpha", 0.1);
    const gamma = readPositive(options.gamma, "gamma", 0);
    methods ??= namesOf(core().TrackerMethod);
    const implied = options.method === undefined && gamma > 0;
    const method = implied ? "aci" : readChoice(options.method, "method", methods);
    const window = readWhole(options.window, "window", 1, MOST, 0);
    const shape = readBandShape(options);
    const maxPending = readWhole(options.maxPending, "maxPending", 1, MOST, 100_000);
    const score = readClassScore(options);
    const classes = readClassNames(options.classes);
    const native = call((frame) =>
      core().AdaptiveConformal.create(
        { alpha, method: core().TrackerMethod[method], gamma, window, shape, maxPending },
        frame.all(alphas),
        score,
        classes !== undefined,
        classes?.labels.length ?? 0,
      ),
    );
    return new NewTracker(native, { alpha, alphas, method, maxPending }, classes);
  }
}

export function readClassNames(value: unknown): LabelIndex | undefined {
  return value === undefined ? undefined : LabelIndex.of(value, "classes");
}
