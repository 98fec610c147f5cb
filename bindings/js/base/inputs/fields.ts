// Reads the objects of named data and options that every call takes.
import { CoversetError, refuse } from "../error.js";

export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = Object.freeze({});

/** What other libraries call our fields, in lower case and without underscores. */
const OTHER_NAMES: Readonly<Record<string, string>> = {
  alpha: "confidence confidencelevel coverage level targetcoverage",
  predictions: "ypred yhat preds predicted",
  y: "ytrue labels label targets target truth actual",
  probabilities: "probs proba predictions",
  scales: "sigma sigmas sd std",
  groups: "bins group",
  weights: "sampleweight sampleweights",
  score: "method conformityscore",
  seed: "randomstate",
  byClass: "classcond classconditional",
  classes: "labels",
  features: "x",
};

function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      row.push(Math.min(row[j] + 1, previous[j + 1] + 1, previous[j] + Number(a[i] !== b[j])));
    }
    previous = row;
  }
  return previous[b.length];
}

function suggest(name: string, value: unknown, allowed: readonly string[]): string {
  const plain = name.toLowerCase().replaceAll("_", "");
  const distance = (known: string) => editDistance(plain, known.toLowerCase());
  const [nearest] = [...allowed].sort((a, b) => distance(a) - distance(b));
  if (nearest && distance(nearest) <= 1 && plain.length > 2) return `Did you mean ${nearest}?`;
  const renamed = allowed.find((known) => OTHER_NAMES[known]?.split(" ").includes(plain));
  if (renamed === "alpha" && typeof value === "number" && value > 0 && value < 100) {
    const missRate = Number((1 - (value > 1 ? value / 100 : value)).toPrecision(12));
    return `Did you mean alpha: ${missRate}? It is the miss rate.`;
  }
  const meant = renamed ?? (nearest && distance(nearest) <= 2 && plain.length > 2 && nearest);
  return meant ? `Did you mean ${meant}?` : `Known here: ${allowed.join(", ") || "none"}.`;
}

/** V8 compiles this loop in place, where `includes` is a call that costs more than a decision. */
function isAmong(key: string, allowed: readonly string[]): boolean {
  for (let i = 0; i < allowed.length; i++) if (allowed[i] === key) return true;
  return false;
}

function refuseField(key: string, fields: Fields, what: string, allowed: readonly string[]): never {
  const name = key.slice(0, 60);
  const hint = suggest(name, fields[key], allowed);
  throw new CoversetError("unknown-field", `${what}: unknown field "${name}". ${hint}`);
}

const refuseShape = (value: unknown, what: string, allowed: readonly string[]): never =>
  refuse(what, `must be an object such as { ${allowed.slice(0, 2).join(", ")} }`, value);

/** An object with only the allowed keys. `what` names it in messages, such as "data". */
export function readFields(value: unknown, what: string, allowed: readonly string[]): Fields {
  if (typeof value !== "object" || !value || Array.isArray(value) || ArrayBuffer.isView(value))
    refuseShape(value, what, allowed);
  const fields = value as Fields;
  for (const key in fields) {
    if (!isAmong(key, allowed) && fields[key] !== undefined)
      refuseField(key, fields, what, allowed);
  }
  if (value instanceof Promise || value instanceof Map)
    refuse(what, "must be a plain object", value);
  return fields;
}

/** The same for an options argument, which may be left out. */
export function readOptions(value: unknown, allowed: readonly string[]): Fields {
  return value === undefined ? NO_FIELDS : readFields(value, "options", allowed);
}

export function refuseOption(name: string, rule: string, value: unknown): never {
  return refuse(name, rule, value, "invalid-option");
}

// Each reader below returns the fallback for undefined. Without a fallback the value is required.

export function readNumber(
  value: unknown,
  name: string,
  rule: string,
  valid: (value: number) => boolean,
  fallback?: number,
): number {
  if (value === undefined && fallback !== undefined) return fallback;
  return typeof value === "number" && valid(value) ? value : refuseOption(name, rule, value);
}

const isShare = (value: number) => value > 0 && value < 1;
const isPositive = (value: number) => value > 0 && value < Infinity;

/** Strictly between 0 and 1, as alpha and delta are. */
export function readShare(value: unknown, name: string, fallback?: number): number {
  return readNumber(value, name, "must be a number above 0 and below 1", isShare, fallback);
}

export function readPositive(value: unknown, name: string, fallback?: number): number {
  return readNumber(value, name, "must be a finite number above 0", isPositive, fallback);
}

export function readWhole(
  value: unknown,
  name: string,
  min: number,
  max: number,
  fallback?: number,
): number {
  if (value === undefined && fallback !== undefined) return fallback;
  const valid =
    typeof value === "number" && Number.isInteger(value) && value >= min && value <= max;
  return valid ? value : refuseOption(name, `must be a whole number from ${min} to ${max}`, value);
}

export function readSeed(value: unknown): number {
  return readNumber(value, "seed", "must be a whole number", Number.isSafeInteger, 0);
}

export function readBoolean(value: unknown, name: string, fallback: boolean): boolean {
  if (value === undefined) return fallback;
  return typeof value === "boolean" ? value : refuseOption(name, "must be true or false", value);
}

/** One of the choices. The first is the default. */
export function readChoice<Choice extends string>(
  value: unknown,
  name: string,
  choices: readonly Choice[],
): Choice {
  if (value === undefined) return choices[0];
  if (choices.includes(value as Choice)) return value as Choice;
  return refuseOption(name, `must be one of "${choices.join('", "')}"`, value);
}

/** The names of an enum that C++ has registered, in order. */
export function namesOf<Choices extends object>(choices: Choices): (keyof Choices & string)[] {
  return Object.keys(choices) as (keyof Choices & string)[];
}

export function readRange(value: unknown, name = "range"): [number, number] {
  if (value === undefined) return [-Infinity, Infinity];
  if (!Array.isArray(value) || value.length !== 2) refuseOption(name, "must be [min, max]", value);
  const min = readNumber(
    value[0],
    name,
    "min must be a number below Infinity",
    (x) => x < Infinity,
  );
  return [min, readNumber(value[1], name, `max must be a number above ${min}`, (x) => x > min)];
}

/** Which of two fields is given, when exactly one must be. */
export function readEither<Name extends string>(fields: Fields, first: Name, second: Name): Name {
  const hasFirst = fields[first] !== undefined;
  if (hasFirst !== (fields[second] !== undefined)) return hasFirst ? first : second;
  const found = hasFirst ? "both" : "neither";
  throw new CoversetError(
    "invalid-input",
    `data: needs either ${first} or ${second}, got ${found}`,
  );
}

/** Refuses a field that calibration had and this call lacks, or the other way round. */
export function checkSameUse(field: string, value: unknown, calibratedWith: boolean): void {
  if ((value !== undefined) === calibratedWith) return;
  const problem = calibratedWith
    ? "is missing, but calibration had it"
    : "is given, but calibration did not have it";
  throw new CoversetError(
    "invalid-input",
    `${field}: ${problem}. Pass it in both calls or neither.`,
  );
}
