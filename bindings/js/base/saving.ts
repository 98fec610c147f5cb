// The saved format: JSON that holds typed arrays and infinities exactly, under a checksum.

import { CoversetError, refuse, show } from "./error.js";
import { checkLimit } from "./inputs/limits.js";

/** @internal kFormatVersion in C++. */
export const VERSION = 3;
const DEEPEST = 32;
const ARRAYS = { u8: Uint8Array, i32: Int32Array, f32: Float32Array, f64: Float64Array };

/** What `toJSON()` returns and `restore` takes. The state is not a public interface. */
export interface Saved {
  format: "coverset";
  version: number;
  kind: string;
  state: unknown;
  checksum: number;
}

/**
 * @internal A class that `restore` can bring back. `fromState` must check all that it reads, and
 * understand the state of every format version.
 */
export interface SavedKind<Restored = object> {
  readonly kind: string;
  fromState(state: Record<string, unknown>, version: number): Restored;
}

/** What can be saved with `JSON.stringify`, and brought back. */
// biome-ignore lint/complexity/noStaticOnlyClass: its subclasses inherit the method.
export abstract class Restorable {
  /**
   * Brings back a save of this class, which predicts bit for bit as the original did. Unlike the
   * function `restore`, it adds no other method's code to an app.
   */
  static restore<Kind>(this: { prototype: Kind }, saved: string | Saved | object): Kind {
    // biome-ignore lint/complexity/noThisInStatic: it is the class that was asked.
    return open(saved, [this as unknown as SavedKind<Kind>]);
  }
}

function toBase64(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 8192));
  }
  return btoa(text);
}

function fromBase64(base64: string): ArrayBuffer {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

function mapEntries(object: object, convert: (value: unknown) => unknown): unknown {
  if (Array.isArray(object)) return object.map(convert);
  const defined = Object.entries(object).filter(([, value]) => value !== undefined);
  return Object.fromEntries(defined.map(([key, value]) => [key, convert(value)]));
}

/** @internal About how long the value's JSON is, with typed arrays in base64. */
export function jsonLength(value: unknown): number {
  if (typeof value === "string") return JSON.stringify(value).length;
  if (typeof value !== "object" || value === null) return String(value).length;
  if (ArrayBuffer.isView(value)) return 32 + Math.ceil((4 * value.byteLength) / 3);
  const parts = Array.isArray(value) ? value : Object.entries(value).flat();
  return parts.reduce((total: number, part) => total + 1 + jsonLength(part), 2);
}

function encode(value: unknown): unknown {
  if (typeof value === "number" && (!Number.isFinite(value) || Object.is(value, -0))) {
    return { $type: "number", data: value === 0 ? "-0" : String(value) };
  }
  if (typeof value !== "object" || value === null) return value ?? null;
  for (const [$type, Kind] of Object.entries(ARRAYS)) {
    if (!(value instanceof Kind)) continue;
    return {
      $type,
      data: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)),
    };
  }
  return mapEntries(value, encode);
}

function decode(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (!("$type" in value && "data" in value)) return mapEntries(value, decode);
  if (value.$type === "number") return Number(value.data);
  return new ARRAYS[value.$type as keyof typeof ARRAYS](fromBase64(value.data as string));
}

/** FNV-1a over the values. Keys are sorted, because a database may store them in any order. */
function checksum(value: unknown, hash = 0x811c9dc5, depth = 0): number {
  if (depth > DEEPEST) throw new Error("it is nested too deeply");
  if (typeof value === "object" && value !== null) {
    const entries = Array.isArray(value)
      ? value
      : Object.entries(value)
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .flat();
    return entries.reduce((sum: number, entry) => checksum(entry, sum, depth + 1), hash + 1) >>> 0;
  }
  const text = String(value);
  let sum = Math.imul(hash ^ (typeof value).charCodeAt(0), 0x01000193);
  for (let i = 0; i < text.length; i++) sum = Math.imul(sum ^ text.charCodeAt(i), 0x01000193);
  return sum >>> 0;
}

/** @internal State is plain objects, arrays, text, numbers and our four kinds of typed array. */
export function save(kind: string, plain: object): Saved {
  checkLimit("the save", "characters", jsonLength(plain));
  const state = encode(plain);
  return { format: "coverset", version: VERSION, kind, state, checksum: checksum([kind, state]) };
}

/** @internal Brings back a save of one of these kinds. */
export function open<Restored>(input: unknown, kinds: readonly SavedKind<Restored>[]): Restored {
  try {
    const saved: Partial<Saved> | null = typeof input === "string" ? JSON.parse(input) : input;
    if (saved?.format !== "coverset") refuse("format", 'must be "coverset"', saved?.format);
    const { version = NaN } = saved;
    if (!Number.isInteger(version) || version < 1 || version > VERSION) {
      throw new CoversetError(
        "unsupported-version",
        `This release reads format versions 1 to ${VERSION}, got version ${show(saved.version)}.`,
      );
    }
    const kind = kinds.find((candidate) => candidate.kind === saved.kind);
    if (!kind) refuse("kind", `must be one of ${kinds.map((k) => k.kind).join(", ")}`, saved.kind);
    if (saved.checksum !== checksum([saved.kind, saved.state])) {
      throw new Error("its state was changed after it was saved, so the checksum differs");
    }
    return kind.fromState(decode(saved.state) as Record<string, unknown>, version);
  } catch (cause) {
    const code = cause instanceof CoversetError && cause.code;
    if (code === "unsupported-version" || code === "out-of-memory") throw cause;
    const reason = cause instanceof Error ? cause.message : show(cause);
    throw new CoversetError("corrupt-save", `Cannot restore this save: ${reason}`, { cause });
  }
}

/** @internal A typed array of a saved state, checked for its kind and, if given, its length. */
export function savedArray<Values extends { length: number }>(
  value: unknown,
  field: string,
  Kind: new (length: number) => Values,
  length?: number,
): Values {
  if (!(value instanceof Kind)) refuse(field, `must be a ${Kind.name}`, value);
  if (length !== undefined && value.length !== length) {
    refuse(field, `must have length ${length}`, value.length);
  }
  return value;
}
