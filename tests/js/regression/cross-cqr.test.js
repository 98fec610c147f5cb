import { readFileSync } from "node:fs";
import { CrossCQR } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { seeded, times } from "../../support/random.js";
import { expectClose } from "../../support/tables.js";

const { cqr: mapie } = JSON.parse(
  readFileSync(new URL("../fixtures/mapie-cross.json", import.meta.url)),
);

test("gives MAPIE's intervals", () => {
  const { lower, upper } = reopened(CrossCQR.calibrate(mapie.data)).predict(mapie.new);
  expectClose(
    [...lower],
    mapie.bounds.map(([low]) => low),
  );
  expectClose(
    [...upper],
    mapie.bounds.map(([, high]) => high),
  );
});

test.each([2, 30, 300])(
  "takes the conformal rank of all the ends, with ties and %i folds",
  (count) => {
    const random = seeded(count);
    const whole = (length, from) => times(length, () => from + random.below(12));
    const data = {
      lower: whole(300, -9),
      upper: whole(300, 0),
      y: whole(300, -5),
      folds: times(300, (i) => i % count),
    };
    const [lower, upper] = [whole(count, -9), whole(count, 0)];
    const scores = data.y.map((y, i) => Math.max(data.lower[i] - y, y - data.upper[i]));
    const rank = (ends) =>
      scores.map((score, i) => score + ends[i % count]).sort((a, b) => a - b)[270];
    expect(
      CrossCQR.calibrate(data)
        .predict({ lower: [lower], upper: [upper] })
        .at(0),
    ).toEqual({
      lower: 0 - rank(lower.map((end) => -end)),
      upper: rank(upper),
      empty: false,
    });
  },
);

test("shrinks bands that are too wide, even to nothing, and keeps to the range", () => {
  const data = {
    lower: times(9, () => -5),
    upper: times(9, () => 5),
    y: times(9, () => 0),
    folds: times(9, (i) => i % 2),
  };
  const sets = CrossCQR.calibrate(data, { range: [-1, 99] }).predict({
    lower: [
      [0, 0],
      [-9, -9],
    ],
    upper: [
      [4, 4],
      [9, 8],
    ],
  });
  expect([...sets]).toEqual([
    { lower: 2, upper: 2, empty: true },
    { lower: -1, upper: 4, empty: false },
  ]);
});

test("refuses bands that do not match the folds", () => {
  const model = CrossCQR.calibrate(mapie.data);
  expectRefusal(() => model.predict({ lower: [[0, 0, 0]], upper: [[1, 1]] }), "upper", "3 columns");
  expectRefusal(
    () => model.predict({ lower: [[0, 0, 0]], upper: [[1, NaN, 1]] }),
    "upper, row 0, column 1",
  );
});
