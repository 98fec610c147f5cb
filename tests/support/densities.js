import { times } from "./random.js";

export const bell = (x, centre, sd) =>
  Math.exp(-(((x - centre) / sd) ** 2) / 2) / (sd * Math.sqrt(2 * Math.PI));

/** A standard normal with a second, round mode, whose density is off by a factor. */
export function mixture(dimensions, share, centre, sd, factor = 1) {
  const height = (point, at, width) => point.reduce((total, x) => total * bell(x, at, width), 1);
  return {
    log: (...point) =>
      Math.log(factor * ((1 - share) * height(point, 0, 1) + share * height(point, centre, sd))),
    draw(random) {
      const [at, width] = random.uniform() < share ? [centre, sd] : [0, 1];
      return times(dimensions, () => at + width * random.normal());
    },
  };
}

/** Whether a ray from the point crosses an odd number of edges. */
export function inPolygons(polygons, [x, y]) {
  let inside = false;
  for (const ring of polygons.flat()) {
    for (let i = 1; i < ring.length; i++) {
      const [[x0, y0], [x1, y1]] = [ring[i - 1], ring[i]];
      if (y0 > y !== y1 > y && x < x0 + ((y - y0) / (y1 - y0)) * (x1 - x0)) inside = !inside;
    }
  }
  return inside;
}
