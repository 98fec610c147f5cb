// Turns labels and groups into the integer codes that C++ works on.
import { place, refuse, show } from "../error.js";
import type { RowSource } from "../frame.js";
import { checkLength, isTensor, type List, readList, type Sized } from "./arrays.js";
import { checkLimit } from "./limits.js";
import type { Label, Tensor } from "./types.js";

type WhenNew = (label: Label, row: number) => number;

const SMALL = 1 << 16;
const NO_TABLE = new Int32Array(0);

export function readLabel(value: unknown, field: string, row = -1): Label {
  const label = typeof value === "bigint" ? Number(value) : value;
  if (typeof label === "string" || typeof label === "boolean") return label;
  if (Number.isSafeInteger(label)) return (label as number) + 0;
  // A 64-bit identifier would lose digits as a number.
  if (typeof value === "bigint") return String(value);
  return refuse(place(field, row), "must be a string, an integer or a boolean", value);
}

export function readLabelList(value: unknown, field: string, like?: Sized): List {
  const { data, dims } = (isTensor(value) ? value : {}) as Partial<Tensor>;
  const oneARow = Array.isArray(dims) && dims[0] === data?.length;
  const list = readList(oneARow ? data : value, field, "an array of strings, integers or booleans");
  checkLimit(field, "rows", list.length);
  checkLength(field, list.length, like);
  return list;
}

/** Numbers distinct labels from 0, in the order they are added. */
export class LabelIndex {
  readonly labels: Label[] = [];
  readonly #byText = new Map<string, number>();
  /** Code + 1 for small whole numbers: far faster than a Map. Its length is a power of 2. */
  #bySmallNumber = NO_TABLE;
  readonly #limit: "groups" | "clusters";

  constructor(limit: "groups" | "clusters" = "groups") {
    this.#limit = limit;
  }

  /** From a list in which each label must appear once. */
  static of(value: unknown, field: string): LabelIndex {
    const index = new LabelIndex();
    const list = readLabelList(value, field);
    for (let row = 0; row < list.length; row++) {
      const label = readLabel(list[row], field, row);
      if (index.find(label) >= 0) refuse(place(field, row), "must not repeat a label", label);
      index.add(label, field);
    }
    return index;
  }

  /** The label's code, or -1. */
  find(label: Label): number {
    return this.#byText.get(String(label)) ?? -1;
  }

  add(label: Label, field: string): number {
    const code = this.labels.push(label) - 1;
    checkLimit(field, this.#limit, code + 1);
    this.#byText.set(String(label), code);
    if (typeof label === "number" && label >= 0 && label < SMALL) {
      if (label >= this.#bySmallNumber.length) {
        const grown = new Int32Array(1 << (32 - Math.clz32(label | 15)));
        grown.set(this.#bySmallNumber);
        this.#bySmallNumber = grown;
      }
      this.#bySmallNumber[label] = code + 1;
    }
    return code;
  }

  /** The code of each label. `whenNew` gives the code of one that is not here; by default it is added. */
  encode(list: List, field: string, whenNew?: WhenNew): Int32Array {
    const codes = new Int32Array(list.length);
    this.codesOf(list, field, whenNew).copyRows(0, list.length, codes, 0);
    return codes;
  }

  /** The same, worked out as they are copied, so that they need no array of their own. */
  codesOf(list: List, field: string, whenNew?: WhenNew): RowSource {
    const copyRows = (start: number, end: number, to: Int32Array, offset: number) => {
      const shift = offset - start;
      for (let row = start; ; row++) {
        row = this.#encodeKnown(list, row, end, to, shift);
        if (row === end) return;
        const label = readLabel(list[row], field, row);
        const code = this.find(label);
        to[row + shift] = code >= 0 ? code : whenNew ? whenNew(label, row) : this.add(label, field);
      }
    };
    return { length: list.length, columns: 1, kind: Int32Array, copyRows };
  }

  /** Encodes from `start` until a label needs a closer look, and returns its row. */
  #encodeKnown(list: List, start: number, end: number, codes: Int32Array, shift: number): number {
    const table = this.#bySmallNumber;
    const size = table.length;
    let row = start;
    // A loop of its own stays specialised to this array type, whatever other callers pass.
    if (list instanceof Int32Array) {
      for (; row + 3 < end; row += 4) {
        const a = list[row];
        const b = list[row + 1];
        const c = list[row + 2];
        const d = list[row + 3];
        if ((a | b | c | d) >>> 0 >= size) break;
        const p = table[a] - 1;
        const q = table[b] - 1;
        const r = table[c] - 1;
        const s = table[d] - 1;
        if ((p | q | r | s) < 0) break;
        const at = row + shift;
        codes[at] = p;
        codes[at + 1] = q;
        codes[at + 2] = r;
        codes[at + 3] = s;
      }
      for (; row < end; row++) {
        const label = list[row];
        const found = label >>> 0 < size ? table[label] : 0;
        if (found === 0) break;
        codes[row + shift] = found - 1;
      }
      return row;
    }
    for (; row < end; row++) {
      const label = list[row];
      let code = -1;
      if (typeof label === "string") code = this.#byText.get(label) ?? -1;
      else if (typeof label === "number" && label >>> 0 === label && label < size) {
        code = table[label] - 1;
      }
      if (code < 0) break;
      codes[row + shift] = code;
    }
    return row;
  }
}

/** The columns of a matrix of class probabilities: named, or else numbered from 0. */
export class Classes {
  /** The number of columns, with the one for other labels. */
  readonly count: number;
  /** The last column, if it stands for every label that has none of its own; otherwise -1. */
  readonly other: number;
  readonly #names: LabelIndex | undefined;

  constructor(known: number, names?: LabelIndex, open = false) {
    this.count = known + Number(open);
    this.other = open ? known : -1;
    this.#names = names;
  }

  /** From the `classes` option, or else numbered. */
  static read(names: unknown, columns: number, open = false): Classes {
    const index = names === undefined ? undefined : LabelIndex.of(names, "classes");
    const count = index?.labels.length ?? columns;
    if (count === 0)
      refuse("classes", "must be at least 1, from the option or from a row of data", 0);
    return new Classes(count, index, open);
  }

  /** The number of classes that have a label. */
  get known(): number {
    return this.other < 0 ? this.count : this.other;
  }

  /** The names, if they were given. */
  get names(): readonly Label[] | undefined {
    return this.#names?.labels;
  }

  label(column: number): Label {
    return this.#names ? this.#names.labels[column] : column;
  }

  /** The column of each label, or -1 for another if those are allowed. May return the input itself. */
  encode(value: unknown, field: string, like?: Sized, allowOthers = false): Int32Array {
    const list = readLabelList(value, field, like);
    const count = this.known;
    const unknown = (label: Label, row: number): number => {
      if (allowOthers || this.other >= 0) return this.other;
      const rule = this.#names
        ? `must be one of the classes (${listSome(this.#names.labels)})`
        : `must be a column index from 0 to ${count - 1}, or a label in the classes option`;
      return refuse(place(field, row), rule, label, "unknown-label");
    };
    if (this.#names) return this.#names.encode(list, field, unknown);
    if (list instanceof Int32Array && allBelow(list, count)) return list;
    const columns = new Int32Array(list.length);
    for (let row = 0; row < columns.length; row++) {
      const label = list[row];
      const column =
        typeof label === "number" && label >>> 0 === label
          ? label
          : asIndex(readLabel(label, field, row));
      columns[row] =
        column >= 0 && column < count ? column : unknown(readLabel(label, field, row), row);
    }
    return columns;
  }
}

function allBelow(indices: Int32Array, count: number): boolean {
  for (let i = 0; i < indices.length; i++) if (indices[i] >>> 0 >= count) return false;
  return true;
}

/** The integer that a label spells, or NaN. False and true are 0 and 1. */
export function asIndex(label: Label): number {
  return typeof label !== "string" || /^(0|-?[1-9]\d*)$/.test(label) ? Number(label) : NaN;
}

/** The first few labels, for a message. */
export function listSome(labels: readonly Label[]): string {
  const more = labels.length > 5 ? ` and ${labels.length - 5} more` : "";
  return labels.slice(0, 5).map(show).join(", ") + more;
}
