// Copies a C++ object's state to plain JavaScript data, and back. C++ lists the fields, and calls the
// methods here by name: see bindings/embind/base/script_archive.h.
import type { Saveable } from "../generated/types.js";
import { refuse } from "./error.js";
import { KINDS } from "./frame.js";
import { type Fields, readBoolean } from "./inputs/fields.js";
import { LabelIndex } from "./inputs/labels.js";
import type { Label } from "./inputs/types.js";
import {
  copyOf,
  heap,
  hooks,
  indexOf,
  literalAt,
  renewViews,
  type Typed,
  viewOf,
} from "./module.js";
import { savedArray } from "./saving.js";

/** A state's labels and texts, by the names of their fields. They never cross into C++. */
export type Words = Record<string, readonly Label[] | string | undefined>;

/** Undefined for the next entry of a list. */
type Key = string | undefined;
type Branch = Record<string | number, unknown>;
type Step = (key: Key, first: number, second: number) => number;

const nameAt = (names: number, index: number) => literalAt(heap.i32[(names >> 2) + index]);

class Writer {
  readonly open: Branch[] = [{}];
  readonly #words: Words;
  #array: [key: Key, element: number, length: number] = [undefined, 0, 0];
  bytes = 0;

  constructor(words: Words) {
    this.#words = words;
  }

  #put(key: Key, value: unknown, answer = 0): number {
    const branch = this.open[this.open.length - 1];
    branch[key ?? (branch.length as number)] = value;
    return answer;
  }

  #enter(key: Key, branch: object, answer = 0): number {
    this.#put(key, branch);
    this.open.push(branch as Branch);
    return answer;
  }

  number(key: Key, value: number): number {
    return this.#put(key, value, value);
  }
  flag(key: Key, value: number): number {
    return this.#put(key, value !== 0, value);
  }
  choice(key: Key, names: number, index: number): number {
    return this.#put(key, nameAt(names, index), index);
  }
  labels(key: string, count: number): number {
    return this.#put(key, this.#words[key], count);
  }
  text(key: string): number {
    return this.#put(key, this.#words[key]);
  }
  list(key: Key, length: number): number {
    return this.#enter(key, [], length);
  }
  object(key: Key): number {
    return this.#enter(key, {});
  }
  end(): number {
    this.open.pop();
    return 0;
  }
  array(key: Key, element: number, length: number): number {
    this.#array = [key, element, length];
    return length;
  }
  values(_: Key, address: number): number {
    const [key, element, length] = this.#array;
    const values = copyOf(address, length, element);
    this.bytes += values.byteLength;
    return this.#put(key, values);
  }
}

class Reader {
  readonly words: Words = {};
  readonly #open: { branch: Branch; key: string; next: number }[];
  #array: Typed | undefined;
  #element = 0;

  constructor(state: Fields) {
    this.#open = [{ branch: state, key: "state", next: 0 }];
  }

  /** The value, and what a message calls it. */
  #take(key: Key): [unknown, string] {
    const top = this.#open[this.#open.length - 1];
    return [top.branch[key ?? top.next++], key ?? top.key];
  }

  #enter(key: Key, list: boolean): number {
    const [value, name] = this.#take(key);
    if (typeof value !== "object" || !value || Array.isArray(value) !== list)
      refuse(name, list ? "must be a list" : "must be an object", value);
    this.#open.push({ branch: value as Branch, key: name, next: 0 });
    return list ? (value as unknown[]).length : 0;
  }

  has(key: string): number {
    return Number(this.#take(key)[0] !== undefined);
  }
  number(key: Key): number {
    const [value, name] = this.#take(key);
    return typeof value === "number" ? value : refuse(name, "must be a number", value);
  }
  flag(key: Key): number {
    const [value, name] = this.#take(key);
    return Number(readBoolean(value ?? null, name, false));
  }
  choice(key: Key, names: number, count: number): number {
    const [value, name] = this.#take(key);
    for (let index = 0; index < count; index++) if (value === nameAt(names, index)) return index;
    return refuse(name, "must be a known choice", value);
  }
  labels(key: string): number {
    const { labels } = LabelIndex.of(...this.#take(key));
    this.words[key] = labels;
    return labels.length;
  }
  text(key: string): number {
    const [value] = this.#take(key);
    this.words[key] = typeof value === "string" ? value : refuse(key, "must be text", value);
    return 0;
  }
  list(key: Key): number {
    return this.#enter(key, true);
  }
  object(key: Key): number {
    return this.#enter(key, false);
  }
  end(): number {
    this.#open.pop();
    return 0;
  }
  array(key: Key, element: number): number {
    this.#array = savedArray(...this.#take(key), KINDS[element]);
    this.#element = element;
    return this.#array.length;
  }
  values(_: Key, address: number): number {
    viewOf(this.#element).set(this.#array as Typed, indexOf(address, this.#element));
    return 0;
  }
}

/** An error thrown through C++ would skip its destructors, so it waits here until C++ has returned. */
function serve(steps: Reader | Writer, transfer: () => void): void {
  let thrown: unknown;
  hooks.onArchive = (method, key, first, second, failed) => {
    renewViews();
    try {
      const step = (steps as unknown as Record<string, Step>)[literalAt(method)];
      return step.call(steps, key === 0 ? undefined : literalAt(key), first, second);
    } catch (error) {
      thrown = error;
      heap.u8[failed] = 1;
      return 0;
    }
  };
  try {
    transfer();
  } catch (error) {
    throw thrown ?? error;
  } finally {
    hooks.onArchive = undefined;
  }
}

/** The object's state, and the bytes of its arrays. */
export function writeState(native: Saveable, words: Words = {}): [state: Fields, bytes: number] {
  const writer = new Writer(words);
  serve(writer, () => native.write());
  return [writer.open[0], writer.bytes];
}

/** Checks a state and reads it into a blank object, which is deleted if that fails. */
export function readState(blank: Saveable, state: Fields, version: number): Words {
  const reader = new Reader(state);
  deletingOnError(blank, () => serve(reader, () => blank.read(version)));
  return reader.words;
}

export function deletingOnError<Result>(native: { delete(): void }, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    native.delete();
    throw error;
  }
}
