import { place, refuse } from "../base/error.js";
import { checkColumns, readMatrix } from "../base/inputs/arrays.js";
import type { Matrix } from "../base/inputs/types.js";
import type { Contours } from "../generated/types.js";
import { listRows, type SetRow } from "./rows.js";
import { type Origin, Sets } from "./sets.js";

/** Closed rings of `[x, y]` as in GeoJSON: the outer one, anticlockwise, and then its holes. */
export type Polygon = [number, number][][];

export interface PlaneRegion {
  /** None if the set is empty or unbounded. */
  polygons: Polygon[];
  /** `Infinity` if the set is the whole plane, or reaches past every grid that was tried. */
  area: number;
}

/** One point of an outline. A set that is empty or unbounded has no outline, and so has nulls. */
export interface OutlineRow extends SetRow {
  x: number | null;
  y: number | null;
  /** Counts the rings of all the sets from 0, so that a chart can draw a line for each. */
  ring: number | null;
  /** The ring is a hole in the last ring that is not one. */
  hole: boolean;
  unbounded: boolean;
}

type Holds = (x: number, y: number, row: number) => boolean;

/** Sets in the plane. The outlines come from a grid; `contains` asks the score itself. */
export class Polygons extends Sets<PlaneRegion, Matrix> {
  readonly #outlines: readonly Contours[];
  readonly #holds: Holds;

  /** @internal */
  constructor(outlines: readonly Contours[], holds: Holds, origin: Origin) {
    super(outlines.length, origin);
    this.#outlines = outlines;
    this.#holds = holds;
  }

  get sizes(): Float64Array {
    return Float64Array.from(this.#outlines, (outline) => outline.area);
  }

  get empty(): Uint8Array {
    return Uint8Array.from(this.#outlines, ({ area, rings }) =>
      Number(area === 0 && rings.length === 0),
    );
  }

  contains(y: Matrix): Uint8Array {
    const given = readMatrix(y, "y", this.rows);
    checkColumns(given, 2, "an x and a y");
    const points = given.toFloat64();
    const bad = points.findIndex((value) => !Number.isFinite(value));
    if (bad >= 0) refuse(place("y", bad >> 1, bad & 1), "must be a finite number", points[bad]);
    return new Uint8Array(this.length).map((_, row) =>
      Number(this.#holds(points[2 * row], points[2 * row + 1], row)),
    );
  }

  /** A flat object for each point of each ring, for a chart. */
  toRows(): OutlineRow[] {
    let ring = -1;
    return listRows(this, ({ polygons, area }, row): OutlineRow[] => {
      const unbounded = area === Infinity;
      const empty = !unbounded && polygons.length === 0;
      const blank = { row, x: null, y: null, ring: null, hole: false, empty, unbounded };
      if (polygons.length === 0) return [blank];
      return polygons.flatMap((rings) =>
        rings.flatMap((points, i) => {
          ring++;
          return points.map(([x, y]) => ({ ...blank, x, y, ring, hole: i > 0 }));
        }),
      );
    });
  }

  /** @internal */
  protected item(row: number): PlaneRegion {
    const { area, points, rings } = this.#outlines[row];
    const polygons: Polygon[] = [];
    for (let ring = 0, at = 0; ring < rings.length; ring += 2) {
      if (rings[ring + 1] === 0) polygons.push([]);
      polygons[polygons.length - 1].push(
        Array.from({ length: rings[ring] }, () => [points[at++], points[at++]]),
      );
    }
    return { polygons, area };
  }
}
