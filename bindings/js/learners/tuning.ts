// The options that the built-in learners share.
import { type Fields, readNumber, readSeed, readWhole } from "../base/inputs/fields.js";
import type { LearnerTuning } from "../generated/types.js";
import { type Report, readProgress } from "./progress.js";

export interface Tuning extends Readonly<LearnerTuning> {
  readonly report: Report;
}

export const FOREST_OPTIONS = ["seed", "trees", "leafSize", "categorical", "keep", "onProgress"];

export function readDegree(value: unknown, fallback: number): number {
  return readWhole(value, "degree", 1, 10, fallback);
}

export function readPenalty(value: unknown, fallback: number): number {
  return readNumber(
    value,
    "penalty",
    "must be a finite number, 0 or more",
    (x) => x >= 0 && x < Infinity,
    fallback,
  );
}

export function readTuning(options: Fields): Tuning {
  return {
    seed: readSeed(options.seed),
    degree: readDegree(options.degree, 0),
    trees: readWhole(options.trees, "trees", 3, 5000, 0),
    leafSize: readWhole(options.leafSize, "leafSize", 1, 65_535, 0),
    folds: 0,
    branches: 1,
    report: readProgress(options.onProgress),
  };
}
