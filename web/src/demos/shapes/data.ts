import {
  CTI,
  type Distribution,
  DistributionalConformal,
  logDensity,
  R2CConformal,
  type Sets,
} from "coverset";
import { pairs, sum } from "d3-array";
import { grid, type Random, seeded, times } from "../../samples/random";
import { alpha, choice, range, seed, type Values } from "../../state/settings";

export const settings = {
  alpha,
  x: range("Look at x", 8, [0, 10, 0.1]),
  model: choice("Model", { right: "Right", bold: "Overconfident", off: "Off target" }),
  cloud: choice("Cloud", { crescent: "Crescent", ring: "Ring", lumps: "Two lumps" }),
  seed,
};

export type Setup = Values<typeof settings>;

export const Y = [-6, 6];
export const EDGES = grid(Y, 31);
const BIN_CENTRES = pairs(EDGES, (from, to) => (from + to) / 2);
const NOISE = 0.45;
const UPPER_SHARE = 0.6;

/** How far each branch lies from the middle. */
const fork = (x: number): number => 3.6 / (1 + Math.exp(5 - x));

/** A model's forecast for each x, as a mixture and as a probability for each bin. */
export interface Forecasts {
  distribution: Distribution;
  probabilities: number[][];
}

export function forecast(xs: number[], model: Setup["model"]): Forecasts {
  const sd = model === "bold" ? NOISE / 2 : NOISE;
  const reach = model === "off" ? 0.7 : 1;
  const mixture = (at: number[]): Distribution => ({
    family: "mixture",
    weights: at.map(() => [UPPER_SHARE, 1 - UPPER_SHARE]),
    means: at.map((x) => [reach * fork(x), -reach * fork(x)]),
    sds: at.map(() => [sd, sd]),
  });
  const probabilities = xs.map((x) => {
    const heights = Array.from(logDensity(mixture([x]), BIN_CENTRES), Math.exp);
    const total = sum(heights);
    return heights.map((height) => height / total);
  });
  return { distribution: mixture(xs), probabilities };
}

export type Sample = Forecasts & { x: number[]; y: number[] };

function sample(size: number, model: Setup["model"], random: Random): Sample {
  const x = times(size, () => 10 * random.uniform());
  const y = x.map(
    (at) => (random.uniform() < UPPER_SHARE ? 1 : -1) * fork(at) + NOISE * random.normal(),
  );
  return { ...forecast(x, model), x, y };
}

export function simulate({ model, seed }: Setup): Record<"calibration" | "heldOut", Sample> {
  return {
    calibration: sample(1000, model, seeded(seed)),
    heldOut: sample(1500, model, seeded(seed, 1)),
  };
}

export interface Method {
  name: "PIT" | "CTI" | "R2C";
  about: string;
  predict(
    rows: Forecasts,
    alpha: number,
  ): Sets<{ lower: number; upper: number; empty: boolean } | number[][], number[]>;
  /** The density above which an outcome is in the set, if it is the same for all rows. */
  level?(alpha: number): number;
}

export function calibrate({ distribution, probabilities, y }: Sample): Method[] {
  const pit = DistributionalConformal.calibrate({ distribution, y });
  const cti = CTI.calibrate({ distribution, y });
  const r2c = R2CConformal.calibrate({ probabilities, y }, { binEdges: EDGES });
  return [
    {
      name: "PIT",
      about: "One interval, between two quantiles.",
      predict: ({ distribution }, alpha) => pit.predict({ distribution }, { alpha }),
    },
    {
      name: "CTI",
      about: "Wherever the density is above one level.",
      predict: ({ distribution }, alpha) => cti.predict({ distribution }, { alpha }),
      level: (alpha) => Math.exp(-cti.threshold({ alpha })),
    },
    {
      name: "R2C",
      about: "A classifier's bins, likeliest first.",
      predict: ({ probabilities }, alpha) => r2c.predict({ probabilities }, { alpha }),
    },
  ];
}
