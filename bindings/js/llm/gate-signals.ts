// Reads the signals that come with an answer.
import { CoversetError, place, refuse, show } from "../base/error.js";
import { isRecord } from "./records.js";

/** kMostSignals in C++. */
const MOST_SIGNALS = 100;

function readRecord(signals: unknown, row: number): Readonly<Record<string, unknown>> {
  return isRecord(signals) && !ArrayBuffer.isView(signals) && !(signals instanceof Map)
    ? signals
    : refuse(place("signals", row), "must be an object such as { agreement: 0.8 }", signals);
}

/** Sorted, so that the order of keys changes nothing. */
export function signalNamesOf(signals: unknown): string[] {
  const names = signals === undefined ? [] : Object.keys(readRecord(signals, 0)).sort();
  if (names.length > MOST_SIGNALS)
    refuse("signals", `must number at most ${MOST_SIGNALS}`, names.length, "too-large");
  return names;
}

/** Writes one answer's signals to their row of `to`. `row` is -1 for a decision. */
export function readSignals(
  signals: unknown,
  names: readonly string[],
  to: Float64Array,
  row: number,
): void {
  const record = signals === undefined ? {} : readRecord(signals, row);
  for (const name in record) {
    if (names.includes(name) || record[name] === undefined) continue;
    const known = `${row < 0 ? "Calibration had" : "Row 0 has"}: ${names.join(", ") || "none"}.`;
    const where = place("signals", row);
    throw new CoversetError("unknown-field", `${where}: unknown signal ${show(name)}. ${known}`);
  }
  let at = Math.max(row, 0) * names.length;
  for (const name of names) {
    const value = record[name];
    if (!Number.isFinite(value) && typeof value !== "boolean")
      refuse(place("signals", row), `${show(name)} must be a finite number or a boolean`, value);
    to[at++] = Number(value);
  }
}
