// The forms in which models and data tools hand out their numbers.
import { Float64, tableFromArrays, vectorFromArray } from "apache-arrow";
import { table as arquero } from "arquero";
import {
  ConformalClassifier,
  evaluate,
  fitClassification,
  fitRegression,
  fromLogits,
  LinearRegression,
  SplitConformal,
} from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { columnsOf, seeded, softmax, times } from "../../support/random.js";

const random = seeded(1);

describe("two classes", () => {
  const logits = times(200, () => 3 * random.normal());
  const chances = logits.map((logit) => 1 / (1 + Math.exp(-logit)));
  const y = chances.map((chance) => Number(random.uniform() < chance));
  const probabilities = chances.map((chance) => [1 - chance, chance]);
  const expected = [
    ...ConformalClassifier.calibrate({ probabilities, y }).predict({ probabilities }),
  ];

  test.each([
    ["a vector", { probabilities: chances }],
    ["a column", { probabilities: chances.map((chance) => [chance]) }],
    ["a tensor", { probabilities: { data: Float32Array.from(chances), dims: [200, 1] } }],
    ["logits", { logits }],
  ])("one sigmoid output as %s is the second class's", (_, data) => {
    expect([...reopened(ConformalClassifier.calibrate({ ...data, y })).predict(data)]).toEqual(
      expected,
    );
  });

  test("one row of two is not taken for two rows", () => {
    const model = ConformalClassifier.calibrate({ probabilities, y });
    expectRefusal(() => model.predict({ probabilities: [0.3, 0.7] }), "one row is [[...]]");
    expectRefusal(
      () => ConformalClassifier.calibrate({ probabilities: logits, y }),
      /probabilities, row \d+/,
      "logits",
    );
  });

  test("boolean labels come back as booleans", () => {
    const flags = y.map(Boolean);
    const sets = reopened(ConformalClassifier.calibrate({ probabilities, y: flags })).predict({
      probabilities,
    });
    expect([...sets]).toEqual(expected.map((set) => set.map(Boolean)));
    expect(evaluate(sets, flags).coverage).toBeGreaterThanOrEqual(0.9);
    const model = reopened(
      fitClassification({ features: logits.map((logit) => [logit]), y: flags }),
    );
    expect(model.classes).toEqual([false, true]);
    expect([...model.predict({ features: [[-9], [9]] })]).toEqual([[false], [true]]);
  });

  test("a pipeline's top label settles the other", () => {
    const names = ["NEGATIVE", "POSITIVE"];
    const top = chances.map((chance) => ({
      label: names[Math.round(chance)],
      score: Math.max(chance, 1 - chance),
    }));
    const model = reopened(
      ConformalClassifier.calibrate({ probabilities: top, y: y.map((k) => names[k]) }),
    );
    expect([...model.predict({ probabilities: top })]).toEqual(
      expected.map((set) => set.map((k) => names[k])),
    );
    expectRefusal(
      () => ConformalClassifier.calibrate({ probabilities: top, y }),
      "y, row 0",
      "POSITIVE",
    );
  });
});

describe("a pipeline's lists of { label, score }", () => {
  const classes = [..."abcdef"];
  const probabilities = times(300, () => softmax(times(6, () => 2 * random.normal())));
  const y = probabilities.map((row) => classes[random.pick(row)]);
  const lists = probabilities.map((row) =>
    row.map((score, k) => ({ label: classes[k], score })).sort((a, b) => b.score - a.score),
  );

  test("are read by label, not by position", () => {
    const expected = [
      ...ConformalClassifier.calibrate({ probabilities, y }, { classes }).predict({
        probabilities,
      }),
    ];
    const model = ConformalClassifier.calibrate({ probabilities: lists, y });
    expect([...model.predict({ probabilities: lists })]).toEqual(expected);
    expect([...model.predict({ probabilities: lists[7] })]).toEqual([expected[7]]);
  });

  test("cut to the top few, leave room for a label that none names", () => {
    const top = lists.map((list) => list.slice(0, 3));
    const truth = y.map((label, i) => (i % 5 ? label : `unnamed ${i}`));
    const sets = ConformalClassifier.calibrate(
      { probabilities: top, y: truth },
      { alpha: 0.15 },
    ).predict({ probabilities: top });
    expect(evaluate(sets, truth).coverage).toBeGreaterThanOrEqual(0.85);
    expect(sets.other).toContain(1);
  });
});

test("int64 targets are numbers", () => {
  const y = times(19, (i) => BigInt(i + 1));
  for (const given of [y, BigInt64Array.from(y), { data: BigInt64Array.from(y), dims: [19, 1] }]) {
    const model = SplitConformal.calibrate({ predictions: y.map(() => 0), y: given });
    expect(model.threshold()).toBe(18);
    expect(evaluate(model.predict({ predictions: y.map(() => 0) }), given).coverage).toBe(18 / 19);
  }
});

test("the bits of float16 logits are refused without their tensor", () => {
  const bits = Uint16Array.of(0x3c00, 0xc000);
  for (const logits of [bits, [bits], { data: bits, dims: [1, 2] }])
    expectRefusal(() => ConformalClassifier.calibrate({ logits, y: [0] }), "Uint16Array", "tensor");
  expectRefusal(() => fromLogits(bits, { choices: ["a", "b"] }), "Uint16Array", "tensor");
});

describe("tables", () => {
  const records = times(120, (i) => ({
    area: i % 9 ? random.normal() : null,
    kind: "xyz"[i % 3],
    rooms: BigInt(random.below(5)),
    sold: new Date(Date.UTC(2022, 0, 1 + i)),
  }));
  const y = records.map(({ area }) => (area ?? 2) + random.normal());
  const later = records.map((record) => ({ ...record, sold: new Date(Date.UTC(2022, 4, 9)) }));
  const setsOf = (asTable, target = y) => {
    const sets = fitRegression({ features: asTable(records), y: target }, { trees: 6 }).predict({
      features: asTable(later),
    });
    return [[...sets], sets.warnings];
  };
  const expected = setsOf((rows) => rows);

  test("from Arrow and Arquero give the model of their records", () => {
    expect(setsOf((rows) => tableFromArrays(columnsOf(rows)), vectorFromArray(y))).toEqual(
      expected,
    );
    expect(setsOf((rows) => arquero(columnsOf(rows)))).toEqual(expected);
    const filtered = (rows) =>
      arquero(columnsOf([{ ...rows[0], kind: "drop" }, ...rows])).filter("d.kind !== 'drop'");
    expect(setsOf(filtered)).toEqual(expected);
  });

  test("serve as a matrix, and a null is never read as 0", () => {
    const features = tableFromArrays({ a: Float64Array.of(-1, 1) });
    expect([
      ...LinearRegression.ridge({ features, y: [0, 4] }, { penalty: 2 }).coefficients,
    ]).toEqual([expect.closeTo(1)]);
    const gaps = vectorFromArray([1, null], new Float64());
    expectRefusal(() => LinearRegression.ridge({ features, y: gaps }), "y, row 1", "null");
  });

  test("may have their target as text", () => {
    expect(
      setsOf(
        (rows) => rows,
        y.map((value) => ` ${value}`),
      ),
    ).toEqual(expected);
    expectRefusal(() => setsOf((rows) => rows, y.with(4, "")), "y, row 4");
    expectRefusal(() => setsOf((rows) => rows, y.with(4, "7,5")), "y, row 4", "7,5");
  });
});
