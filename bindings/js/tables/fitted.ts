import type { Warning } from "../base/error.js";
import { type Fields, readFields } from "../base/inputs/fields.js";
import { open, Restorable, type Saved, type SavedKind, save } from "../base/saving.js";
import { CONDITIONS } from "../calibration/conditions.js";
import type { RawTable } from "../learners/raw-table.js";
import type { Schema } from "./schema.js";
import { readSource } from "./source.js";

/** @internal */
export const TABLE_FIELDS = ["features", "y", ...CONDITIONS, "time"];

/** A model that was fitted to a table. It holds WebAssembly memory until it is disposed or collected. */
export abstract class Fitted extends Restorable {
  /** @internal */
  protected readonly schema: Schema;
  readonly #parts: readonly { dispose(): void }[];

  /** @internal */
  protected constructor(schema: Schema, parts: readonly { dispose(): void }[]) {
    super();
    this.schema = schema;
    this.#parts = parts;
  }

  get warnings(): Warning[] {
    return this.schema.counterWarnings();
  }

  /** What `JSON.stringify` saves and `restore` brings back. */
  toJSON(): Saved {
    const { kind } = this.constructor as unknown as { kind: string };
    return save(kind, { ...this.state(), schema: this.schema.state() });
  }

  /** Frees the memory now; calling it again does nothing. */
  dispose(): void {
    for (const part of this.#parts) part.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  protected abstract state(): object;

  /** @internal The table of a call that takes only `features`. */
  protected readTable(data: unknown): RawTable {
    return this.readRows(data)[0];
  }

  /** @internal */
  protected readRows(data: unknown, allowed = TABLE_FIELDS): [RawTable, Fields] {
    const fields = readFields(data, "data", allowed);
    return [this.schema.read(readSource(fields.features, "features")), fields];
  }
}

/** @internal Opens a save inside a save. It is kept as text, so that the outer one leaves it as it is. */
export function openInner<Kind>(text: unknown, kind: SavedKind<Kind>): Kind {
  return open(text, [kind]);
}

/** @internal */
export function savedWarnings(state: unknown): Warning[] {
  return (state as Warning[]).map(({ code, message }) => ({
    code: String(code),
    message: String(message),
  }));
}
