import { evaluate, JointBoxes, JointDensity, JointEllipsoids } from "coverset";
import { mean } from "d3-array";
import { type Random, seeded, times } from "../../samples/random";
import type { Setup } from "./data";

export const REACH = 4;

interface Cloud {
  draw(random: Random): number[];
  /** The model's log density, up to a constant. */
  logDensity(x: number, y: number): number;
}

const bell = (distance: number, sd: number): number => -0.5 * (distance / sd) ** 2;
const bend = (x: number): number => 0.2 * (x * x - 1.44) + 0.65 * x;

const CLOUDS: Record<Setup["cloud"], Cloud> = {
  crescent: {
    draw({ normal }) {
      const x = 1.2 * normal();
      return [x, bend(x) + 0.22 * normal()];
    },
    logDensity: (x, y) => bell(x, 1.2) + bell(y - bend(x), 0.22),
  },
  ring: {
    draw({ uniform, normal }) {
      const [angle, radius] = [2 * Math.PI * uniform(), 2.3 + 0.25 * normal()];
      return [radius * Math.cos(angle), radius * Math.sin(angle)];
    },
    logDensity: (x, y) => bell(Math.hypot(x, y) - 2.3, 0.25),
  },
  lumps: {
    draw({ uniform, normal }) {
      const centre = uniform() < 0.5 ? -1.5 : 1.5;
      return [centre + 0.5 * normal(), centre + 0.5 * normal()];
    },
    logDensity: (x, y) =>
      Math.max(...[-1.5, 1.5].map((centre) => bell(Math.hypot(x - centre, y - centre), 0.5))),
  },
};

export interface PlaneRows {
  y: number[][];
  predictions: number[][];
  logDensities: number[];
}

export function simulatePlane({
  cloud,
  seed,
}: Setup): Record<"calibration" | "heldOut", PlaneRows> {
  const { draw, logDensity } = CLOUDS[cloud];
  const [calibration, heldOut] = [2, 3].map((stream) => {
    const random = seeded(seed, stream);
    const y = times(1500, () => draw(random));
    return {
      y,
      predictions: y.map(() => [0, 0]),
      logDensities: y.map(([first, second]) => logDensity(first, second)),
    };
  });
  return { calibration, heldOut };
}

export interface PlaneSet {
  name: string;
  about: string;
  rings: number[][][];
  area: number;
  covered: Uint8Array;
  coverage: number;
}

/** Calibrates once, and returns the three sets for any alpha. All rows share one forecast. */
export function calibratePlane(setup: Setup): {
  heldOut: PlaneRows;
  setsAt(alpha: number): PlaneSet[];
} {
  const { calibration, heldOut } = simulatePlane(setup);
  const { predictions, y, logDensities } = calibration;
  const boxes = JointBoxes.calibrate({ predictions, y });
  const ellipses = JointEllipsoids.calibrate({ predictions, y });
  const density = JointDensity.calibrate({ logDensities });
  const scores = density.score({ logDensities: heldOut.logDensities });
  const logDensity = (xs: Float64Array, ys: Float64Array): Float64Array =>
    xs.map((x, i) => CLOUDS[setup.cloud].logDensity(x, ys[i]));

  const setsAt = (alpha: number): PlaneSet[] => {
    const boxSets = boxes.predict({ predictions: heldOut.predictions }, { alpha });
    const ellipseSets = ellipses.predict({ predictions: heldOut.predictions }, { alpha });
    const [box, ellipse] = [boxSets, ellipseSets].map((sets) => ({
      area: sets.sizes[0],
      covered: sets.contains(heldOut.y),
      coverage: evaluate(sets, heldOut.y).coverage,
    }));
    const { lower, upper } = boxSets.at(0);

    const search = [-REACH, REACH] as const;
    const { polygons, area } = density
      .predict({ length: 1, logDensity, search: [search, search] }, { alpha })
      .at(0);
    const threshold = density.threshold({ alpha });
    const covered = Uint8Array.from(scores, (score) => Number(score <= threshold));
    return [
      {
        name: "Box",
        about: "An interval for each target.",
        rings: [[lower, [upper[0], lower[1]], upper, [lower[0], upper[1]]]],
        ...box,
      },
      {
        name: "Ellipse",
        about: "Follows how the errors vary together.",
        rings: [ellipseSets.outline(0)],
        ...ellipse,
      },
      {
        name: "Level set",
        about: "Follows the model's whole density.",
        rings: polygons.flat(),
        area,
        covered,
        coverage: mean(covered) ?? 0,
      },
    ];
  };
  return { heldOut, setsAt };
}
