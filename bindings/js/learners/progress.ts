import { callBack } from "../base/error.js";
import { refuseOption } from "../base/inputs/fields.js";
import { hooks, renewViews } from "../base/module.js";

/** Hears the share of a fit that is done, from 0 to 1. */
export type Report = (done: number) => void;

/** The `onProgress` option, as a listener that tells the user only of steps of 1% or more. */
export function readProgress(onProgress: unknown): Report {
  if (onProgress === undefined) return () => {};
  if (typeof onProgress !== "function")
    refuseOption("onProgress", "must be a function", onProgress);
  let reported = 0;
  return (done) => {
    if (done < Math.min(reported + 0.01, 1) || reported === 1) return;
    reported = Math.min(done, 1);
    callBack("onProgress", () => onProgress(reported));
  };
}

/** A step's stretch of the whole. */
export function part(report: Report, from: number, to: number): Report {
  return (done) => report(from + done * (to - from));
}

/** Runs a C++ fit. An error from `report` cannot pass through C++, so it waits here. */
export function listening<Model>(report: Report, fit: () => Model): Model {
  const outer = hooks.onProgress;
  let failure: unknown;
  hooks.onProgress = (done) => {
    renewViews();
    try {
      report(done);
    } catch (error) {
      failure = error;
    }
    return failure === undefined;
  };
  try {
    return fit();
  } catch (error) {
    throw failure ?? error;
  } finally {
    hooks.onProgress = outer;
  }
}
