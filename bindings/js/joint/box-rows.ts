// The rows of a call to JointBoxes: point predictions, or a distribution for each target.
import { refuse } from "../base/error.js";
import type { Block, Frame } from "../base/frame.js";
import { withObject } from "../base/handle.js";
import { checkLength, type Numbers, type Sized } from "../base/inputs/arrays.js";
import { type Fields, readEither } from "../base/inputs/fields.js";
import { Forecasts } from "../distributions/forecasts.js";
import core from "../generated/joint/joint_boxes.js";
import shapes from "../generated/joint/shape_learning.js";
import type { JointBoxes as Native, QueryBlock, TargetForecasts } from "../generated/types.js";
import { type Outcomes, readTargets } from "./joint-shape.js";

type Doubles = Block<Float64Array>;

export interface BoxRows extends Sized {
  readonly targets: number;
  readonly bytesPerRow: number;
  readonly predictions?: Numbers;
  score(native: Native, chunk: Frame, y: Doubles, out: Doubles): void;
  predict(native: Native, chunk: Frame, query: QueryBlock, lower: Doubles, upper: Doubles): void;
}

function pointRows(data: Fields, expectedTargets: number | undefined): BoxRows {
  const predictions = readTargets(data.predictions, "predictions", expectedTargets);
  const { field, length, columns: targets } = predictions;
  const scales =
    data.scales === undefined
      ? undefined
      : readTargets(data.scales, "scales", targets, predictions);
  return {
    field,
    length,
    targets,
    bytesPerRow: 24 * targets + 32,
    predictions,
    score: (native, chunk, y, out) =>
      native.scorePoints(chunk.input(predictions), chunk.input(scales), y, out),
    predict: (native, chunk, query, lower, upper) =>
      native.predictPoints(chunk.input(predictions), chunk.input(scales), query, lower, upper),
  };
}

function forecastRows(list: unknown): BoxRows {
  const most = shapes().mostTargets;
  if (!Array.isArray(list) || list.length < 1 || list.length > most)
    refuse(
      "distributions",
      `must be an array of 1 to ${most} distributions, one for each target`,
      list,
    );
  const all = Array.from(list, (entry, target) => new Forecasts(entry, `distributions[${target}]`));
  for (const forecasts of all) checkLength(forecasts.field, forecasts.length, all[0]);
  const loaded = (chunk: Frame, work: (targets: TargetForecasts) => void) =>
    withObject(core().TargetForecasts.create(), (targets) => {
      for (const forecasts of all) targets.add(...forecasts.load(chunk));
      work(targets);
    });
  return {
    field: all[0].field,
    length: all[0].length,
    targets: all.length,
    bytesPerRow: all.reduce((total, forecasts) => total + forecasts.bytesPerRow, 32),
    score: (native, chunk, y, out) =>
      loaded(chunk, (targets) => native.scoreForecasts(targets, y, out)),
    predict: (native, chunk, query, lower, upper) =>
      loaded(chunk, (targets) => native.predictForecasts(targets, query, lower, upper)),
  };
}

export function readBoxRows(data: Fields, expectedTargets?: number): BoxRows {
  return readEither(data, "predictions", "distributions") === "predictions"
    ? pointRows(data, expectedTargets)
    : forecastRows(data.distributions);
}

export function readBoxOutcomes(data: Fields, rows: BoxRows): Outcomes<Native> {
  const y = readTargets(data.y, "y", rows.targets);
  checkLength("y", y.length, rows);
  return {
    y,
    bytesPerRow: rows.bytesPerRow,
    score: (native, chunk, out) => rows.score(native, chunk, chunk.input(y), out),
  };
}
