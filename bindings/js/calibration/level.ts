import { type Fields, readShare } from "../base/inputs/fields.js";

export const LEVEL_OPTIONS = ["alpha", "delta"];

export interface Level {
  readonly alpha: number;
  readonly delta: number | undefined;
}

export function readLevel(options: Fields): Level {
  const delta = options.delta === undefined ? undefined : readShare(options.delta, "delta");
  return { alpha: readShare(options.alpha, "alpha", 0.1), delta };
}
