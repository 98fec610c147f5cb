import { closeScope, openScope } from "./pins.js";

export type ErrorCode =
  | "invalid-input"
  | "invalid-option"
  | "unknown-field"
  | "unknown-label"
  | "shape-mismatch"
  | "too-large"
  | "out-of-memory"
  | "corrupt-save"
  | "unsupported-version"
  | "callback-failed"
  | "disposed"
  | "internal"
  | (string & {});

/** The only error that the package throws. The call that threw it has changed nothing. */
export class CoversetError extends Error {
  /** @internal A minifier renames the class, and Node prints an uncaught error under that name. */
  static override readonly name = "CoversetError";
  override readonly name = "CoversetError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** Something valid that the caller may not expect, with its remedy. */
export interface Warning {
  readonly code: string;
  readonly message: string;
}

/** @internal A value as a message shows it. Never calls the value's own methods. */
export function show(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  }
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return "an array";
  return value instanceof Promise ? "a promise (await it first)" : "an object";
}

/** @internal Names a place in the input, such as `y, row 3`. Negative indices are left out. */
export function place(field: string, row = -1, column = -1): string {
  return field + (row < 0 ? "" : `, row ${row}`) + (column < 0 ? "" : `, column ${column}`);
}

/** @internal Throws `<where>: <rule>, got <value>`. */
export function refuse(
  where: string,
  rule: string,
  value: unknown,
  code: ErrorCode = "invalid-input",
): never {
  throw new CoversetError(code, `${where}: ${rule}, got ${show(value)}`);
}

/** @internal Runs a user's function, and turns whatever it throws into our error. */
export function callBack<Result>(where: string, callback: () => Result): Result {
  openScope(false);
  try {
    return callback();
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : show(cause);
    throw new CoversetError("callback-failed", `${where}: the callback threw: ${reason}`, {
      cause,
    });
  } finally {
    closeScope();
  }
}
