import type { Block } from "../base/frame.js";
import { core } from "../base/module.js";
import type { Ranked } from "../legacy/core.js";

export type LearnerKind = "Regressor" | "Classifier" | "Jackknife";
type Tuning = [
  seed: number,
  degree: number,
  trees: number,
  leafSize: number,
  clusters: Block,
  frozen: number,
];
type BoundsOut = [lower: Block, upper: Block, empty: Block];

/** @internal bindings/embind/models.cpp */
export const modelsCore = core<
  {
    checkTargets(y: Block, min: number, max: number): void;
    fitRegressor(
      raw: Block,
      categories: Block,
      y: Block,
      model: number,
      use: number,
      alpha: number,
      ...tuning: [...Tuning, like: number]
    ): number;
    predictRegressor(model: number, raw: Block, what: number, args: Block, out: Block): void;
    regressorChoice(model: number, out: Block): void;
    fitClassifier(
      raw: Block,
      categories: Block,
      y: Block,
      model: number,
      classes: number,
      ...tuning: Tuning
    ): number;
    predictClassifier(model: number, raw: Block, out: Block): void;
    forestShare(model: number): number;
    fitJackknife(features: Block, y: Block, penalty: number, degree: number): number;
    tuneJackknife(raw: Block, categories: Block, y: Block, degree: number, frozen: number): number;
    jackknifeResiduals(model: number, out: Block): void;
    jackknifeCenters(model: number, raw: Block, out: Block): void;
    jackknifeIntervals(
      model: number,
      raw: Block,
      alpha: number,
      min: number,
      max: number,
      ...out: BoundsOut
    ): void;
    fitLinear(
      kind: number,
      features: Block,
      y: Block,
      setting: number,
      penalty: number,
      degree: number,
      coefficients: Block,
      intercepts: Block,
    ): void;
    predictLinear(
      kind: number,
      coefficients: Block,
      intercepts: Block,
      degree: number,
      features: Block,
      out: Block,
    ): void;
  } & Record<`save${LearnerKind}`, (model: number, bytes: Block) => void> &
    Record<`load${LearnerKind}`, (bytes: Block) => number>
>;

/** @internal bindings/embind/tables.cpp */
export const tablesCore = core<{
  crossIntervals(
    ...args: [...Ranked, predictions: Block, alpha: number, min: number, max: number, ...BoundsOut]
  ): void;
  addLosses(losses: Block, bound: number, totals: Block, shares: Block): void;
  firstControlled(totals: Block, n: number, bound: number, alpha: number): number;
  trueLabelScores(
    probabilities: Block,
    truth: Block,
    scores: Block,
    weights: Block,
    rows: Block,
  ): number;
  shareAmongClusters(rows: Block, cells: Block, clusters: Block, weights: Block): void;
  multiLabelSets(probabilities: Block, thresholds: Block, bits: Block, keys: Block): number;
  falseNegativeRates(bits: Block, truth: Block, rates: Block): void;
}>;
