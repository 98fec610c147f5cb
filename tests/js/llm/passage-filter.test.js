import { PassageFilter, restore } from "coverset";
import { expect, test } from "vitest";
import { mean, seeded, times } from "../../support/random.js";

/** The relevant passage trails the best one by 1, 2, ..., count. */
const answerable = (count) =>
  times(count, (i) => ({
    passages: [
      { score: 99 - i, relevant: true },
      { score: 100, relevant: false },
      { score: -50, relevant: true },
    ],
  }));
/** The best scores are 1, 2, ..., count. */
const unanswerable = (count) =>
  times(count, (i) => ({ passages: [{ score: i + 1, relevant: false }] }));
const calibrate = (good, bad) =>
  PassageFilter.calibrate([...unanswerable(bad), ...answerable(good)]);

test("each threshold is the conformal rank among its own kind of query", () => {
  const filter = restore(JSON.stringify(calibrate(29, 19)));
  expect([filter.gap, filter.minScore, filter.warnings]).toEqual([27, 18, []]);
  const passages = [3, 2.9, 30, 7].map((score, id) => ({ score, id }));
  const { action, kept } = filter.filter(passages);
  expect([action, kept.map(({ id }) => id)]).toEqual(["answer", [2, 3, 0]]);
  expect(kept[0]).toBe(passages[2]);
  expect(filter.filter([{ score: 18 }])).toEqual({ action: "defer", kept: [{ score: 18 }] });
  expect(filter.filter([])).toEqual({ action: "defer", kept: [] });
});

test("a few unanswerable queries count as misses, and nothing is deferred", () => {
  // Of 99 queries the 90th gap is kept, wherever the three are.
  for (const bad of [0, 3]) {
    const { gap, minScore } = calibrate(99 - bad, bad);
    expect([gap, minScore]).toEqual([90, -Infinity]);
  }
  expect(calibrate(99, 0).filter([]).action).toBe("defer");
});

test("too few queries of a kind give the safe result, and say so", () => {
  const deferring = calibrate(40, 8);
  expect(deferring.filter([{ score: 1e9 }]).action).toBe("defer");
  expect(deferring.warnings[0].message).toMatch(/query is deferred.* number 8.* needs 9/);
  const keeping = calibrate(8, 40);
  expect(keeping.filter([{ score: 1e308 }, { score: -1e308 }]).kept).toHaveLength(2);
  expect(keeping.warnings[0].message).toMatch(/Every passage is kept/);
  const clustered = answerable(99).map((query, i) => ({ ...query, cluster: i % 5 }));
  expect(PassageFilter.calibrate(clustered).gap).toBe(Infinity);
});

test("bad passages are refused by query and place", () => {
  const withOne = (passage) => PassageFilter.calibrate([...answerable(2), { passages: [passage] }]);
  expect(() => withOne({ score: NaN, relevant: true })).toThrow(/row 2, column 0: .* got NaN/);
  expect(() => withOne({ score: 1, relevant: 1 })).toThrow(/relevant must be true or false/);
  expect(() => calibrate(9, 9).filter([{ distance: 1 }])).toThrow(/row 0: must have a score/);
});

test("with 15% unanswerable, it keeps a few of 50 passages and misses just alpha", () => {
  const random = seeded(0);
  const query = () => {
    const answered = random.uniform() >= 0.15;
    const passages = times(50, (i) => {
      const relevant = answered && i === 0;
      return { relevant, score: random.normal() + (relevant ? 3 : 0) };
    });
    return { passages };
  };
  const holds = (passages) => passages.some(({ relevant }) => relevant);
  const rows = times(150, () => {
    const filter = PassageFilter.calibrate(times(200, query));
    return times(100, query).map(({ passages }) => ({
      answered: holds(passages),
      ...filter.filter(passages),
    }));
  }).flat();
  const share = (answered, test) =>
    mean(rows.filter((row) => row.answered === answered).map((row) => Number(test(row))));
  expect(Math.abs(share(true, ({ kept }) => holds(kept)) - 0.902)).toBeLessThan(0.01);
  expect(Math.abs(share(false, ({ action }) => action === "defer") - 0.915)).toBeLessThan(0.025);
  expect(mean(rows.map(({ kept }) => kept.length))).toBeLessThan(5);
});

test("a list that grows while it is read is taken as it was", () => {
  const list = [
    {
      get score() {
        while (list.length < 300_000) list.push({ score: 1000 });
        return 100;
      },
    },
  ];
  const filter = calibrate(19, 0);
  expect(filter.filter(list).kept).toHaveLength(1);
  expect(filter.filter([{ score: 1 }, { score: 2 }]).kept).toEqual([{ score: 2 }, { score: 1 }]);
});
