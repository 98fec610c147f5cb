// What the drift alarm and the error monitor share.
import { part } from "./reply.js";

/** Steps count the observations from 0. */
export interface DriftStatus {
  /** Once true it stays true. Calibrate again, and start a new alarm. */
  alarm: boolean;
  /** The step at which the alarm rang. */
  alarmAt: number | undefined;
  /** The likeliest first step of the change. */
  changeAt: number | undefined;
  steps: number;
  /** The natural log of the evidence of a change. The alarm rings at `log(1 / delta)`. */
  logEvidence: number;
  /** The least `delta` that would have rung by now. It stays valid however often it is read. */
  pValue: number;
}

/** @internal */
export function statusAt(reply: number): DriftStatus {
  const alarm = part(reply, 3) >= 0;
  return {
    alarm,
    alarmAt: alarm ? part(reply, 3) : undefined,
    changeAt: alarm ? part(reply, 4) : undefined,
    steps: part(reply, 0),
    logEvidence: part(reply, 1),
    pValue: part(reply, 2),
  };
}
