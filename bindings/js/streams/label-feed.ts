// The classification side of a tracker, which turns rows into scores and thresholds into sets.
import { refuse } from "../base/error.js";
import { call, Frame, forEachChunk } from "../base/frame.js";
import { checkColumns, type Numbers } from "../base/inputs/arrays.js";
import { type Fields, readWhole } from "../base/inputs/fields.js";
import { Classes } from "../base/inputs/labels.js";
import { limits } from "../base/inputs/limits.js";
import { savedArray } from "../base/saving.js";
import { ClassScore, savedByTail } from "../legacy/class-score.js";
import { LabelSets } from "../sets/label-sets.js";
import { Members } from "../sets/members.js";
import type { Origin } from "../sets/sets.js";
import { streamsCore } from "./core.js";
import type { TrackerSettings } from "./tracker-settings.js";

export class LabelFeed {
  readonly classes: Classes;
  readonly #score: ClassScore;
  /** The score of every class, for each prediction that awaits its label. */
  readonly #awaited = new Map<number, Float64Array>();

  constructor(settings: TrackerSettings, columns: number, byTail = true) {
    // A tracker of format 1 goes on as it began, since its window holds scores of that kind.
    this.#score = new ClassScore(settings.score.options, byTail, byTail ? "scores least" : "drawn");
    this.classes = new Classes(settings.classes?.labels.length ?? columns, settings.classes);
  }

  static fromState(settings: TrackerSettings, state: Fields): LabelFeed {
    const columns = readWhole(state.columns, "columns", 1, limits.columns);
    const feed = new LabelFeed(settings, columns, savedByTail(state));
    for (const [id, saved] of state.awaited as [unknown, unknown][]) {
      const scores = savedArray(saved, "awaited", Float64Array, feed.classes.count);
      call((frame) => streamsCore().trackerCheckScores(frame.all(scores)));
      feed.keep(readWhole(id, "id", 1, Number.MAX_SAFE_INTEGER), scores);
    }
    return feed;
  }

  state(): object {
    return { columns: this.classes.count, byTail: this.#score.byTail, awaited: [...this.#awaited] };
  }

  #check(matrix: Numbers): void {
    checkColumns(matrix, this.classes.count, "one for each class");
  }

  /** The score of every class in one row. */
  scoreRow(row: Numbers): Float64Array {
    this.#check(row);
    return new Frame(0, 1).run((frame) => frame.read(this.#score.ofClasses(frame, row, false)));
  }

  /** The score of each row's label. */
  scoreLabels(matrix: Numbers, y: unknown): Float64Array {
    this.#check(matrix);
    return this.#score.ofLabels(matrix, this.classes.encode(y, "y", matrix));
  }

  sets(matrix: Numbers, thresholds: Float64Array, origin: Origin): LabelSets {
    const members = new Members(matrix.length * matrix.columns);
    forEachChunk(matrix.length, matrix.bytesPerRow + 8, (chunk) => {
      this.#score.writeSets(chunk, matrix, chunk.rows(thresholds), false, false, members);
    });
    return new LabelSets(matrix.length, members, this.classes, origin);
  }

  keep(id: number, scores: Float64Array): void {
    this.#awaited.set(id, scores);
  }

  /** NaN for an id that awaits nothing, which the tracker then refuses. */
  scoreOf(id: number, label: unknown): number {
    if (label === undefined) refuse("y", "must be the true label", label);
    const [column] = this.classes.encode([label], "y");
    return this.#awaited.get(id)?.[column] ?? NaN;
  }

  drop(id: number): void {
    this.#awaited.delete(id);
  }
}
