// A tracker on new rows, from where its file ended. The rows may come in pieces.
import { plural } from "../base/format";
import { TableError } from "../table/table";
import type { Feed } from "./feeds";
import { type Followed, predictedOf, stepsOf, Trackers } from "./follow";
import type { Inputs } from "./inputs";
import { ROW_ORDERS } from "./row-order";
import type { Predicted, Predictor, Shown } from "./trained";
import { type Allowance, allowanceFor, FRESH_ROWS, LONGEST_REPLAY, type Waits } from "./waiting";

/** A tracker at the end of its file. */
export interface Departure {
  feed: Feed;
  alpha: number;
  /** By group. */
  saves: Record<string, object>;
  /** The file's last date, if new rows count their time as it did. */
  lastTime?: number;
  waits: Waits;
}

const timesOf = (rows: Inputs): Float64Array | undefined =>
  rows.has("time") ? rows.numbers("time") : undefined;

/** Rows are put in date order if every one has a date, which takes them all at once. */
export function needsSorting(rows: Inputs): boolean {
  const times = timesOf(rows);
  return !!times && !times.includes(Number.NaN) && times.some((time, k) => time < times[k - 1]);
}

export class Continuation implements Predictor {
  readonly tracks = true;
  readonly #trackers: Trackers;
  #pieces = 0;
  #latest = -Infinity;
  #earlier = 0;
  #learnt = false;
  /** The rows since the last outcome: how many, and the sets among them that may yet be widened. */
  #stretch = 0;
  #stale: Shown[] = [];
  #wait = 0;

  constructor(private readonly from: Departure) {
    this.#trackers = new Trackers(from.alpha, from.feed.options).open(from.saves);
  }

  get undecided(): number {
    return this.#stretch < LONGEST_REPLAY ? this.#stretch : 0;
  }

  predict(given: Inputs, more = false): Predicted {
    const { feed, alpha, lastTime = -Infinity } = this.from;
    const isWhole = this.#pieces++ === 0 && !more;
    // Each piece counts its rows from 1 again.
    const counted = !isWhole && ROW_ORDERS.includes(given.mapping.columns.time[0]);
    const times = counted ? undefined : timesOf(given);
    const order = Int32Array.from(given.chosen.keys());
    if (times && isWhole && needsSorting(given)) order.sort((a, b) => times[a] - times[b] || a - b);
    if (times && !isWhole) this.#checkOrder(given, times);
    this.#earlier += times?.filter((time) => time < lastTime).length ?? 0;

    const rows = given.with(order.map((k) => given.chosen[k]));
    const steps = { ...stepsOf(rows, feed), ...(counted && { times: undefined }) };
    const followed = this.#trackers.follow(steps, { more });
    this.#allowForWaiting(followed, steps.outcomes);
    const places = new Int32Array(order.length);
    for (const [place, k] of order.entries()) places[k] = place;
    return {
      ...predictedOf(followed, rows, alpha, more ? [] : this.#trackers.warnings),
      at: (k) => followed.shown[places[k]],
      remark: more ? undefined : this.#finish(),
    };
  }

  #checkOrder({ rows, chosen }: Inputs, times: Float64Array): void {
    times.forEach((time, k) => {
      if (time < this.#latest) {
        throw new TableError(
          `Row ${rows.table.rowNumbers[chosen[k]]} is earlier than a row above it. A tracker reads a long file from the top, so sort it by date.`,
        );
      }
      // After a row without a date, this stays NaN, and the rows are taken as they come.
      this.#latest = Math.max(this.#latest, time);
    });
  }

  /** A stretch without outcomes is widened if it ends the rows, or is as long as any replay. */
  #allowForWaiting({ shown, waits }: Followed, outcomes: unknown[]): void {
    const settleLong = (): void => {
      if (this.#stretch >= LONGEST_REPLAY) this.#allowance().widen(this.#stale.splice(0));
    };
    shown.forEach((set, k) => {
      if (outcomes[k] === undefined) {
        this.#stretch++;
        if (waits[k] < FRESH_ROWS) return;
        this.#stale.push(set);
        this.#wait = waits[k] + 1;
      } else {
        settleLong();
        this.#learnt = true;
        this.#stretch = this.#wait = this.#stale.length = 0;
      }
    });
    settleLong();
  }

  #allowance(): Allowance {
    const wait = this.#stretch < LONGEST_REPLAY ? this.#wait : LONGEST_REPLAY;
    return allowanceFor(wait, this.from.waits, this.from.alpha);
  }

  #finish(): string {
    this.#trackers.dispose();
    const allowance = this.#wait > 0 ? this.#allowance() : undefined;
    allowance?.widen(this.#stale);
    this.#stretch = 0;
    return [
      this.#learnt &&
        "Each row's set was made before the tracker saw that row's outcome, and it then learnt from it.",
      allowance &&
        `The last ${plural(this.#wait, "row")} have no outcomes for the tracker to learn from, so it promises nothing for them.`,
      allowance?.finding,
      this.#earlier > 0 &&
        `The tracker is made for later rows, but these include ${plural(this.#earlier, "row")} from before your file's last date. To fill gaps in the past, calibrate without a date or time.`,
    ]
      .filter(Boolean)
      .join(" ");
  }
}
