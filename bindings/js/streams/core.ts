import type { Block } from "../base/frame.js";
import { core, heap } from "../base/module.js";

/** The address of a few doubles, which last until the next call. */
type Reply = number & { readonly reply: unique symbol };

type BandRows = [lower: Block, upper: Block, scales: Block, y: Block];

/** bindings/embind/streams.cpp */
export const streamsCore = core<{
  newTracker(
    method: number,
    alpha: number,
    gamma: number,
    window: number,
    sides: number,
    min: number,
    max: number,
    maxPending: number,
  ): number;
  trackerStatus(tracker: number): Reply;
  trackerPredictBand(tracker: number, lower: number, upper: number, scale: number): Reply;
  trackerPredictScore(tracker: number, subject: Block): Reply;
  trackerUpdateBand(tracker: number, id: number, stamp: number, y: number): number;
  trackerUpdateScore(tracker: number, id: number, stamp: number, score: number): number;
  trackerForget(tracker: number, id: number, stamp: number): void;
  trackerCheckBands(tracker: number, ...rows: BandRows): void;
  trackerCheckScores(scores: Block): void;
  trackerReplayBands(
    tracker: number,
    ...blocks: [...BandRows, lower: Block, upper: Block, empty: Block]
  ): void;
  trackerReplayScores(tracker: number, scores: Block, thresholds: Block): void;
  trackerSave(tracker: number, state: Block): void;
  trackerRestore(tracker: number, state: Block): void;

  newAlarm(
    delta: number,
    direction: number,
    memory: number,
    seed: number,
    reference: Block,
  ): number;
  alarmStatus(alarm: number): Reply;
  alarmObserveOne(alarm: number, score: number): void;
  alarmObserve(alarm: number, scores: Block, logWealth: Block): void;
  alarmSave(alarm: number, state: Block): void;
  alarmRestore(alarm: number, state: Block): void;

  checkAnomalyFeatures(rows: Block, training: boolean): void;
  rowKeys(rows: Block, keys: Block): void;
  splitForTraining(keys: Block, order: Block): number;
  fitCovariance(rows: Block, centred: boolean, mean: Block, covariance: Block): void;
  newNeighbours(known: Block, k: number): number;
  neighbourScores(known: number, rows: Block, out: Block): void;
  flagAbove(scores: Block, thresholds: Block, flags: Block): void;
  flagAtMost(pValues: Block, cutoff: number, flags: Block): void;
  falseDiscoveryCutoff(pValues: Block, fdr: number): number;
  backtest(covered: Block, alpha: number): Reply;
}>;

/** One of a reply's numbers. */
export function part(reply: Reply, index: number): number {
  return heap.f64[(reply >> 3) + index];
}
