import {
  AdaptiveConformal,
  DriftAlarm,
  type DriftStatus,
  type Intervals,
  SplitConformal,
} from "coverset";
import { pairs } from "d3-array";
import { francCredit, weatherCredit } from "../../samples/credits";
import { euroFranc } from "../../samples/euro-franc";
import { seeded, times } from "../../samples/random";
import { newYork } from "../../samples/weather";
import { alpha, choice, type ListSetting, range, seed, type Values } from "../../state/settings";

export const STEPS = 1000;
export const WARM_UP = 100;
export const DELTA = 0.01;

export const settings = {
  alpha,
  stream: choice("Stream", {
    noise: "Noise",
    level: "Level",
    price: "Swiss franc",
    weather: "New York",
  }),
  seed,
  step: range("Step", 700, [1, STEPS, 1]),
  shifts: { kind: "list", initial: [300] } as ListSetting,
};

export type Setup = Values<typeof settings>;

/** Each value is a model's error, so its prediction is always 0. */
export interface Stream {
  warmUp: number[];
  y: number[];
  label: string;
  domain: [number, number];
  /** For real data: the date of each step, what to look for, and whom to thank. */
  real?: { dates: string[]; story: string; credit: string };
}

const divide = (all: number[]): Pick<Stream, "warmUp" | "y"> => ({
  warmUp: all.slice(0, WARM_UP),
  y: all.slice(WARM_UP, WARM_UP + STEPS),
});

const datesOf = (days: { date: string }[]): string[] =>
  days.slice(WARM_UP + 1).map((day) => day.date);

export function makeStream({ stream, seed, shifts }: Setup): Stream {
  if (stream === "price") {
    const story =
      "On 15 January 2015 the Swiss National Bank let the franc float, and the euro fell 14% in a day, far off these charts.";
    return {
      ...divide(pairs(euroFranc, (before, after) => 100 * (after.francs / before.francs - 1))),
      label: "Daily change in the euro, %",
      domain: [-2, 2],
      real: { dates: datesOf(euroFranc), story, credit: francCredit },
    };
  }
  if (stream === "weather") {
    const days = newYork.filter((day) => day.date >= "2012-06-15");
    const story =
      "The calibration is from a summer, and the weather swings more in winter and spring.";
    return {
      ...divide(pairs(days, (before, after) => after.high - before.high)),
      label: "Change in the day's high, °C",
      domain: [-18, 18],
      real: { dates: datesOf(days), story, credit: weatherCredit },
    };
  }
  const random = seeded(seed);
  const errors = times(WARM_UP + STEPS, (index) => {
    const shifted = shifts.filter((at) => at <= index - WARM_UP).length % 2;
    return stream === "noise" ? random.normal() * (1 + 3 * shifted) : random.normal() + 5 * shifted;
  });
  return { ...divide(errors), label: "The model's error", domain: [-13, 13] };
}

export interface Run {
  y: number[];
  methods: { name: string; about: string; sets: Intervals }[];
  evidence: Float64Array;
  alarm: DriftStatus;
}

const withPredictions = (y: number[]): { predictions: Float64Array; y: number[] } => ({
  predictions: new Float64Array(y.length),
  y,
});

/** Runs each method over the first `steps` values. None of them sees a value before it predicts it. */
export function run(stream: Stream, steps: number, alpha: number): Run {
  const past = withPredictions(stream.warmUp);
  const live = withPredictions(stream.y.slice(0, steps));
  const fixed = SplitConformal.calibrate(past, { alpha });
  const track = (method: "aci" | "auto"): Intervals => {
    const tracker = new AdaptiveConformal({ alpha, method });
    const sets = tracker.warmStart(past).replay(live);
    tracker.dispose();
    return sets;
  };
  const watcher = new DriftAlarm({ reference: fixed.scores, delta: DELTA });
  const evidence = watcher.replay(fixed.score(live));
  const alarm = watcher.status;
  watcher.dispose();
  const methods = [
    {
      name: "Fixed",
      about: "Calibrated once, before the stream.",
      sets: fixed.predict({ predictions: live.predictions }),
    },
    { name: "ACI", about: "Nudges its level after each hit or miss.", sets: track("aci") },
    {
      name: "Coverset's default",
      about: "Built for sudden change, with nothing to tune.",
      sets: track("auto"),
    },
  ];
  return { y: live.y, methods, evidence, alarm };
}
