// Whether a dated file's errors change over time, so that a fixed calibration would go stale.
import { DriftAlarm, evaluate } from "coverset";
import { sampleOf } from "../table/numbers";
import { Fixed } from "./fixed";
import type { Study } from "./study";
import type { Judged, Trained } from "./trained";

/** The chance that each of the two checks cries wolf. */
const DELTA = 0.01;

interface Scoring {
  score(data: object): Float64Array;
}

/** The alarm hears the whole file, or for a fitted model the rows that it has never seen. */
function alarmRings({ calibration, heldOut }: Study, { saved, input }: Fixed): boolean {
  const parts = heldOut.has("features") ? [heldOut] : [calibration, heldOut];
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

/** The first method falls short on the latest rows, or its scores ring the drift alarm. */
export function drifts(study: Study, first: Trained, { sets, y }: Judged, alpha: number): boolean {
  if (!study.dated || sets.length === 0) return false;
  const [, atBest] = evaluate(sets, y, { confidence: 1 - 2 * DELTA }).coverageInterval;
  return atBest < 1 - alpha || (first instanceof Fixed && alarmRings(study, first));
}
