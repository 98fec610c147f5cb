// Past rows, given to a tracker.
import { type Block, call, type Frame, forEachChunk, NONE } from "../base/frame.js";
import {
  checkColumns,
  isList,
  isTensor,
  type Numbers,
  readMatrix,
  readOptionalVector,
  readVector,
} from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import { type Classes, readLabel, readLabelList } from "../base/inputs/labels.js";
import { checkLimit } from "../base/inputs/limits.js";
import { Intervals, newBounds } from "../sets/intervals.js";
import { LabelSets } from "../sets/label-sets.js";
import { Members } from "../sets/members.js";
import type { Origin } from "../sets/sets.js";
import { markGaps, type Owner, readOutcomes, refuseBeside } from "./paths.js";
import { readStep, type SeriesBook } from "./series.js";

type Learn = (frame: Frame, series: Block<Int32Array>, steps: Block<Int32Array>) => void;
type Kernel = (bits: Block<Uint8Array>, keys: Block<Float64Array>) => number;

/** A column of a tensor is a vector, as everywhere else. */
function holdsPaths(value: unknown): boolean {
  return isTensor(value) ? value.dims?.[1] > 1 : Array.isArray(value) && isList(value[0]);
}

/** One call's rows. It gives a result for each origin, and without any it is a warm start. */
export class Learner {
  readonly #owner: Owner;
  readonly #book: SeriesBook;
  readonly #data: Fields;
  readonly #origins: Origin[];

  constructor(owner: Owner, book: SeriesBook, data: Fields, origins: Origin[]) {
    this.#owner = owner;
    this.#book = book;
    this.#data = data;
    this.#origins = origins;
  }

  bands(): Intervals[] {
    const data = this.#data;
    const points = data.lower === undefined && data.upper === undefined;
    const field = points ? "predictions" : "lower";
    const paths = holdsPaths(data[field]);
    if (paths) refuseBeside(data, "a matrix", ["steps"]);
    const read = paths ? readMatrix : readVector;
    const first = read(data[field], field);
    const alike = (value: unknown, name: string) => {
      const values = read(value, name, first);
      checkColumns(values, first.columns, `to match ${field}`);
      return values.toFloat64();
    };
    const lower = first.toFloat64();
    const upper = points ? undefined : alike(data.upper, "upper");
    const scales = data.scales === undefined ? undefined : alike(data.scales, "scales");
    const rowsOfY = paths && Array.isArray(data.y) && data.y.length === first.length;
    const y =
      paths || (data.steps ?? data.series) === undefined
        ? alike(rowsOfY ? (data.y as unknown[]).map(markGaps) : data.y, "y")
        : readOutcomes(data.y, first).toFloat64();
    const load = (chunk: Frame) => {
      const low = chunk.rows(lower);
      const high = upper ? chunk.rows(upper) : low;
      return [low, high, chunk.rows(scales), chunk.rows(y), points] as const;
    };
    const all = newBounds(this.#results(y.length));
    this.#run(
      first,
      paths ? 0 : 48,
      (chunk) => this.#owner.native.checkBands(...load(chunk)),
      (chunk, series, steps) =>
        this.#owner.native.learnBands(
          ...load(chunk),
          series,
          steps,
          paths ? first.columns : 0,
          this.#out(chunk, all.lower),
          this.#out(chunk, all.upper),
          this.#out(chunk, all.empty),
        ),
    );
    return this.#origins.map((origin, level) => {
      const [lower, upper] = [this.#part(all.lower, level), this.#part(all.upper, level)];
      return new Intervals({ lower, upper, empty: this.#part(all.empty, level) }, origin);
    });
  }

  labels(matrix: Numbers, classes: Classes): LabelSets[] {
    const { length, columns, field } = matrix;
    const values = matrix.toFloat64();
    const y = classes.encode(this.#data.y, "y", matrix);
    const load = (chunk: Frame) => [chunk.rows(values, columns), field === "logits"] as const;
    const thresholds = new Float64Array(this.#results(length));
    const members = this.#origins.map(() => new Members(values.length));
    const write = (chunk: Frame, level: number, kernel: Kernel) => {
      const rows = Math.min(chunk.count, length);
      members[level].write(chunk, chunk.start * columns, rows * columns, Float64Array, kernel);
    };
    this.#run(
      matrix,
      8 * columns + 20,
      (chunk) => this.#owner.native.checkLabels(...load(chunk), chunk.rows(y)),
      (chunk, series, steps) => {
        const rows = [...load(chunk), chunk.rows(y), series, steps] as const;
        const learn: Kernel = (bits, keys) =>
          this.#owner.native.learnLabels(...rows, bits, keys, this.#out(chunk, thresholds));
        if (members.length > 0) write(chunk, 0, learn);
        else learn(NONE, NONE);
      },
    );
    return this.#origins.map((origin, level) => {
      const own = this.#part(thresholds, level);
      forEachChunk(level > 0 ? length : 0, 16 * columns, (chunk) =>
        write(chunk, level, (bits, keys) =>
          this.#owner.native.labelSets(...load(chunk), chunk.rows(own), bits, keys),
        ),
      );
      return new LabelSets(length, members[level], classes, origin);
    });
  }

  /** Each row's threshold. */
  scores(given: Numbers): Float64Array[] {
    const scores = given.toFloat64();
    const all = new Float64Array(this.#results(scores.length));
    this.#run(
      given,
      16,
      (chunk) => this.#owner.native.checkScores(chunk.rows(scores)),
      (chunk, series, steps) =>
        this.#owner.native.learnScores(chunk.rows(scores), series, steps, this.#out(chunk, all)),
    );
    return this.#origins.map((_, level) => this.#part(all, level));
  }

  /** C++ writes all rows of one level, and then of the next. */
  #results(rows: number): number {
    const count = rows * this.#origins.length;
    checkLimit("the sets of all levels", "rows", count);
    return count;
  }

  #part<Values extends Float64Array | Uint8Array>(all: Values, level: number): Values {
    const rows = all.length / this.#origins.length;
    return rows === all.length ? all : (all.slice(level * rows, (level + 1) * rows) as Values);
  }

  #out<Values extends Float64Array | Uint8Array>(chunk: Frame, to: Values): Block<Values> {
    return this.#origins.length > 0 ? chunk.out(to) : NONE;
  }

  /**
   * Learns all rows or none. They must be our own copy, so that what was checked is what is learned.
   * Those of one stream and level go a chunk at a time, unless `bytesPerRow` is 0.
   */
  #run(rows: Numbers, bytesPerRow: number, check: (chunk: Frame) => void, learn: Learn): void {
    const { series, steps: givenSteps } = this.#data;
    const ahead = readOptionalVector(givenSteps, "steps", rows)?.toFloat64();
    const steps = ahead && new Int32Array(ahead.map((step, row) => readStep(step, undefined, row)));
    const whole = (codes?: Int32Array) =>
      call((frame) => learn(frame, frame.all(codes), frame.all(steps)));
    if (series !== undefined) {
      const shared = typeof series !== "object";
      const labels = shared ? new Array(rows.length).fill(readLabel(series, "series")) : series;
      this.#book.withCodes(readLabelList(labels, "series", rows), whole);
    } else if (steps || bytesPerRow === 0 || rows.length === 0 || this.#origins.length > 1) {
      whole();
    } else {
      // A lone chunk is checked by learning it.
      forEachChunk(rows.length, bytesPerRow, (chunk) => chunk.count < rows.length && check(chunk));
      forEachChunk(rows.length, bytesPerRow, (chunk) => learn(chunk, NONE, NONE));
    }
  }
}
