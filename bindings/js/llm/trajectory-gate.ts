import { place } from "../base/error.js";
import { call } from "../base/frame.js";
import { readVector } from "../base/inputs/arrays.js";
import { type Fields, readOptions } from "../base/inputs/fields.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { Label } from "../base/inputs/types.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import type { LevelOptions, ThresholdOptions } from "../calibration/types.js";
import core from "../generated/llm/trajectory_gate.js";
import { type Candidate, readArray, readRow, shortlistOf } from "./candidates.js";
import { scoreClaims } from "./claim-scores.js";
import { percent } from "./gate-text.js";
import type { Truth } from "./gate-types.js";
import {
  type GradedReply,
  hear,
  located,
  MESSAGES,
  type ModelReply,
  sameKind,
} from "./model-reply.js";
import { withLabel } from "./records.js";

export type CheckedStep =
  | { candidates: readonly Candidate[]; truth: Truth | readonly Truth[] }
  | ((GradedReply | { candidates: readonly Candidate[] }) & { correct: boolean });

export interface TrajectoryExample {
  /** Every step of one run, in which each wrong step was corrected before the next. */
  steps: readonly CheckedStep[];
  /** Such as a kind of task, which is known before the run. Give it in every run or in none. */
  group?: Label;
  /** The user or project that the run comes from. The promise is then for a new one. */
  cluster?: Label;
}

export type StepDecision<Answer = string> = {
  reason: "confident" | "low-confidence" | "no-answer" | "too-few-samples" | "not-certified";
  /** The reason as a sentence. */
  message: string;
  /** For the person who is asked: the three likeliest candidates. */
  shortlist: Candidate[];
} & ({ action: "answer"; answer: Answer } | { action: "defer"; answer?: undefined });

const FIELDS = ["steps", "group", "cluster"];
const DECIDE_OPTIONS = ["alpha", "group"];
const NO_LABEL = {};

function readRuns(value: unknown) {
  const runs = readArray(value, "runs", "{ steps }");
  const { length } = runs;
  const lists = new Array<readonly unknown[]>(length);
  let groups: unknown[] | undefined;
  let clusters: unknown[] | undefined;
  let total = 0;
  for (let row = 0; row < length; row++) {
    const { steps, group, cluster } = readRow(runs[row], "runs", row, FIELDS);
    lists[row] = Array.isArray(steps)
      ? steps
      : readArray(steps, place("steps", row), "{ candidates, truth }");
    total += lists[row].length;
    checkLimit("steps", "rows", total);
    groups = withLabel(groups, group, row, length);
    clusters = withLabel(clusters, cluster, row, length);
  }
  return { ...scoreSteps(lists, total), conditions: { groups, clusters } };
}

function scoreSteps(runs: readonly (readonly unknown[])[], total: number) {
  let samples: Float64Array | undefined;
  let graded: boolean | undefined;
  let count = 0;
  const scores = scoreClaims(runs, total, (row, confidences, correct, first) => {
    const steps = runs[row];
    let at = first;
    let step = 0;
    try {
      for (; step < steps.length; step++) {
        const heard = hear(steps[step], NO_LABEL);
        graded = sameKind(heard, graded);
        if (heard.confidence === -Infinity) continue;
        if (heard.samples > 0) {
          samples ??= new Float64Array(total);
          samples[count + at - first] = heard.samples;
        }
        confidences[at] = heard.confidence;
        correct[at++] = heard.correct ? 1 : 0;
      }
    } catch (error) {
      throw located(error, "steps", row, step);
    }
    count += at - first;
    return at;
  });
  return { scores, samples: samples?.subarray(0, count), graded };
}

/** Lets an agent act alone, so that a whole run has no wrong step taken without asking. */
export class TrajectoryGate extends Calibrated {
  /** @internal */
  static readonly kind = "TrajectoryGate";
  /** For calls without options, which would spend most of their time finding it again. */
  #usualThreshold: number | undefined;
  readonly #state = this.calibration.state as { graded: boolean; minSamples: number };

  private constructor(calibration: Calibration) {
    super(calibration);
  }

  /** Calibrates on whole runs whose steps have been checked. */
  static calibrate(runs: readonly TrajectoryExample[], options?: LevelOptions): TrajectoryGate {
    const level = readLevel(readOptions(options, LEVEL_OPTIONS));
    const { scores, samples, graded, conditions } = readRuns(runs);
    const kind = core().TrajectoryGate;
    const native = call((frame) => kind.create(frame.all(samples), !!graded));
    return new TrajectoryGate(
      Calibration.ofScores(kind, native, conditions, level, readVector(scores, "runs")),
    );
  }

  /** @internal */
  static fromState(state: Fields, version: number): TrajectoryGate {
    return new TrajectoryGate(Calibration.restore(core().TrajectoryGate, state, version));
  }

  /** What the gate guarantees, in a sentence to quote. */
  get promise(): string {
    const sure = this.delta ? `, with ${percent(1 - this.delta)} confidence` : "";
    return `Of runs drawn like its ${this.size} calibration runs, at least ${percent(1 - this.alpha)} take no wrong step without asking${sure}.`;
  }

  /** "answer" to take this step alone, or "defer" to ask first. Keep the options for a whole run. */
  decide<Answer = string>(
    reply: ModelReply<Answer>,
    options?: { group?: Label; alpha?: number },
  ): StepDecision<Answer> {
    const usual = options === undefined ? this.#usualThreshold : undefined;
    const threshold =
      usual ?? this.threshold(readOptions(options, DECIDE_OPTIONS) as ThresholdOptions);
    if (options === undefined) this.#usualThreshold = threshold;
    const { graded, minSamples } = this.#state;
    const heard = hear(reply);
    let reason: StepDecision["reason"] = "not-certified";
    if (threshold < Infinity) {
      sameKind(heard, graded);
      if (heard.confidence === -Infinity) reason = "no-answer";
      else if (heard.samples < minSamples) reason = "too-few-samples";
      else reason = heard.confidence > threshold ? "confident" : "low-confidence";
    }
    const message = MESSAGES[reason];
    const shortlist = shortlistOf(heard.ranked);
    return reason === "confident"
      ? { action: "answer", answer: heard.answer as Answer, reason, message, shortlist }
      : { action: "defer", reason, message, shortlist };
  }

  /** The scores of new checked runs: the highest confidence among the wrong steps. */
  score(runs: readonly TrajectoryExample[]): Float64Array {
    return readRuns(runs).scores;
  }
}
