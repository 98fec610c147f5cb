// Runs trackers down dated rows. A row is predicted before any outcome of its own date is known.
import {
  AdaptiveConformal,
  type IssuedInterval,
  type IssuedLabels,
  type Label,
  type TrackerOptions,
} from "coverset";
import { group } from "d3-array";
import { type Feed, type History, OTHER } from "./feeds";
import { shownInterval } from "./fixed";
import type { Inputs } from "./inputs";
import { judgeHits, type Predicted, type Shown, type Steps } from "./trained";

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

/** New rows may have no outcomes, or some. */
function outcomesOf(rows: Inputs, feed: Feed): Steps["outcomes"] {
  if (!rows.has("y")) return Array.from(rows.chosen, () => undefined);
  return Array.from<Label, Label | undefined>(rows.outcomes, (outcome) => {
    if (outcome === "" || Number.isNaN(outcome)) return undefined;
    return feed.classOf?.(String(outcome)) ?? outcome;
  });
}

export function stepsOf(rows: Inputs, feed: Feed): Steps {
  if (rows.chosen.length === 0) return { history: {}, outcomes: [] };
  const times = rows.has("time") ? rows.numbers("time") : undefined;
  return { history: feed.history(rows), outcomes: outcomesOf(rows, feed), ...rows.groups, times };
}

export function sliceOf({ history, outcomes, groups, times }: Steps, from = 0, to?: number): Steps {
  const part = <Item>(list: ArrayLike<Item>): Item[] => Array.prototype.slice.call(list, from, to);
  return {
    history: Object.fromEntries(Object.entries(history).map(([key, list]) => [key, part(list)])),
    outcomes: part(outcomes),
    groups: groups && part(groups),
    times: times && part(times),
  };
}

export const predictedOf = (
  { shown, hits }: Followed,
  rows: Inputs,
  alpha: number,
  warnings: Predicted["warnings"],
): Predicted => ({
  at: (k) => shown[k],
  judge: () => judgeHits(hits, shown.map(sizeOf), rows.chosen, alpha),
  warnings,
});

/** A prediction whose outcome the tracker has not been told, and where its hit is to be written. */
interface Waiting {
  tracker: AdaptiveConformal;
  id: number;
  outcome: Label | undefined;
  hits: Uint8Array;
  k: number;
}

/** One tracker for each group, under "" if there are no groups. */
export class Trackers {
  readonly #byGroup = new Map<string, AdaptiveConformal>();
  readonly #waiting: Waiting[] = [];
  #lastTime: number | undefined;
  #unheard = 0;

  constructor(
    private readonly alpha: number,
    private readonly options?: TrackerOptions,
  ) {}

  #of(name = ""): AdaptiveConformal {
    const tracker =
      this.#byGroup.get(name) ?? new AdaptiveConformal({ alpha: this.alpha, ...this.options });
    this.#byGroup.set(name, tracker);
    return tracker;
  }

  warmUp(past: Inputs, feed: Feed): this {
    const { groups } = past.groups;
    for (const [name, places] of group(past.chosen.keys(), (k) => groups?.[k])) {
      const rows = past.with(Int32Array.from(places.slice(-WARM_UP_ROWS), (k) => past.chosen[k]));
      this.#of(name).warmStart({ ...feed.history(rows), y: outcomesOf(rows, feed) } as never);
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

  /**
   * Outcomes are held back until `patience` rows wait for theirs. With `more`, the next call goes on
   * as if its rows had come with these.
   */
  follow(
    { history, outcomes, groups, times }: Steps,
    { patience = 1, more = false } = {},
  ): Followed {
    const { length } = outcomes;
    const [shown, hits, waits] = [[] as Shown[], new Uint8Array(length), new Int32Array(length)];
    for (let k = 0; k < length; k++) {
      const isNewDate = times === undefined || times[k] !== this.#lastTime;
      const { length: waiting } = this.#waiting;
      if ((isNewDate && waiting >= patience) || waiting >= MOST_WAITING) this.#hear();
      this.#lastTime = times?.[k];
      const tracker = this.#of(groups?.[k]);
      const issued = tracker.predict(stepAt(history, k) as never) as IssuedInterval | IssuedLabels;
      shown.push("labels" in issued ? shownLabels(issued) : shownInterval(issued));
      waits[k] = this.#unheard++;
      this.#waiting.push({ tracker, id: issued.id, outcome: outcomes[k], hits, k });
    }
    if (!more) this.#hear();
    return { shown, hits, waits };
  }

  #hear(): void {
    for (const { tracker, id, outcome, hits, k } of this.#waiting.splice(0)) {
      if (outcome === undefined) tracker.forget(id);
      else {
        hits[k] = Number(tracker.update(id, outcome));
        this.#unheard = 0;
      }
    }
  }

  get warnings(): { message: string }[] {
    return [...this.#byGroup.values()].flatMap((tracker) => tracker.warnings);
  }

  /** Does some work, and then frees the trackers. */
  once<Value>(work: (trackers: this) => Value): Value {
    try {
      return work(this);
    } finally {
      this.dispose();
    }
  }

  dispose(): void {
    for (const tracker of this.#byGroup.values()) tracker.dispose();
  }
}
