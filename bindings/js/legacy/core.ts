import type { Block } from "../base/frame.js";
import { core } from "../base/module.js";

/** bindings/embind/calibration.cpp */
export const calibrationCore = core<{
  pointsNeeded(alpha: number, delta: number): number;
  checkScores(scores: Block): void;
  checkWeights(weights: Block): void;
  countCells(cells: Block, counts: Block, clusters: Block): void;
  cellThresholds(
    scores: Block,
    cells: Block,
    alpha: number,
    delta: number,
    out: Block,
    clusters: Block,
  ): void;
  clusterCount(rows: number, clusters: Block): number;
  clusterShares(clusters: Block, out: Block): void;
  oneRowOfEach(cells: Block, clusters: Block, out: Block): void;
  clustersOfRows(clusters: Block, rows: Block, out: Block): void;
  holdOutClusters(
    rows: number,
    clusters: Block,
    count: number,
    seed: number,
    kept: Block,
    heldOut: Block,
  ): void;
  dealFolds(rows: number, clusters: Block, count: number, seed: number, out: Block): void;
  checkWholeClusters(folds: Block, clusters: Block): void;
  gatherRows(table: Block, groups: Block, out: Block): void;
  rankScores(
    scores: Block,
    cells: Block,
    weights: Block,
    sorted: Block,
    starts: Block,
    tails: Block,
    clusters: Block,
  ): number;
  weightedThresholds(
    ...args: [...Ranked, alpha: number, groups: Block, weights: Block, out: Block]
  ): void;
  pValues(
    ...args: [
      ...Ranked,
      scores: Block,
      byColumn: boolean,
      groups: Block,
      weights: Block,
      out: Block,
    ]
  ): void;
}>;

/** The fields of a RankedScores. */
export type Ranked = [sorted: Block, starts: Block, tailWeights: Block, unit: number];
