import { CQR, type Intervals, SplitConformal } from "coverset";
import { type Random, seeded, times } from "../../samples/random";
import { alpha, count, range, seed, type Values } from "../../state/settings";

export const settings = {
  alpha,
  n: count("Calibration points", 1000, [20, 50, 100, 200, 500, 1000, 2000, 5000]),
  fan: range("Noise grows along x", 1, [0, 1, 0.05], (share) => `${Math.round(1 + 7 * share)}×`),
  worn: range("Old sensor's noise", 2, [1, 3, 0.1], (factor) => `${factor}×`),
  seed,
};

export type Setup = Values<typeof settings>;

export const [NEW, OLD] = ["New sensor", "Old sensor"];
/** How much each site scales the noise. */
const SITES: Record<string, number> = { Indoors: 0.8, Outdoors: 1, Rooftop: 1.6 };
export const HELD_OUT = 4000;

/** What a model says of each row. It knows that the noise grows, but nothing of sensors or sites. */
export interface Outputs {
  x: number[];
  groups: string[];
  predictions: number[];
  scales: number[];
  lower: number[];
  upper: number[];
}

export interface Readings extends Outputs {
  sites: string[];
  y: number[];
}

export function outputs(x: number[], groups: string[], fan: number): Outputs {
  const predictions = x.map((at) => Math.sin(0.8 * at));
  const scales = x.map((at) => (0.75 * (1 + 0.7 * fan * at)) / (1 + 3.5 * fan));
  const shifted = (by: number): number[] =>
    predictions.map((value, row) => value + by * scales[row]);
  return { x, groups, predictions, scales, lower: shifted(-0.9), upper: shifted(1.9) };
}

export function sample(size: number, setup: Setup, random: Random): Readings {
  const x = times(size, () => 10 * random.uniform());
  const groups = x.map(() => (random.uniform() < 0.2 ? OLD : NEW));
  const sites = x.map(() => {
    const draw = random.uniform();
    return draw < 0.5 ? "Indoors" : draw < 0.88 ? "Outdoors" : "Rooftop";
  });
  const rows = outputs(x, groups, setup.fan);
  const y = rows.predictions.map((prediction, row) => {
    const skewed = 2.2 * Math.expm1(0.35 * random.normal());
    const unknown = SITES[sites[row]] * (groups[row] === OLD ? setup.worn : 1);
    return prediction + skewed * rows.scales[row] * unknown;
  });
  return { ...rows, sites, y };
}

export function simulate(setup: Setup): Record<"calibration" | "heldOut", Readings> {
  return {
    calibration: sample(setup.n, setup, seeded(setup.seed)),
    heldOut: sample(HELD_OUT, setup, seeded(setup.seed, 1)),
  };
}

export interface Method {
  name: string;
  about: string;
  predict(rows: Outputs, alpha: number): Intervals;
}

export function calibrate({ predictions, scales, lower, upper, groups, y }: Readings): Method[] {
  const split = SplitConformal.calibrate({ predictions, y });
  const scaled = SplitConformal.calibrate({ predictions, scales, y });
  const cqr = CQR.calibrate({ lower, upper, y });
  const mondrian = SplitConformal.calibrate({ predictions, groups, y });
  return [
    {
      name: "Split",
      about: "One width for everyone.",
      predict: ({ predictions }, alpha) => split.predict({ predictions }, { alpha }),
    },
    {
      name: "Scaled",
      about: "Wider where more error is expected.",
      predict: ({ predictions, scales }, alpha) =>
        scaled.predict({ predictions, scales }, { alpha }),
    },
    {
      name: "CQR",
      about: "The model's quantiles, corrected.",
      predict: ({ lower, upper }, alpha) => cqr.predict({ lower, upper }, { alpha }),
    },
    {
      name: "Mondrian",
      about: "A promise for each sensor.",
      predict: ({ predictions, groups }, alpha) =>
        mondrian.predict({ predictions, groups }, { alpha }),
    },
  ];
}
