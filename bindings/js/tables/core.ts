import type { Block } from "../base/frame.js";
import { core } from "../base/module.js";
import type { Ranked } from "../legacy/core.js";

export type LearnerKind = "Regressor" | "Classifier" | "Jackknife" | "Router";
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

/** @internal */
export type ColumnBlocks = [
  raw: Block,
  categories: Block,
  y: Block,
  yIsClass: boolean,
  dates: Block,
];
/** @internal */
export type ExampleBlocks = [...ColumnBlocks, clusters: Block, time: Block];

/** @internal bindings/embind/table_plan.cpp */
export const planCore = core<{
  findCounters(...args: [...ColumnBlocks, out: Block]): void;
  inspectTable(...args: [...ExampleBlocks, facts: Block, units: Block, names: Block]): void;
  planTable(
    ...args: [
      ...ExampleBlocks,
      alpha: number,
      delta: number,
      share: number,
      holdsOut: boolean,
      seed: number,
    ]
  ): number;
  flattenPlan(plan: number, out: Block): void;
  routerOfPlan(plan: number): number;
  routeRows(router: number, raw: Block, times: Block, lanes: Block, horizons: Block): void;
  ownersOfLabels(labels: Block, clusters: Block, classes: number, out: Block): void;
  fitNewLabels(labels: Block, clusters: Block, classes: number, rare: Block): number;
  leaveRoomForNewLabels(rare: Block, share: number, probabilities: Block): void;
}>;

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
  effectiveSampleSize(weights: Block): number;
  overlappingSampleSize(weights: Block): number;
  trimProbabilities(probabilities: Block, margin: number): void;
  shiftWeights(probabilities: Block, sourceRows: number, targetRows: number, out: Block): void;
  armWeights(propensities: Block, treatedArm: boolean, forOtherArm: boolean, out: Block): void;
  effectIntervals(
    ...bounds: [...treated: BoundsOut, ...control: BoundsOut, ...out: BoundsOut]
  ): void;
}>;
