import { place, refuse, type Warning } from "../base/error.js";
import { call, writtenBy } from "../base/frame.js";
import { Held } from "../base/held.js";
import { type Fields, readOptions, readShare } from "../base/inputs/fields.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { Label } from "../base/inputs/types.js";
import { Restorable, type Saved, save } from "../base/saving.js";
import { readClusters } from "../calibration/conditions.js";
import core from "../generated/llm/passage_filter.js";
import type { PassageFilter as Native } from "../generated/types.js";
import { readArray, readRow } from "./candidates.js";
import { percent } from "./gate-text.js";
import { isRecord, withLabel } from "./records.js";

/** One result of a search. Other fields, such as its text, are left as they are. */
export interface Passage {
  /** Any finite number, higher for a better match. Negate a distance. */
  score: number;
}

export interface RetrievalExample {
  /** What the search returned, and whether each holds the answer. Perhaps none does. */
  passages: readonly (Passage & { relevant: boolean })[];
  /** One query is drawn from each user or document, and the promise is for new ones. */
  cluster?: Label;
}

export interface Retrieved<Own extends Passage> {
  /** "defer" if the answer may be in none of the passages. */
  action: "answer" | "defer";
  /** Best first. If any passage holds the answer, one of these does with probability 1 - alpha. */
  kept: Own[];
}

/** What PassageFilter::state writes. */
type State = Record<"alpha" | "size" | "unanswerable" | "gap" | "abstainUpTo", number>;

const FIELDS = ["passages", "cluster"];

function readScore(passage: unknown, row: number, column?: number): number {
  if (isRecord(passage) && Number.isFinite(passage.score)) return passage.score as number;
  const found = isRecord(passage) ? passage.score : passage;
  return refuse(place("passages", row, column), "must have a score, a finite number", found);
}

/** Keeps enough retrieved passages to hold the answer, and defers when there may be none. */
export class PassageFilter extends Restorable {
  /** @internal */
  static readonly kind = "PassageFilter";
  readonly #held: Held<Native>;
  readonly #state: State;

  private constructor(held: Held<Native>) {
    super();
    this.#held = held;
    this.#state = held.state as State;
  }

  /** Calibrates on queries whose passages have been checked. Keep those that have no answer. */
  static calibrate(
    queries: readonly RetrievalExample[],
    options?: { alpha?: number },
  ): PassageFilter {
    const alpha = readShare(readOptions(options, ["alpha"]).alpha, "alpha", 0.1);
    const list = readArray(queries, "queries", "{ passages }");
    const { length } = list;
    const lists = new Array<readonly Fields[]>(length);
    const starts = new Int32Array(length + 1);
    let labels: unknown[] | undefined;
    for (let row = 0; row < length; row++) {
      const { passages, cluster } = readRow(list[row], "queries", row, FIELDS);
      if (!Array.isArray(passages))
        refuse(place("passages", row), "must be an array of { score, relevant }", passages);
      checkLimit("passages", "rows", starts[row] + passages.length);
      starts[row + 1] = starts[row] + passages.length;
      lists[row] = passages;
      labels = withLabel(labels, cluster, row, length);
    }
    const relevant = new Uint8Array(starts[length]);
    const scores = writtenBy(relevant.length, (to, offset) => {
      for (let row = 0, at = 0; row < length; row++) {
        const passages = lists[row];
        for (let column = 0, end = starts[row + 1]; at < end; column++, at++) {
          const passage = passages[column];
          to[offset + at] = readScore(passage, row, column);
          const flag = passage.relevant;
          if (typeof flag !== "boolean")
            refuse(place("passages", row, column), "relevant must be true or false", flag);
          relevant[at] = flag ? 1 : 0;
        }
      }
    });
    const clusters = readClusters(labels, { field: "queries", length });
    return call((frame) => {
      const kind = core().PassageFilter;
      const native = kind.calibrate(
        frame.input(scores),
        frame.all(starts),
        frame.all(relevant),
        alpha,
        frame.all(clusters),
      );
      return new PassageFilter(new Held(kind, native));
    });
  }

  /** @internal */
  static fromState(state: Fields, version: number): PassageFilter {
    return new PassageFilter(call(() => Held.restore(core().PassageFilter, state, version)));
  }

  get alpha(): number {
    return this.#state.alpha;
  }

  /** Passages that score within this of the best are kept. */
  get gap(): number {
    return this.#state.gap;
  }

  /** A query is deferred unless its best score is above this. */
  get minScore(): number {
    return this.#state.abstainUpTo;
  }

  /** What the filter guarantees, in a sentence to quote. */
  get promise(): string {
    return `Of queries drawn like its ${this.#state.size} calibration queries, at most ${percent(this.alpha)} go ahead without a relevant passage among those kept.`;
  }

  /** Whether it keeps every passage or defers every query, and why. */
  get warnings(): Warning[] {
    const { size, unanswerable, gap, abstainUpTo } = this.#state;
    const needed = this.#held.native.queriesNeeded();
    const lack = (effect: string, count: number, kind: string) => ({
      code: "too-few-points",
      message: `Every ${effect}: the queries ${kind} a relevant passage number ${count}, and alpha ${this.alpha} needs ${needed}. Collect more, or raise alpha.`,
    });
    return [
      ...(gap < Infinity ? [] : [lack("passage is kept", size - unanswerable, "with")]),
      ...(abstainUpTo < Infinity ? [] : [lack("query is deferred", unanswerable, "without")]),
    ];
  }

  /** The passages to give the model, and whether to go ahead. Search as for the examples. */
  filter<Own extends Passage>(passages: readonly Own[]): Retrieved<Own> {
    const list = readArray(passages, "passages", "{ score }") as readonly Own[];
    // A getter could lengthen the list, and the heap has room only for these.
    const { length } = list;
    return call((frame) => {
      const scores = frame.input(
        writtenBy(length, (to, offset) => {
          for (let row = 0; row < length; row++) to[offset + row] = readScore(list[row], row);
        }),
      );
      const { native } = this.#held;
      const places = native.keep(scores);
      const kept = new Array<Own>(places.length);
      for (let i = 0; i < kept.length; i++) kept[i] = list[places[i]];
      const action = native.abstains(kept[0]?.score ?? -Infinity) ? "defer" : "answer";
      return { action, kept };
    });
  }

  /** What `JSON.stringify` saves and `restore` brings back. It holds no example. */
  toJSON(): Saved {
    return save(PassageFilter.kind, this.#held.state);
  }
}
