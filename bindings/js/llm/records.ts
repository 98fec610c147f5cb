import type { Fields } from "../base/inputs/fields.js";

const NOTHING: Fields = Object.freeze({});

export function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The fields of an object, and none of anything else. */
export const record = (value: unknown): Fields => (isRecord(value) ? value : NOTHING);
