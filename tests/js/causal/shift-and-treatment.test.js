import {
  effectiveSampleSize,
  evaluate,
  fitRegression,
  ShiftWeights,
  SplitConformal,
  TreatmentEffects,
} from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { columnsOf, mean, seeded, times } from "../../support/random.js";
import { simulate } from "../../support/tables.js";

describe("shift weights", () => {
  const around = (center, spread) => (random) => {
    const x = [center + spread * random.normal(), random.normal()];
    return [x, Math.exp(0.6 * x[0]) * random.normal()];
  };

  test.each([
    ["a shifted mean", 1, 1],
    ["a narrow target", 1.2, 0.5],
  ])("restore coverage under %s", (_, center, spread) => {
    const trials = times(12, (seed) => {
      const [source, target] = [
        simulate(1000, seed, around(0, 1)),
        simulate(1000, 50 + seed, around(center, spread)),
      ];
      const shift = ShiftWeights.fit(
        { source: source.features, target: target.features },
        { seed, trees: 30 },
      );
      const predictions = source.y.map(() => 0);
      const cover = (weigh) => {
        const model = SplitConformal.calibrate({
          predictions,
          y: source.y,
          weights: weigh(source),
        });
        return evaluate(model.predict({ predictions, weights: weigh(target) }), target.y).coverage;
      };
      return {
        weighted: cover(({ features }) => shift.weights({ features })),
        plain: cover(() => undefined),
      };
    });
    const { weighted, plain } = columnsOf(trials);
    expect(mean(plain)).toBeLessThan(0.76);
    expect(Math.abs(mean(weighted) - 0.9)).toBeLessThan(0.025);
  });

  test("are the density ratio of a category, and say that they are estimates", () => {
    const table = (rows, urban) =>
      times(rows, (i) => ({ area: i < urban * rows ? "urban" : "rural" }));
    const shift = reopened(
      ShiftWeights.fit({ source: table(2000, 0.2), target: table(1000, 0.6) }),
    );
    const [urban, rural] = shift.weights({ features: [{ area: "urban" }, { area: "rural" }] });
    expect(urban).toBeCloseTo(3, 0);
    expect(rural).toBeCloseTo(0.5, 1);
    expect(shift.effectiveSampleSize / 2000).toBeCloseTo(0.5, 1);
    expect(shift.warnings.map((warning) => warning.code)).toEqual(["estimated-weights"]);
  });

  test("stay even without a shift, and warn of a large one", () => {
    const fit = (center) =>
      ShiftWeights.fit({
        source: simulate(1000, 1, around(0, 1)).features,
        target: simulate(1000, 2, around(center, 1)).features,
      });
    expect(fit(0).effectiveSampleSize).toBeGreaterThan(950);
    expect(fit(3).warnings.map((warning) => warning.code)).toContain("low-effective-size");
  });

  test("the effective sample size does not depend on the weights' scale", () => {
    expect(effectiveSampleSize([1e300, 1e300, 2e300])).toBeCloseTo(8 / 3, 12);
    expectRefusal(() => effectiveSampleSize([1, -1]), "weights, row 1");
  });
});

describe("treatment effects", () => {
  // Those who are seldom treated respond most variably, and a linear model can't see that.
  function units(rows, seed) {
    const random = seeded(seed);
    return columnsOf(
      times(rows, () => {
        const features = [random.uniform(), random.uniform()];
        const risky = Math.abs(features[0] - 0.5) < 0.2;
        const propensities = risky ? 0.15 : 0.85;
        const treated = random.uniform() < propensities;
        const control = features[1] + (risky ? 0.5 : 2) * random.normal();
        const ifTreated = 2 + features[1] + (risky ? 4 : 1) * random.normal();
        return {
          features,
          propensities,
          treated,
          y: treated ? ifTreated : control,
          control,
          ifTreated,
        };
      }),
    );
  }
  const observed = ({ features, treated, y, propensities }, known) => ({
    features,
    treated,
    y,
    propensities: known ? propensities : undefined,
  });
  const fresh = units(2000, 99);
  const effects = fresh.ifTreated.map((value, i) => value - fresh.control[i]);
  const among = (covered, arm) => mean([...covered].filter((_, i) => fresh.treated[i] === arm));

  test.each([
    ["given", true],
    ["fitted", false],
  ])("cover with %s propensities", (_, known) => {
    const trials = times(12, (seed) => {
      const model = TreatmentEffects.fit(observed(units(2500, seed), known), {
        model: "linear-quantile",
        trees: 30,
        seed,
      });
      const predicted = model.predict({
        features: fresh.features,
        propensities: observed(fresh, known).propensities,
      });
      const { counterfactual, effect } = model.counterfactuals(observed(fresh, known));
      const covered = effect.contains(effects);
      const other = fresh.treated.map((treated, i) =>
        treated ? fresh.control[i] : fresh.ifTreated[i],
      );
      expect(counterfactual.contains(other)).toEqual(covered);
      return {
        treated: mean([...predicted.treated.contains(fresh.ifTreated)]),
        control: mean([...predicted.control.contains(fresh.control)]),
        amongTreated: among(covered, true),
        amongControls: among(covered, false),
        effect: mean([...predicted.effect.contains(effects)]),
      };
    });
    const { effect, ...exact } = columnsOf(trials);
    for (const coverages of Object.values(exact))
      expect(Math.abs(mean(coverages) - 0.905)).toBeLessThan(0.025);
    expect(mean(effect)).toBeGreaterThan(0.9);
  });

  test("the same model without weights does not", () => {
    const { features, y, treated } = units(2500, 1);
    const inArm = (_, i) => treated[i];
    const model = fitRegression(
      { features: features.filter(inArm), y: y.filter(inArm) },
      { model: "linear-quantile" },
    );
    expect(
      evaluate(model.predict({ features: fresh.features }), fresh.ifTreated).coverage,
    ).toBeLessThan(0.8);
  });

  test("an effect joins both arms at half of alpha, and survives saving", () => {
    const model = TreatmentEffects.fit(observed(units(1500, 1), false), { trees: 15 });
    const rows = { features: fresh.features.slice(0, 20) };
    const { treated, control } = model.predict(rows, { alpha: 0.05 });
    const { effect } = reopened(model).predict(rows);
    expect(effect.lower).toEqual(treated.lower.map((lower, i) => lower - control.upper[i]));
    expect(effect.upper).toEqual(treated.upper.map((upper, i) => upper - control.lower[i]));
    expect(model.warnings[0].code).toBe("estimated-weights");
  });

  test("bad input is named", () => {
    const data = observed(units(60, 1), true);
    expectRefusal(
      () => TreatmentEffects.fit({ ...data, propensities: data.propensities.with(41, 1) }),
      "propensities, row 41",
    );
    expectRefusal(
      () => TreatmentEffects.fit({ ...data, treated: data.treated.with(3, 2) }),
      "treated, row 3",
    );
    expectRefusal(
      () => TreatmentEffects.fit({ ...data, treated: data.treated.map(() => true) }),
      "2 rows as control",
    );
    expectRefusal(
      () => TreatmentEffects.fit(data, { trees: 3 }).predict({ features: data.features }),
      "propensities",
      "missing",
    );
  });
});
