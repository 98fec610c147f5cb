import { CTI, JointDensity, ScoreConformal } from "coverset";
import { describe, expect, test } from "vitest";
import { bell, mixture } from "../../support/densities.js";
import { seeded, times } from "../../support/random.js";

const WHOLE_LINE = [[-Infinity, Infinity]];
const square = times(2, () => [-5, 5]);
/** A calibration whose threshold is this level at any alpha from 0.001 up. */
const atLevel = (Method, level, options) =>
  Method.calibrate({ logDensities: times(999, () => level) }, options);

function onLine(log, level, { alpha, range, ...data } = {}) {
  const logDensity = (grid) => grid.map((y) => log(y));
  return atLevel(CTI, level, { alpha, range }).predict({
    logDensity,
    length: 1,
    search: [-10, 10],
    ...data,
  });
}

function onPlane(log, level, { alpha, ...data } = {}) {
  const logDensity = (xs, ys) => xs.map((x, i) => log(x, ys[i]));
  return atLevel(JointDensity, level, { alpha }).predict({
    logDensity,
    length: 1,
    search: square,
    ...data,
  });
}

describe("on the line", () => {
  test("the mass that may be missed shrinks with alpha", () => {
    const { log } = mixture(1, 0.001, 6.01, 1e-4);
    const [, spike] = onLine(log, -5, { alpha: 0.01 }).at(0);
    const reach = 1e-4 * Math.sqrt(2 * (Math.log(0.001 * bell(0, 0, 1e-4)) + 5));
    expect(spike[0]).toBeCloseTo(6.01 - reach, 8);
    expect(spike[1]).toBeCloseTo(6.01 + reach, 8);
  });

  test("mass that cannot be found gives the whole range, unless the density is said to lack it", () => {
    const { log } = mixture(1, 0.5, 1e12, 1);
    const lost = onLine(log, -3);
    expect(lost.at(0)).toEqual(WHOLE_LINE);
    expect(lost.warnings).toEqual([
      { code: "mass-missed", message: expect.stringMatching(/0\.5000.*normalized: false/) },
    ]);
    expect(onLine(log, -3, { range: [-20, Infinity] }).at(0)).toEqual([[-20, Infinity]]);
    const reach = Math.sqrt(2 * (3 + Math.log(bell(0, 0, 1) / 2)));
    expect(onLine(log, -3, { normalized: false }).sizes[0]).toBeCloseTo(2 * reach, 5);
  });

  test.each([
    ["a normal law", (y) => bell(y, 0.3, 1), 2],
    ["a logistic law", (y) => 0.25 / Math.cosh(y / 2) ** 2, 3],
    ["a Gumbel law", (y) => Math.exp(-y - Math.exp(-y)), 3],
  ])("the ends of %s are tight and outside after few calls", (_, density, mostCalls) => {
    let calls = 0;
    const logDensity = (grid) => {
      calls++;
      return grid.map((y) => Math.log(density(y)));
    };
    const [[low, high]] = onLine(null, -3, { logDensity }).at(0);
    expect(calls).toBeLessThanOrEqual(mostCalls);
    const inside = [low, low + 1e-6, high - 1e-6, high].map((y) => Math.log(density(y)) >= -3);
    expect(inside).toEqual([false, true, true, false]);
  });

  test("a spike that the grid does not feel is found beside a smooth crossing", () => {
    // The bowl's own crossing and the spike are in one cell, from 2 to 2.078.
    const score = (grid) => grid.map((y) => (Math.abs(y - 2.05) < 0.003 ? 0 : y * y));
    const model = ScoreConformal.calibrate({ scores: [4.04] }, { alpha: 0.5 });
    const [, spike] = model.predictRegions({ score, length: 1, search: [-10, 10] }).at(0);
    expect(spike.map((end) => end.toFixed(5))).toEqual(["2.04700", "2.05300"]);
  });

  test("a callback may keep the grids that it is given", () => {
    const [kept, copies] = [[], []];
    const logDensity = (grid, row) => {
      kept.push(grid);
      copies.push(grid.slice());
      return grid.map((y) => Math.log(bell(y, row / 50, 1)));
    };
    onLine(null, -3, { logDensity, length: 100 });
    expect(kept).toEqual(copies);
  });

  test("a callback may read or transfer the buffers that it is given", () => {
    const model = ScoreConformal.calibrate({ scores: [2] }, { alpha: 0.5 });
    const line = (own) => {
      const score = (grid) => own(grid).map(Math.abs);
      return [...model.predictRegions({ score, length: 3, search: [-9, 9] })];
    };
    const fromBuffer = (grid) => new Float64Array(grid.buffer, 0, grid.length);
    expect(line(fromBuffer)).toEqual(line((grid) => grid));

    const score = (...axes) => {
      const transfer = axes.slice(0, 2).map((axis) => axis.buffer);
      const [xs, ys] = structuredClone(axes, { transfer });
      return xs.map((x, i) => Math.hypot(x, ys[i]));
    };
    const [area] = model.predictPolygons({ score, length: 1, search: square, gridSize: 32 }).sizes;
    expect(area / (4 * Math.PI)).toBeCloseTo(1, 1);
  });

  test.each([
    ["a jump", (y, scale) => (y < 0 ? 0 : Math.exp(-y / scale) / scale)],
    ["a kink", (y, scale) => Math.exp(-Math.abs(y - 0.037) / scale) / (2 * scale)],
  ])("the error of the total at %s does not stand in for a narrow mode", (_, density) => {
    // Every peak is well above 1, as a peak of 1 is taken for a missing constant.
    const scales = times(100, (i) => 0.1 * 1.014 ** i);
    const logDensity = (grid, row) =>
      grid.map((y) => Math.log(0.98 * density(y, scales[row]) + 0.02 * bell(y, 5.013, 0.001)));
    const sets = onLine(null, -3, { logDensity, length: scales.length });
    const found = sets.contains(scales.map(() => 5.013));
    expect(scales.filter((_, row) => !found[row])).toEqual([]);
    expect(sets.warnings).toEqual([]);
  });

  test.each([
    ["a normal law that the range cuts", (y) => bell(y, 0, 1), [0, Infinity]],
    ["a Cauchy law", (y) => 1 / Math.PI / (1 + y * y)],
    ["a jump", (y) => (y < 0.3 ? 0 : Math.exp(0.3 - y))],
    ["a pole", (y) => (y <= 0 || y > 1 ? 0 : 0.25 * y ** -0.75)],
    ["a pole at the range's end", (y) => bell(Math.sqrt(y), 0, 1) / Math.sqrt(y), [0, Infinity]],
    ["a law far wider than the search", (y) => bell(y, 4000, 700)],
    ["a narrow bell without its constant", (y) => Math.exp(-50 * (y - 0.31) ** 2)],
    ["a bell that is scaled far down", (y) => 7e-4 * bell(y, 0, 1)],
    ["a bell without its constant", (y) => Math.exp((-y * y) / 2)],
  ])("%s has no mass missing", (_, density, range) => {
    for (const alpha of [0.1, 0.001]) {
      const sets = onLine((y) => Math.log(density(y)), -9, { alpha, range });
      expect([sets.at(0).length, sets.sizes[0] < 1e4, sets.warnings]).toEqual([1, true, []]);
    }
  });
});

describe("in the plane", () => {
  /** The area of a round bell's level set. */
  const discArea = (mass, sd, level) =>
    2 * Math.PI * sd ** 2 * (Math.log(mass / (2 * Math.PI * sd ** 2)) - level);

  test.each([
    ["past the search", 0.5, 11, 1, 1],
    ["past the search, not normalised", 0.5, 11, 1, 9],
    ["in a cell beside the first", 0.015, 1.5, 0.0065, 1],
    ["between the points", 0.2, 3.71, 0.004, 1],
  ])("a mode %s is drawn", (_, share, centre, sd, factor) => {
    const { polygons, area } = onPlane(
      mixture(2, share, centre, sd, factor).log,
      Math.log(factor) - 4,
    ).at(0);
    expect(polygons).toHaveLength(2);
    expect(area / (discArea(1 - share, 1, -4) + discArea(share, sd, -4))).toBeCloseTo(1, 1.7);
  });

  test.each([
    ["a square's edge", (x, y, s) => (Math.max(Math.abs(x), Math.abs(y)) < s) / (4 * s * s)],
    ["a disc's edge", (x, y, s) => (x * x + y * y < s * s) / (Math.PI * s * s)],
    ["a kink", (x, y, s) => Math.exp((-5 * (Math.abs(x) + Math.abs(y))) / s) * (2.5 / s) ** 2],
    // Here the error is larger than the mode, and the total is over 1.
    ["a high jump", (x, y, s) => (x < 0 ? 0 : Math.exp((-3 * x) / s) * (3 / s) * bell(y, 0, 1))],
  ])("the error of the total at %s does not stand in for a narrow mode", (_, density) => {
    const mode = (x, y) => bell(x, 3.513, 0.003) * bell(y, 3.31, 0.003);
    const search = times(2, () => [-4, 4]);
    for (const i of [1, 2, 3]) {
      const [scale, shift] = [0.7 + 0.055 * i, 0.037 * i];
      const log = (x, y) =>
        Math.log(0.99 * density(x - shift, y + shift / 2, scale) + 0.01 * mode(x, y));
      const { polygons, area } = onPlane(log, -6, { search }).at(0);
      const drawn = polygons.flat(2).some(([x, y]) => Math.hypot(x - 3.513, y - 3.31) < 0.03);
      expect(drawn || area === Infinity, `scale ${scale}`).toBe(true);
    }
  });

  test("a band thinner than the first grid's cells is drawn whole", () => {
    const { area } = onPlane((x, y) => Math.log(bell(x, 0, 1) * bell(y, x, 0.03)), -1).at(0);
    expect(area / discArea(1, Math.sqrt(0.03), -1)).toBeCloseTo(1, 1.4);
  });

  test("mass that cannot be found gives the whole plane, and contains agrees", () => {
    const sets = onPlane(mixture(2, 0.5, 1e12, 1).log, -4);
    expect([sets.at(0), sets.contains([[70, 0]])[0], sets.warnings[0].code]).toEqual([
      { polygons: [], area: Infinity },
      1,
      "mass-missed",
    ]);
  });

  test("a narrow bell without its constant has no mass missing", () => {
    const { area } = onPlane((x, y) => -12.5 * ((x - 0.31) ** 2 + y * y), -2).at(0);
    expect(area / ((2 * Math.PI) / 12.5)).toBeCloseTo(1, 2);
  });

  test("edges at any place do not count as missing mass", () => {
    const random = seeded(1);
    for (let i = 0; i < 6; i++) {
      const [left, side] = [random.normal(), 0.5 + 2 * random.uniform()];
      const within = (x) => x > left && x < left + side;
      const log = (x, y) => (within(x) && within(y) ? -2 * Math.log(side) : -Infinity);
      expect(onPlane(log, -9, { alpha: i % 2 ? 0.01 : 0.1 }).sizes[0] / side ** 2).toBeCloseTo(
        1,
        0.9,
      );
    }
  });

  test.each([0.1, 0.01])("a pole along a line is not missing mass at alpha %s", (alpha) => {
    for (const edge of [0, 0.3, 0.7]) {
      const chiSquare = (x) => (x > 0 ? bell(Math.sqrt(x), 0, 1) / Math.sqrt(x) : 0);
      const log = (x, y) => Math.log(chiSquare(x - edge) * bell(y, 0, 1));
      // The integral of the set's height, 2 sqrt(2 (4 + log chiSquare(x)) - log 2 pi).
      expect(onPlane(log, -4, { alpha }).at(0).area / 9.43).toBeCloseTo(1, 1.3);
    }
  });

  test("an outline goes round the place where a density ends", () => {
    for (const edge of [0.1, 0.3, 0.5, 0.7]) {
      const log = (x, y) => (x < edge || y < 0 ? -Infinity : Math.log(6) - 2 * (x - edge) - 3 * y);
      const [[ring]] = onPlane(log, -5).at(0).polygons;
      expect(Math.min(...ring.map(([x]) => x))).toBeLessThanOrEqual(edge);
      expect(Math.min(...ring.map(([, y]) => y))).toBeLessThanOrEqual(0);
    }
  });

  test("a narrow mode on the outline is drawn", () => {
    const [x0, y0, sd] = [2.03, 2.128, 0.006];
    const log = (x, y) =>
      Math.log(0.8 * bell(x, 0, 1) * bell(y, 0, 1) + 0.2 * bell(x, x0, sd) * bell(y, y0, sd));
    const points = onPlane(log, -6.33, { alpha: 0.01 }).at(0).polygons.flat(2);
    const reach = sd * Math.sqrt(2 * (6.33 + Math.log(0.2 / (2 * Math.PI * sd ** 2))));
    const farthest = Math.max(...points.map(([x, y]) => Math.hypot(x, y)));
    expect(farthest).toBeCloseTo(Math.hypot(x0, y0) + reach, 2);
  });

  test("each hole goes with its own island, and an island in a hole is a polygon", () => {
    const rings = (x, y, radii) => Math.min(...radii.map((r) => Math.abs(Math.hypot(x, y) - r)));
    const score = (xs, ys) =>
      xs.map((x, i) => Math.min(rings(x + 3, ys[i], [1, 2.4]), rings(x - 3, ys[i], [0, 2])));
    const { polygons, area } = ScoreConformal.calibrate({ scores: [0.4] }, { alpha: 0.5 })
      .predictPolygons({ score, length: 1, search: times(2, () => [-6.5, 6.5]) })
      .at(0);
    const radii = polygons.map((own) =>
      own.map(([[x, y]]) => Math.hypot(Math.abs(x) - 3, y).toFixed(1)),
    );
    expect(radii).toEqual([["2.8", "2.0"], ["2.4", "1.6"], ["1.4", "0.6"], ["0.4"]]);
    expect(area / (Math.PI * (1.6 * 5.4 + 0.16))).toBeCloseTo(1, 1.7);
  });

  test("any score's second basin is found past the search", () => {
    const score = (xs, ys) =>
      xs.map((x, i) => Math.min(Math.hypot(x, ys[i]), Math.hypot(x - 30, ys[i] + 12)));
    const sets = ScoreConformal.calibrate({ scores: [2] }, { alpha: 0.5 }).predictPolygons({
      score,
      length: 1,
      search: square,
    });
    expect(sets.sizes[0] / (8 * Math.PI)).toBeCloseTo(1, 1.7);
  });
});
