import {
  CQR,
  coverageAlong,
  coverageByClass,
  coverageByGroup,
  DistributionalConformal,
  DriftAlarm,
  evaluate,
  JointBoxes,
  R2CConformal,
  SplitConformal,
} from "coverset";
import { expect, test } from "vitest";
import * as anomalies from "../../web/src/demos/anomalies/data";
import * as classes from "../../web/src/demos/classes/data";
import * as conditional from "../../web/src/demos/conditional/data";
import * as drift from "../../web/src/demos/drift/data";
import * as shapes from "../../web/src/demos/shapes/data";
import { simulatePlane } from "../../web/src/demos/shapes/plane-data";
import { sum } from "../support/random.js";
import {
  asPercent,
  card,
  choose,
  press,
  runShownCode,
  setupOf,
  slide,
  stat,
  useSite,
} from "./support.js";

const open = useSite();

test("marginal against conditional: each method evens out what it knows of", async () => {
  const page = await open("#/conditional?seed=4");
  await slide(page, "Miss rate α", 0.2);
  const { calibration, heldOut } = conditional.simulate(setupOf(conditional.settings, "seed=4"));
  const of = (...keys) => Object.fromEntries([...keys, "y"].map((key) => [key, calibration[key]]));
  const options = { alpha: 0.2 };
  const models = {
    Split: SplitConformal.calibrate(of("predictions"), options),
    Scaled: SplitConformal.calibrate(of("predictions", "scales"), options),
    CQR: CQR.calibrate(of("lower", "upper"), options),
    Mondrian: SplitConformal.calibrate(of("predictions", "groups"), options),
  };
  const { predictions, scales, lower, upper, groups, x, y } = heldOut;
  const inputs = {
    Split: { predictions },
    Scaled: { predictions, scales },
    CQR: { lower, upper },
    Mondrian: { predictions, groups },
  };
  for (const [name, model] of Object.entries(models)) {
    const sets = model.predict(inputs[name]);
    const shown = card(page, name);
    expect(await stat(shown, "Coverage")).toBe(asPercent(evaluate(sets, y).coverage));
    expect(await stat(shown, "Mean width")).toBe(evaluate(sets, y).meanSize.toPrecision(3));
    const { coverage } = coverageByGroup(sets, y, groups).strata[1];
    expect(await stat(shown, "Old sensor")).toBe(
      asPercent(coverage) + (name === "Mondrian" ? "" : ", below the target"),
    );
    const worst = asPercent(coverageAlong(sets, y, x).worst.coverage);
    expect(await shown.getByRole("img", { name: `as low as ${worst}` }).count()).toBe(1);
  }
});

test("set shapes: pieces under the pointer, and sets in the plane", async () => {
  const page = await open("#/shapes");
  const setup = setupOf(shapes.settings);
  const { calibration, heldOut } = shapes.simulate(setup);
  const { distribution, probabilities, y } = calibration;
  const cti = await runShownCode(
    page,
    { distribution, y, newDistribution: heldOut.distribution, newY: heldOut.y },
    "model",
  );
  const results = {
    PIT: DistributionalConformal.calibrate({ distribution, y }).predict({
      distribution: heldOut.distribution,
    }),
    CTI: cti.predict({ distribution: heldOut.distribution }),
    R2C: R2CConformal.calibrate({ probabilities, y }, { binEdges: shapes.EDGES }).predict({
      probabilities: heldOut.probabilities,
    }),
  };
  for (const [name, sets] of Object.entries(results)) {
    const { coverage, meanSize } = evaluate(sets, heldOut.y);
    expect(await stat(card(page, name), "Coverage")).toBe(asPercent(coverage));
    expect(await stat(card(page, name), "Mean length")).toBe(meanSize.toPrecision(3));
  }
  const setAt = (x) => {
    const pieces = cti.predict({ distribution: shapes.forecast([x], "right").distribution }).at(0);
    return pieces
      .map((piece) => piece.map((end) => end.toFixed(2).replace("-", "−")).join(" to "))
      .join(" and ");
  };
  expect(setAt(8)).toContain(" and ");
  expect(await stat(card(page, "CTI"), "Set")).toBe(setAt(8));
  await card(page, "PIT")
    .locator(".chart")
    .first()
    .hover({ position: { x: 5, y: 50 } });
  await expect.poll(() => stat(card(page, "CTI"), "Set")).toBe(setAt(0));

  await choose(page, "Ring");
  const plane = simulatePlane({ ...setup, cloud: "ring" });
  const boxes = JointBoxes.calibrate({
    predictions: plane.calibration.predictions,
    y: plane.calibration.y,
  });
  expect(await stat(card(page, "Box"), "Area")).toBe(
    boxes.predict({ predictions: [[0, 0]] }).sizes[0].toPrecision(3),
  );
  // 90% of a ring of radius 2.3 and sd 0.25 takes an area of 2π × 2.3 × 2 × 1.645 × 0.25 = 11.9.
  expect(Math.abs(Number(await stat(card(page, "Level set"), "Area")) - 11.9)).toBeLessThan(0.8);
  expect(
    (await card(page, "Level set").locator(".region").getAttribute("d")).match(/M/g),
  ).toHaveLength(2);
});

test("classification: every score, by class, and triage", async () => {
  const page = await open("#/classes");
  const { calibration, heldOut } = classes.simulate(setupOf(classes.settings));
  const variables = { ...calibration, newProbabilities: heldOut.probabilities, newY: heldOut.y };
  for (const name of ["APS", "RAPS", "SAPS", "Top-k", "Margin", "LAC", "Each class"]) {
    await choose(page, name);
    const [sets, coverage, meanSize] = await runShownCode(
      page,
      variables,
      "[sets, coverage, meanSize]",
    );
    expect(await stat(page, "Held-out coverage")).toBe(asPercent(coverage));
    expect(await stat(page, "Mean set size")).toBe(meanSize.toPrecision(3));
    expect(await stat(page, "Least covered class")).toBe(
      asPercent(coverageByClass(sets, heldOut.y).worst.coverage),
    );
    expect(await stat(page, "One label")).toBe(asPercent(evaluate(sets, heldOut.y).singletonRate));
  }
  await slide(page, "Miss rate α", 0.5);
  expect(await page.locator(".cells .size-0").count()).toBe(1);
});

test("drift: play, step, shift, the alarm and real series", async () => {
  const page = await open("#/drift?step=400&shifts=");
  expect(await stat(page, "Alarm")).toBe("quiet");
  await press(page, "Shift now");
  await press(page, "Step");
  expect(await stat(page, "Step")).toBe("Step 402 of 1,000");
  await press(page, "Play");
  await expect.poll(() => stat(page, "Alarm"), { timeout: 30_000 }).toMatch(/^step 4/);
  await press(page, "Pause");
  const step = Number((await stat(page, "Step")).split(" ")[1]);
  await expect.poll(() => page.url()).toContain(`#/drift?step=${step}&shifts=400`);

  for (const [name, id] of [
    ["Noise", "noise"],
    ["Swiss franc", "price"],
    ["New York", "weather"],
  ]) {
    await choose(page, name);
    const stream = drift.makeStream(setupOf(drift.settings, `stream=${id}&shifts=400`));
    const past = { predictions: stream.warmUp.map(() => 0), y: stream.warmUp };
    const y = stream.y.slice(0, step);
    const predictions = y.map(() => 0);
    const tracked = await runShownCode(
      page,
      { past, stream: y.map((y) => ({ prediction: 0, y })) },
      "coverage",
    );
    expect(await stat(card(page, "Coverset's default"), "Coverage")).toBe(asPercent(tracked));
    const fixed = SplitConformal.calibrate(past);
    expect(await stat(card(page, "Fixed"), "Coverage")).toBe(
      asPercent(evaluate(fixed.predict({ predictions }), y).coverage),
    );
    const { alarm, alarmAt } = new DriftAlarm({ reference: fixed.scores }).observe(
      fixed.score({ predictions, y }),
    );
    expect(await stat(page, "Alarm")).toBe(
      alarm ? (stream.real?.dates[alarmAt] ?? `step ${alarmAt}`) : "quiet",
    );
  }
});

test("anomalies: false alarms and false discoveries", async () => {
  const page = await open("#/anomalies");
  const parts = anomalies.simulate(setupOf(anomalies.settings));
  for (const name of ["False alarms", "False discoveries", "Mahalanobis"]) {
    await choose(page, name);
    const flags = await runShownCode(page, { ...parts, faults: 60 }, "flags");
    const falseAlarms = sum(flags.subarray(60));
    expect(await stat(page, "Flagged")).toBe(String(sum(flags)));
    expect(await stat(page, "False alarms")).toBe(asPercent(falseAlarms / 940));
    expect(await stat(page, "False discoveries")).toBe(asPercent(falseAlarms / sum(flags)));
  }
});

test("drift: while it plays, the address follows and a typed seed stays", async () => {
  const page = await open("#/drift?step=1&shifts=");
  const stepInAddress = () => Number(/step=(\d+)/.exec(page.url())[1]);
  await press(page, "Play");
  await expect.poll(stepInAddress, { timeout: 30_000 }).toBeGreaterThan(60);
  const seed = page.getByLabel("Seed");
  await seed.selectText();
  await seed.pressSequentially("427", { delay: 150 });
  await seed.press("Enter");
  await expect.poll(() => page.url()).toContain("seed=427");
  await press(page, "Shift now");
  await press(page, "Shift back");
  await press(page, "Pause");
  await expect.poll(() => page.url()).toMatch(/shifts=\d+-\d+$/);
});

test("anomalies: says why too few faults are not flagged, and more sound parts find them", async () => {
  const page = await open("#/anomalies?rule=fdr&faults=10");
  expect(await stat(page, "Flagged")).toBe("0");
  expect(await page.getByRole("status").textContent()).toMatch(
    /With 1,000 calibration parts.* it takes 20 parts/,
  );
  await page.getByLabel("Sound parts", { exact: true }).press("End");
  await expect
    .poll(async () => Number(await stat(page, "Flagged")), { timeout: 60_000 })
    .toBeGreaterThan(5);
  expect(await page.getByText("Nothing is flagged").count()).toBe(0);
});

test("captions agree with the numbers beside them", async () => {
  const shapes = await open("#/shapes");
  const lengths = {};
  for (const model of ["Right", "Overconfident", "Off target"]) {
    await choose(shapes, model);
    lengths[model] = Number(await stat(card(shapes, "CTI"), "Mean length"));
  }
  expect(await card(shapes, "Keep in mind").textContent()).toMatch(
    /barely change.*needs longer sets/,
  );
  expect(Math.abs(lengths.Overconfident / lengths.Right - 1)).toBeLessThan(0.05);
  expect(lengths["Off target"]).toBeGreaterThan(1.2 * lengths.Right);

  const classes = await open("#/classes?score=topk");
  expect(await classes.getByText("the same number of classes").count()).toBe(1);
  await choose(classes, "Each class");
  expect(await classes.getByText("the same number of classes").count()).toBe(0);
  expect(await classes.getByText("each has its own k").count()).toBe(1);
});
