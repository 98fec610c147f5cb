import { place, refuse } from "../base/error.js";
import { checkColumns, readMatrix } from "../base/inputs/arrays.js";
import type { Matrix } from "../base/inputs/types.js";
import type { Contours } from "../generated/types.js";
import { type Origin, Sets } from "./sets.js";

/** Closed rings of `[x, y]` as in GeoJSON: the outer one, anticlockwise, and then its holes. */
export type Polygon = [number, number][][];

export interface PlaneRegion {
  /** None if the set is empty or unbounded. */
  polygons: Polygon[];
  /** `Infinity` if the set is the whole plane, or reaches past every grid that was tried. */
  area: number;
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
