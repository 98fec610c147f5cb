// Whether a file's errors change over time, so that a fixed calibration would go stale.
import { DriftAlarm, evaluate } from "coverset";
import { sampleOf } from "../table/numbers";
import { Fixed } from "./fixed";
import type { Inputs } from "./inputs";
import type { Study } from "./study";
import type { Judged, Trained } from "./trained";

/** The chance that each of the two checks cries wolf. */
const DELTA = 0.01;

interface Scoring {
  score(data: object): Float64Array;
}

/** The alarm hears the whole file, or for a fitted model the rows that it has never seen. */
function alarmRings({ calibration, heldOut, dated }: Study, first: Trained): boolean {
  if (!(first instanceof Fixed)) return false;
  const { saved, input } = first;
  const inFileOrder = (): Inputs => {
    const both = [calibration, heldOut].flatMap(({ chosen }) => sampleOf(chosen));
    return heldOut.with(Int32Array.from(both).sort());
  };
  const parts = heldOut.has("features")
    ? [heldOut]
    : dated
      ? [calibration, heldOut]
      : [inFileOrder()];
  const alarm = new DriftAlarm({ delta: DELTA });
  try {
    for (const part of parts) {
      const rows = part.with(Int32Array.from(sampleOf(part.chosen)));
      alarm.observe((saved as unknown as Scoring).score({ ...input(rows), y: rows.outcomes }));
    }
    return alarm.status.alarm;
  } finally {
    alarm.dispose();
  }
}

/** The first method falls short on the latest rows, or its scores ring the drift alarm, by date or else down the file. */
export function drifts(study: Study, first: Trained, { sets, y }: Judged, alpha: number): boolean {
  if (sets.length === 0) return false;
  const [, atBest] = evaluate(sets, y, { confidence: 1 - 2 * DELTA }).coverageInterval;
  return (study.dated && atBest < 1 - alpha) || alarmRings(study, first);
}
