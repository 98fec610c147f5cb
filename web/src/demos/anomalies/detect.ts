import { AnomalyDetector } from "coverset";
import { times } from "../../samples/random";
import { type Setup, simulate, X, Y } from "./data";

export const [COLUMNS, ROWS] = [144, 88];

export interface Scored {
  /** The saved detector, to flag with at any level. */
  saved: string;
  fresh: number[][];
  faults: number;
  pValues: Float64Array;
  /** The p-value at the centre of each cell of the picture, row by row from the bottom. */
  field: Float64Array;
}

export function scoreParts(setup: Omit<Setup, "level" | "rule">): Scored {
  const { sound, fresh } = simulate(setup);
  const detector = AnomalyDetector.calibrate({ features: sound }, { score: setup.score });
  const centre = ([from, to]: number[], cell: number, cells: number): number =>
    from + ((to - from) * (cell + 0.5)) / cells;
  const cells = times(COLUMNS * ROWS, (cell) => [
    centre(X, cell % COLUMNS, COLUMNS),
    centre(Y, Math.floor(cell / COLUMNS), ROWS),
  ]);
  const scored = {
    saved: JSON.stringify(detector),
    fresh,
    faults: setup.faults,
    pValues: detector.pValues({ features: fresh }),
    field: detector.pValues({ features: cells }),
  };
  detector.dispose();
  return scored;
}
