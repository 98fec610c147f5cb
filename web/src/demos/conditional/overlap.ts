import { Basis, Intervals, SplitConformal } from "coverset";
import { seeded, times } from "../../samples/random";
import { HELD_OUT, type Readings, type Setup, sample } from "./data";

/** The promise is an average over calibrations, so each of several predicts its own new points. */
export const DRAWS = 10;
export const CUTS = [2.5, 5, 7.5];
const BANDS = ["x below 2.5", "x 2.5 to 5", "x 5 to 7.5", "x above 7.5"];

/** Three ways to group the same readings. Each reading is in one group of each. */
export function groupings({ groups, sites, x }: Readings): string[][] {
  return [groups, sites, x.map((at) => BANDS[CUTS.filter((cut) => at >= cut).length])];
}

/** The groups of each grouping, in the order that they are shown. */
export const inOrder = (labels: readonly string[]): string[] =>
  BANDS.includes(labels[0]) ? BANDS : [...new Set(labels)].sort();

export interface Draw {
  known: Readings;
  fresh: Readings;
}

export function drawAll(setup: Setup): Draw[] {
  const random = seeded(setup.seed, 2);
  return times(DRAWS, () => ({
    known: sample(setup.n, setup, random),
    fresh: sample(HELD_OUT / DRAWS, setup, random),
  }));
}

export interface Approach {
  name: string;
  about: string;
  /** The bands of every draw's new points, in order. */
  predict(alpha: number): Intervals;
}

const tableOf = ({ groups, sites, x }: Readings): object[] =>
  x.map((at, row) => ({ sensor: groups[row], site: sites[row], x: at }));

function combinations(rows: Readings): string[] {
  const [sensors, sites, bands] = groupings(rows);
  return sensors.map((sensor, row) => sensor + sites[row] + bands[row]);
}

export function approaches(draws: readonly Draw[]): Approach[] {
  const basis = Basis.fit(tableOf(draws[0].fresh), { bands: { x: CUTS } });
  const approach = (
    name: string,
    about: string,
    conditions: (rows: Readings) => object,
  ): Approach => {
    const calibrated = draws.map(({ known, fresh }) => ({
      model: SplitConformal.calibrate({
        predictions: known.predictions,
        y: known.y,
        ...conditions(known),
      }),
      data: { predictions: fresh.predictions, ...conditions(fresh) },
    }));
    const predict = (alpha: number): Intervals => {
      const sets = calibrated.map(({ model, data }) => model.predict(data, { alpha }));
      const joined = (end: "lower" | "upper"): number[] => sets.flatMap((own) => [...own[end]]);
      return Intervals.from({ lower: joined("lower"), upper: joined("upper") }, { alpha });
    };
    return { name, about, predict };
  };
  return [
    approach("One column", "Groups by sensor promise nothing of site or x.", ({ groups }) => ({
      groups,
    })),
    approach("Every combination", "24 groups, which share none of their points.", (rows) => ({
      groups: combinations(rows),
    })),
    approach("Basis", "One promise for all nine groups at once.", (rows) => ({
      basis: basis.apply(tableOf(rows)),
    })),
  ];
}
