// LEGACY: only anomalies/feature-score.ts uses it.
import type { Block } from "../base/frame.js";
import { core } from "../base/module.js";

export const jointCore = core<{
  factorCovariances(covariances: Block, targets: number, shared: boolean, out: Block): void;
  mahalanobisDistances(points: Block, centres: Block, factors: Block, out: Block): void;
}>;
