import { SplitConformal } from "coverset";
import { take } from "../../../../workbench/base/take";
import { seeded, splitRows, times } from "../../samples/random";
import { newYork } from "../../samples/weather";
import { alpha, choice, count, range, seed, type Values } from "../../state/settings";

export const settings = {
  alpha,
  n: count("Calibration points", 200, [3, 5, 8, 9, 12, 19, 30, 50, 75, 100, 150, 200, 300, 500]),
  data: choice("Data", { weather: "New York highs", simulated: "Simulated" }),
  model: choice("Model", { good: "Good", poor: "Poor" }),
  // The page opens on an ordinary draw. The histogram shows the lucky and the unlucky ones.
  seed: { ...seed, initial: 4 },
  draws: range("Draws", 1, [1, 20_000, 1]),
};

export type Setup = Values<typeof settings>;

export interface Population {
  x: Float64Array;
  y: Float64Array;
  predictions: Float64Array;
  predict(x: number): number;
}

const SIMULATED_HELD_OUT = 10_000;

const seasons = (day: number): number => 17 - 13 * Math.cos((2 * Math.PI * (day - 22)) / 365);
const wave = (x: number): number => 1.6 * Math.sin(0.9 * x) + 0.25 * x;

/** The models are fixed formulas: conformal prediction does not ask where a model came from. */
export function population(setup: Pick<Setup, "data" | "model" | "seed" | "n">): Population {
  const good = setup.model === "good";
  if (setup.data === "weather") {
    const predict = good ? seasons : () => 17;
    const x = Float64Array.from(newYork, (day) => day.dayOfYear);
    const y = Float64Array.from(newYork, (day) => day.high);
    return { x, y, predict, predictions: x.map(predict) };
  }
  const random = seeded(setup.seed);
  const predict = good ? wave : (x: number) => 0.25 * x;
  const x = Float64Array.from(times(SIMULATED_HELD_OUT + setup.n, () => 10 * random.uniform()));
  const y = x.map((value) => wave(value) + 0.6 * random.normal());
  return { x, y, predict, predictions: x.map(predict) };
}

export type Rows = Omit<Population, "predict">;

/** The seed's `index`th way to pick calibration rows, and the model calibrated on them. */
export function draw(
  all: Population,
  { n, seed }: Pick<Setup, "n" | "seed">,
  index: number,
): { calibration: Rows; heldOut: Rows; model: SplitConformal } {
  const [calibration, heldOut] = splitRows(all.x.length, n, seeded(seed, index)).map((rows) => ({
    x: take(all.x, rows),
    y: take(all.y, rows),
    predictions: take(all.predictions, rows),
  }));
  const { predictions, y } = calibration;
  return { calibration, heldOut, model: SplitConformal.calibrate({ predictions, y }) };
}
