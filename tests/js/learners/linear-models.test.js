// Expected coefficients are from scikit-learn 1.9.1, with the intercepts last.
import { LinearRegression, SoftmaxRegression } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean, sum } from "../../support/random.js";
import { expectClose, formulaTable } from "../../support/tables.js";

const data = formulaTable(43, 3);
const { features, y } = data;
const numbersOf = (model) => [...model.coefficients, model.intercept];

test("ridge matches Ridge", () => {
  expectClose(
    numbersOf(LinearRegression.ridge(data, { penalty: 2.5 })),
    [2.951983353, -1.161408592, -0.0495689106, 0.2456133854],
  );
});

test("polynomial terms match PolynomialFeatures", () => {
  expectClose(
    numbersOf(LinearRegression.ridge(data, { penalty: 0.5, degree: 2 })),
    [
      2.063644419, -0.8040042394, -0.08385844892, -0.3365219283, -0.09252632009, 1.044962135,
      -0.09625558984, 0.0154955577, 0.001092800232, 0.4280867354,
    ],
  );
  const cubic = features.map(([a, b, c]) => a * b * c - c ** 3);
  const model = LinearRegression.ridge({ features, y: cubic }, { penalty: 0, degree: 3 });
  expect(model.coefficients.length).toBe(19);
  expectClose([model.coefficients[13], model.coefficients[18]], [1, -1], 1e-6);
});

test("ridge with more columns than rows matches Ridge", () => {
  expectClose(
    numbersOf(LinearRegression.ridge(formulaTable(4, 6))),
    [
      0.1266578908, -0.2094609759, -0.1127377183, 0.5342644789, -0.6748358531, 0.3429188019,
      0.8943661137,
    ],
  );
});

test("quantile regression matches QuantileRegressor", () => {
  expectClose(
    numbersOf(LinearRegression.quantile(data)),
    [3.784414187, -1.173229474, -0.09394602263, 0.4539868432],
    1e-7,
  );
  expectClose(
    numbersOf(LinearRegression.quantile(data, { level: 0.9 })),
    [3.305992386, -1.004465885, 0.04891072862, 1.22668949],
    1e-7,
  );
});

test("softmax matches LogisticRegression", () => {
  const labels = y.map((value) => (value < -2 ? 0 : value < 1 ? 1 : 2));
  const model = SoftmaxRegression.fit({ features, y: labels }, { penalty: 2 });
  expectClose(
    [...model.coefficients.flatMap((row) => [...row]), ...model.intercepts],
    [
      -1.264727575, 0.4759955392, 0.1883345514, 0.1850565191, 0.5593010381, -0.3658738, 1.079671056,
      -1.035296577, 0.1775392487, -0.534713742, 1.112634216, -0.5779204743,
    ],
    1e-5,
  );
  expect(sum(model.probabilities(data)[0])).toBeCloseTo(1, 12);
});

test("with two classes, the difference of the rows matches LogisticRegression", () => {
  const model = SoftmaxRegression.fit({
    features,
    y: y.map((value) => (value > 0 ? "up" : "down")),
  });
  expect(model.classes).toEqual(["down", "up"]);
  const [down, up] = model.coefficients;
  expectClose(
    [...up.map((value, j) => value - down[j]), model.intercepts[1] - model.intercepts[0]],
    [3.208529797, -0.9983400117, -0.009380923263, -0.5571175271],
    1e-5,
  );
});

test.each(["ridge", "quantile"])(
  "%s ignores constant and repeated columns, even without a penalty",
  (name) => {
    const padded = features.map((row) => [...row, 7, row[0], row[0] - row[1]]);
    const model = LinearRegression[name]({ features: padded, y }, { penalty: 0 });
    const plain = LinearRegression[name](data, { penalty: 0 });
    expectClose(model.predict({ features: padded }), plain.predict({ features }), 1e-5);
    const wider = LinearRegression[name](
      { features: features.map((row) => [...row, 0.1]), y },
      { penalty: 0 },
    );
    expect(wider.coefficients[3]).toBe(0);
  },
);

test("a fit of one row, or of one class, predicts it", () => {
  const one = { features: [[1, 2]], y: [5] };
  expectClose(LinearRegression.ridge(one).predict({ features: [[3, 4]] }), [5]);
  expectClose(LinearRegression.quantile(one).predict({ features: [[3, 4]] }), [5]);
  expect([...SoftmaxRegression.fit(one).probabilities({ features: [[3, 4]] })[0]]).toEqual([1]);
});

test("a large penalty leaves only the intercept", () => {
  expectClose(numbersOf(LinearRegression.ridge(data, { penalty: 1e12 })), [0, 0, 0, mean(y)], 1e-6);
  expectClose(
    numbersOf(LinearRegression.quantile(data, { penalty: 1e9 })),
    [0, 0, 0, y.toSorted((a, b) => a - b)[21]],
    1e-5,
  );
});

test("saved models predict the same", () => {
  const ridge = LinearRegression.ridge(data, { degree: 2 });
  expect(reopened(ridge).predict({ features })).toEqual(ridge.predict({ features }));
  const softmax = SoftmaxRegression.fit({ features, y: y.map(Math.sign) });
  expect(reopened(softmax).probabilities({ features })).toEqual(
    softmax.probabilities({ features }),
  );
});

test("bad input is named", () => {
  expectRefusal(
    () => LinearRegression.ridge({ features: features.with(2, [1, NaN, 3]), y }),
    "features, row 2, column 1",
    "NaN",
  );
  expectRefusal(() => LinearRegression.ridge(data, { penalty: -1 }), "penalty");
  expectRefusal(() => LinearRegression.ridge(data).predict({ features: [[1]] }), "3 columns");
  expectRefusal(
    () => LinearRegression.ridge(formulaTable(50, 200), { degree: 10 }),
    "lower degree",
  );
  expectRefusal(
    () => LinearRegression.ridge({ features: [[1e200], [-1e200]], y: [1, 2] }),
    "rescale",
  );
});
