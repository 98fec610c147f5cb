import { describe, expect, test } from "vitest";
import { findTotals } from "../../../workbench/table/totals";
import { sales } from "../../browser/files.js";
import { seeded, sum, times } from "../../support/random.js";

const random = seeded(4);
const pairsOf = (count) =>
  sales(count, random.below(1e6)).map(({ actual, forecast }) => [actual, forecast]);
const total = (rows, share = 1) =>
  Object.assign(
    rows[0].map(
      (_, k) => share * sum(rows.filter((row) => !row.isTotal).map((row) => row[k] || 0)),
    ),
    { isTotal: true },
  );
const below = (rows) => [...rows, total(rows)];
const above = (rows) => [total(rows), ...rows];
const rounded = (rows) =>
  rows.map((row) => Object.assign(row.map(Math.round), { isTotal: row.isTotal }));
const found = (rows) => [
  ...findTotals(
    rows[0].map((_, k) => Float64Array.from(rows, (row) => row[k])),
    rows.length,
  ),
];
const mixed = pairsOf(90);

describe("finds", () => {
  test.each(
    Object.entries({
      "a total": below(pairsOf(50)),
      "a total on top": above(pairsOf(50)),
      "three levels of subtotals": below(
        times(3, () => below(times(4, () => below(pairsOf(6))).flat())).flat(),
      ),
      "subtotals above their rows": above(times(4, () => above(pairsOf(9))).flat()),
      "a total on top, and subtotals below": above(times(6, () => below(pairsOf(9))).flat()),
      "subtotals above, and a total below": below(times(6, () => above(pairsOf(9))).flat()),
      "an average below each subtotal": times(6, () => pairsOf(9)).flatMap((rows) => [
        ...below(rows),
        total(rows, 1 / 9),
      ]),
      "subtotals after one whose row was deleted": times(6, (k) =>
        below(pairsOf(20)).slice(Number(k === 2)),
      ).flat(),
      "the subtotal of a single row": [1, 8, 1, 5].flatMap((count) => below(pairsOf(count))),
      "totals by category at the end": [
        ...mixed,
        ...times(3, (k) => total(mixed.filter((_, row) => row % 3 === k))),
        total(mixed),
      ],
      "a total and an average": [...below(mixed), total(mixed, 1 / 90)],
      "a sum of the whole column, subtotals and all": [...below(mixed), total(mixed, 2)],
      "a total of rounded values": rounded(
        below(times(200, () => [99 * random.uniform(), 99 * random.uniform()])),
      ),
      "a total of gains and losses": below(times(80, () => [random.normal(), random.normal()])),
      "a total of small counts": below(times(60, () => [random.below(3)])),
      "a total over gaps": below(pairsOf(40).map((row, k) => (k % 7 ? row : [NaN, row[1]]))),
    }),
  )("%s", (_, rows) => {
    expect(found(rows)).toEqual(rows.map(({ isTotal }) => Number(isTotal === true)));
  });
});

describe("finds none in", () => {
  test.each(
    Object.entries({
      amounts: () => pairsOf(300),
      "copied rows": () => pairsOf(100).flatMap((row) => [row, row]),
      "subjects whose rows share most values": () =>
        pairsOf(20).flatMap((own) => times(6, () => [random.normal(), ...own, random.normal()])),
      "skewed amounts": () =>
        times(300, () => Math.exp(5 + 2 * random.normal())).map((size) =>
          times(2, () => Math.round(size * Math.exp(0.3 * random.normal()))),
        ),
      "blank outcomes beside zeros": () =>
        pairsOf(40).map(([actual], k) => [k % 9 === 8 ? NaN : actual, 0]),
      "a spike beside zeros": () =>
        pairsOf(40).map(([actual], k) => [k === 30 ? 3e4 * actual : actual, 0]),
      ratings: () => times(300, () => [1 + random.below(5), 1 + random.below(5)]),
      "gains and losses": () => times(300, () => times(2, () => Math.round(20 * random.normal()))),
      "sparse demand": () => times(300, () => [random.uniform() < 0.8 ? 0 : random.below(9)]),
      "round numbers": () => times(9, (k) => [500 * (k + 1)]),
      "a constant": () => times(50, () => [7024, 7361]),
    }),
  )("%s", (_, make) => {
    expect(sum(times(200, () => sum(found(make()))))).toBe(0);
  });
});
