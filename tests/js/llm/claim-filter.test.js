import { ClaimFilter } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { seeded, times } from "../../support/random.js";

const claim = (confidence, correct) => ({ confidence, correct });
const responses = times(9, (i) => [claim(100, true), claim(i + 1, false), claim(-5, false)]);
const fresh = [
  { confidence: 9, text: "tied" },
  { confidence: 9.5, text: "above" },
  { confidence: 8.5, text: "below" },
];
const keptTexts = (filter, options) => filter.filter(fresh, options).kept.map(({ text }) => text);

test("keeps the claims strictly above the conformal rank of the worst false claims", () => {
  const filter = ClaimFilter.calibrate({ responses });
  expect(filter.threshold()).toBe(9);
  expect(reopened(filter).filter(fresh)).toEqual({
    kept: [fresh[1]],
    removed: [fresh[0], fresh[2]],
    warnings: [],
  });
  expect(keptTexts(filter, { alpha: 0.2 })).toEqual(["tied", "above", "below"]);
  expect(filter.filter([]).kept).toEqual([]);
});

test("a response with no false claim scores -Infinity", () => {
  const filter = ClaimFilter.calibrate({ responses: times(9, (i) => (i ? [claim(3, true)] : [])) });
  expect(reopened(filter).threshold()).toBe(-Infinity);
  expect(keptTexts(filter)).toHaveLength(3);
});

test("too few responses, an unseen group or a heavy weight keep nothing, with a warning", () => {
  const few = ClaimFilter.calibrate({ responses: responses.slice(1) }).filter(fresh);
  expect(few).toMatchObject({ kept: [], warnings: [{ code: "too-few-points" }] });
  const grouped = ClaimFilter.calibrate({ responses, groups: Array(9).fill("bio") });
  expect(keptTexts(grouped, { group: "bio" })).toEqual(["above"]);
  expect(grouped.filter(fresh, { group: "law" })).toMatchObject({
    kept: [],
    warnings: [{ code: "unseen-group" }],
  });
  const weighted = ClaimFilter.calibrate({ responses, weights: Array(9).fill(1) });
  expect([1, 2].map((weight) => keptTexts(weighted, { weight }))).toEqual([["above"], []]);
});

test("refuses a claim that is unchecked or has no confidence", () => {
  expectRefusal(
    () => ClaimFilter.calibrate({ responses: [[], [claim(1, true), claim(1, "N")]] }),
    "row 1, column 1",
    '"N"',
  );
  expectRefusal(
    () => ClaimFilter.calibrate({ responses }).filter([claim(null)]),
    "claims, row 0",
    "null",
  );
});

test("many responses of very uneven lengths each get their own score, and part in order", () => {
  const random = seeded(1);
  const lengthOf = (row) => (row === 5000 ? 60_000 : random.below(12));
  const many = times(12_000, (row) =>
    times(lengthOf(row), () => claim(random.normal(), random.uniform() < 0.7)),
  );
  const filter = ClaimFilter.calibrate({ responses: many }, { alpha: 0.6 });
  const worst = (claims) =>
    claims.reduce((most, one) => (one.correct ? most : Math.max(most, one.confidence)), -Infinity);
  expect([...filter.score({ responses: many })]).toEqual(many.map(worst));
  const isKept = ({ confidence }) => confidence > filter.threshold();
  for (const claims of many.slice(0, 300)) {
    const { kept, removed } = filter.filter(claims);
    expect(kept).toStrictEqual(claims.filter(isKept));
    expect(removed).toStrictEqual(claims.filter((one) => !isKept(one)));
  }
  many[11_000] = [claim(1, true), claim(2)];
  expectRefusal(() => filter.score({ responses: many }), /row 11000, column 1/);
});
