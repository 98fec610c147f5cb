import { place, refuse } from "../base/error.js";
import { call } from "../base/frame.js";
import { asIndex, Classes, readLabel, readLabelList } from "../base/inputs/labels.js";
import { evenStarts } from "../base/inputs/ragged.js";
import type { Label, Labels } from "../base/inputs/types.js";
import core from "../generated/sets/members.js";
import { Members } from "./members.js";
import { listRows, type SetRow } from "./rows.js";
import { type Origin, Sets } from "./sets.js";

/** One label of one set. */
export interface LabelRow<Member = Label> extends SetRow {
  /** Null for an empty set, and for "or something else". */
  label: Member | null;
  /** 1 for the most likely label of the set. */
  rank: number | null;
  /** The number of labels in the set. */
  size: number;
}

/** The classes that every row has, or its number of candidates, or where each row's own start. */
type Layout = Classes | number | Int32Array;

const widthOf = (layout: Classes | number) => (typeof layout === "number" ? layout : layout.count);

/**
 * Sets of class labels or of candidate indices. `at(i)` lists the most likely first. Where classes
 * may be new, `null` stands for "or something else": any label that is not among the classes.
 */
export class LabelSets<Member extends Label | null = Label> extends Sets<Member[], Labels> {
  readonly #members: Members;
  readonly #layout: Layout;
  #othersMiss = false;
  #sizes: Float64Array | undefined;
  #firstKeys: Int32Array | undefined;

  /** @internal */
  constructor(length: number, members: Members, layout: Layout, origin: Origin) {
    super(length, origin);
    this.#members = members;
    this.#layout = layout;
  }

  /** @internal Each row gets the union of the sets at one place of some results. */
  static union(
    length: number,
    sourcesOf: (row: number) => readonly [readonly LabelSets[], number],
    origin: Origin,
  ): LabelSets {
    const [[first]] = sourcesOf(0);
    const classes = first.#layout as Classes;
    const { count } = classes;
    const members = new Members(length * count);
    const keys: number[] = [];
    const ofRow = new Float64Array(count).fill(NaN);
    for (let row = 0; row < length; row++) {
      const [results, at] = sourcesOf(row);
      for (const sets of results) {
        const own = sets.#members;
        for (let column = 0, next = sets.#firstKey(at); column < count; column++)
          if (own.has(at * count + column)) ofRow[column] = own.keys[next++];
      }
      for (let column = 0; column < count; column++) {
        if (Number.isNaN(ofRow[column])) continue;
        members.add(row * count + column);
        keys.push(ofRow[column]);
        ofRow[column] = NaN;
      }
    }
    members.keys = Float64Array.from(keys);
    return new LabelSets(length, members, classes, origin);
  }

  /** 1 for each set that also holds every label that is not among the classes. */
  get other(): Uint8Array {
    const flags = new Uint8Array(this.length);
    const column = this.#layout instanceof Classes ? this.#layout.other : -1;
    return column < 0 ? flags : flags.map((_, row) => this.#members.has(this.#start(row) + column));
  }

  get sizes(): Float64Array {
    this.#sizes ??= this.#countMembers();
    return this.#sizes;
  }

  get empty(): Uint8Array {
    const { sizes } = this;
    const empty = new Uint8Array(this.length);
    for (let row = 0; row < empty.length; row++) if (sizes[row] === 0) empty[row] = 1;
    return empty;
  }

  /** @internal For classes that were learnt from data: a new label is then a miss, not an error. */
  missingOtherLabels(): this {
    this.#othersMiss = true;
    return this;
  }

  /** For candidate indices, -1 says that the truth is not among the row's candidates. */
  contains(y: Labels): Uint8Array {
    const layout = this.#layout;
    const columns =
      layout instanceof Classes
        ? layout.encode(y, "y", this.rows, this.#othersMiss)
        : this.#readIndices(y);
    const contained = new Uint8Array(this.length);
    for (let row = 0; row < contained.length; row++) {
      if (columns[row] >= 0) contained[row] = this.#members.has(this.#start(row) + columns[row]);
    }
    return contained;
  }

  /** A flat object for each label of each set, for a chart or a table. */
  toRows(): LabelRow<Member>[] {
    return listRows(this, (labels, row): LabelRow<Member>[] => {
      const size = labels.length;
      if (size === 0) return [{ row, label: null, rank: null, size, empty: true }];
      return labels.map((label, i) => ({ row, label, rank: i + 1, size, empty: false }));
    });
  }

  /** @internal */
  protected item(row: number): Member[] {
    const layout = this.#layout;
    const columns = this.#columns(row);
    if (!(layout instanceof Classes)) return columns as Member[];
    return columns.map(
      (column) => (column === layout.other ? null : layout.label(column)) as Member,
    );
  }

  /** A row's members, the most likely first. */
  #columns(row: number): number[] {
    const start = this.#start(row);
    const end = this.#start(row + 1);
    const { bits, keys } = this.#members;
    const columns: number[] = [];
    for (let at = start; at < end; at++) {
      if (bits[at >> 3] === 0) at |= 7;
      else if (this.#members.has(at)) columns.push(at - start);
    }
    const first = this.#firstKey(row);
    return columns
      .map((_, i) => i)
      .sort((i, j) => keys[first + j] - keys[first + i] || i - j)
      .map((i) => columns[i]);
  }

  #start(row: number): number {
    const layout = this.#layout;
    return layout instanceof Int32Array ? layout[row] : row * widthOf(layout);
  }

  #countMembers(): Float64Array {
    const layout = this.#layout;
    const starts = layout instanceof Int32Array ? layout : evenStarts(this.length, widthOf(layout));
    const sizes = new Float64Array(this.length);
    call((f) => core().countMembers(f.all(this.#members.bits), f.all(starts), f.out(sizes)));
    return sizes;
  }

  #firstKey(row: number): number {
    if (row === 0) return 0;
    if (!this.#firstKeys) {
      // Counted afresh, because a caller may have sorted `sizes` in place.
      const sizes = this.#countMembers();
      this.#firstKeys = new Int32Array(this.length);
      for (let i = 1; i < this.length; i++)
        this.#firstKeys[i] = this.#firstKeys[i - 1] + sizes[i - 1];
    }
    return this.#firstKeys[row];
  }

  #readIndices(y: unknown): Int32Array {
    const list = readLabelList(y, "y", this.rows);
    return new Int32Array(this.length).map((_, row) => {
      const index = asIndex(readLabel(list[row], "y", row));
      const count = this.#start(row + 1) - this.#start(row);
      if (index >= -1 && index < count) return index;
      const rule = `must be an index below ${count}, or -1 if the truth is not a candidate`;
      return refuse(place("y", row), rule, list[row], "unknown-label");
    });
  }
}
