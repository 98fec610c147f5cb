// Runs trackers down dated rows. A row is predicted before any outcome of its own date is known.
import { AdaptiveConformal, type IssuedInterval, type IssuedLabels, type Label } from "coverset";
import { group } from "d3-array";
import { type Feed, type History, OTHER } from "./feeds";
import { shownInterval } from "./fixed";
import type { Inputs } from "./inputs";
import type { Context, Shown } from "./trained";

/** A tracker keeps only recent scores, so older rows would add nothing but time. */
const WARM_UP_ROWS = 2000;
/** Below the number of predictions that a tracker lets wait. */
const MOST_WAITING = 50_000;
const SINGULAR: Record<string, string> = { predictions: "prediction", scales: "scale" };

export const stepAt = (history: History, k: number): object =>
  Object.fromEntries(
    Object.entries(history).map(([key, column]) => [SINGULAR[key] ?? key, column[k]]),
  );

const shownLabels = ({ labels }: IssuedLabels): Shown => ({
  labels: labels.filter((label) => label !== OTHER).map(String),
  other: labels.includes(OTHER),
});

export function sizeOf(shown: Shown): number {
  if ("labels" in shown) return shown.labels.length + Number(shown.other === true);
  const [lower, upper] = ("pieces" in shown && shown.pieces[0]) || [0, 0];
  return upper - lower;
}

export interface Followed {
  shown: Shown[];
  hits: Uint8Array;
  /** For each row, how many were predicted since the tracker last heard an outcome. */
  waits: Int32Array;
}

/** One tracker for each group, under "" if there are no groups. */
export class Trackers {
  readonly #byGroup = new Map<string, AdaptiveConformal>();

  constructor(
    private readonly feed: Feed,
    private readonly context: Context,
  ) {}

  #of(name = ""): AdaptiveConformal {
    const tracker =
      this.#byGroup.get(name) ??
      new AdaptiveConformal({ alpha: this.context.alpha, ...this.feed.options });
    this.#byGroup.set(name, tracker);
    return tracker;
  }

  /** New rows may have no outcomes, or some. */
  outcomesOf(rows: Inputs): (Label | undefined)[] {
    if (!rows.has("y")) return [];
    return Array.from<Label, Label | undefined>(rows.outcomes, (outcome) => {
      if (outcome === "" || Number.isNaN(outcome)) return undefined;
      return this.feed.classOf?.(String(outcome)) ?? outcome;
    });
  }

  warmUp(past: Inputs): this {
    const { groups } = past.groups;
    for (const [name, places] of group(past.chosen.keys(), (k) => groups?.[k])) {
      const rows = past.with(Int32Array.from(places.slice(-WARM_UP_ROWS), (k) => past.chosen[k]));
      this.#of(name).warmStart({ ...this.feed.history(rows), y: this.outcomesOf(rows) } as never);
    }
    return this;
  }

  save(): Record<string, object> {
    return Object.fromEntries(
      Array.from(this.#byGroup, ([name, tracker]) => [name, tracker.toJSON()]),
    );
  }

  open(saved: Record<string, object>): this {
    for (const [name, state] of Object.entries(saved))
      this.#byGroup.set(name, AdaptiveConformal.restore(state));
    return this;
  }

  /** The rows must be oldest first. Outcomes are held back until `patience` rows wait for theirs. */
  follow(rows: Inputs, patience = 1): Followed {
    const outcomes = this.outcomesOf(rows);
    const { length } = rows.chosen;
    const history = this.feed.history(rows);
    const { groups } = rows.groups;
    const times = rows.has("time") ? rows.numbers("time") : undefined;
    const result: Followed = {
      shown: [],
      hits: new Uint8Array(length),
      waits: new Int32Array(length),
    };
    const waiting: { k: number; id: number }[] = [];
    let heard = 0;
    for (let k = 0; k < length; k++) {
      const issued = this.#of(groups?.[k]).predict(stepAt(history, k) as never) as
        | IssuedInterval
        | IssuedLabels;
      result.shown.push("labels" in issued ? shownLabels(issued) : shownInterval(issued));
      result.waits[k] = k - heard;
      waiting.push({ k, id: issued.id });
      const dateEnds = times === undefined || times[k + 1] !== times[k];
      const isDue = dateEnds && waiting.length >= patience;
      if (!isDue && k < length - 1 && waiting.length < MOST_WAITING) continue;
      for (const { k: row, id } of waiting.splice(0)) {
        const [tracker, outcome] = [this.#of(groups?.[row]), outcomes[row]];
        if (outcome === undefined) tracker.forget(id);
        else {
          result.hits[row] = Number(tracker.update(id, outcome));
          heard = k + 1;
        }
      }
    }
    return result;
  }

  get warnings(): { message: string }[] {
    return [...this.#byGroup.values()].flatMap((tracker) => tracker.warnings);
  }

  /** Does some work, and then frees the trackers. */
  once<Value>(work: (trackers: this) => Value): Value {
    try {
      return work(this);
    } finally {
      for (const tracker of this.#byGroup.values()) tracker.dispose();
    }
  }
}
