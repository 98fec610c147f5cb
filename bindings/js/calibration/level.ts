import { type Fields, readOptions, readShare } from "../base/inputs/fields.js";

export const LEVEL_OPTIONS = ["alpha", "delta"];

export interface Level {
  readonly alpha: number;
  readonly delta: number | undefined;
}

export function readLevel(options: Fields): Level {
  const delta = options.delta === undefined ? undefined : readShare(options.delta, "delta");
  return { alpha: readShare(options.alpha, "alpha", 0.1), delta };
}

const PREDICT_OPTIONS = ["alpha"];

/** The alpha of one `predict` call. */
export function readAlpha(options: unknown, calibrated: number): number {
  return readShare(readOptions(options, PREDICT_OPTIONS).alpha, "alpha", calibrated);
}
