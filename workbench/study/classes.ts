// Which class, or which quantile level, each column's name stands for.
import { group, max, maxIndex, mean, rollup, sum, variance } from "d3-array";
import { labelKey } from "../table/labels";
import { quote, TableError, wordsOf } from "../table/table";
import { type Rows, setAside, usableRows } from "./rows";
import { classColumns, type Mapping } from "./tasks";

const PREFIX =
  /^\.?((y[\s._-]*)?(pred[a-z]*[\s._-]+)?(log[\s._-]*)?(p|pr|prob[a-z]*)|logits?|scores?|softmax|class|pred[a-z]*)([\s._:([-]+(class[\s._-]*)?|(?=\d))|[\s._-]+((log[\s._-]*)?prob[a-z]*|logit|score)$|[)\]]$/gi;
const YES = ["1", "true", "yes", "positive"];
/** The scores settle a match when they favour it by this many standard errors. */
const DECISIVE = 4;
/** A reading is a rival if it finds a column for nearly as many rows as the best does. */
const RIVAL_SHARE = 0.9;

const keyOf = (text: string): string => wordsOf(labelKey(text).replace(/^-/, "−"));

/** "cat", of "p_cat". */
export const bareName = (name: string): string => name.replace(PREFIX, "") || name;

export interface ClassMatch {
  /** What each class is called in the sets. */
  classes: string[];
  /** How the file spells the true class of each column, or "" where no row has it. */
  labels: string[];
  /** The same, also where no row has it. */
  spelling: string[];
  /** The class of a true label, if a column stands for it. */
  classOf(label: string): string | undefined;
}

/** The usable rows' true labels, and the scores in each class column. */
interface Evidence {
  usable: Int32Array;
  truths: string[];
  counts: Map<string, number>;
  scores: Float64Array[];
}

/** One column is the score of one of two classes: the one that it names, or that it favours. */
function orderTwo(
  { usable, truths, counts, scores }: Evidence,
  name: string,
  chosen?: string,
): string[] {
  const labels = [...counts.keys()];
  if (labels.length !== 2) {
    throw new TableError("Choose a column for each class. One alone will do only for two classes.");
  }
  const [first, second] = labels.map((label) =>
    Array.from(
      usable.filter((row) => truths[row] === label),
      (row) => scores[0][row],
    ),
  );
  const lead = (mean(first) ?? 0) - (mean(second) ?? 0);
  const error = Math.sqrt(sum([first, second], (own) => (variance(own) ?? Infinity) / own.length));
  // Of classes 1 and 2, a score is seldom that of 1.
  const isClear = Math.abs(lead) > DECISIVE * error;
  const positive =
    labels.find((label) => keyOf(label) === keyOf(chosen || name.replace(PREFIX, ""))) ??
    labels.find((label) => !isClear && YES.includes(labelKey(label))) ??
    labels[lead >= 0 ? 0 : 1];
  return [labels[1 - labels.indexOf(positive)], positive];
}

/** One way to spell the class of each column. */
interface Reading {
  spelling: string[];
  byPosition: boolean;
  columnOf: Map<string, number | undefined>;
  /** How many rows it finds a column for. */
  matched: number;
}

function readingOf({ counts }: Evidence, spelling: string[], byPosition = false): Reading {
  const columns = new Map(spelling.map((name, k) => [keyOf(name), k]));
  const columnOf = new Map([...counts.keys()].map((label) => [label, columns.get(keyOf(label))]));
  const matched = sum(counts, ([label, count]) => (columnOf.get(label) === undefined ? 0 : count));
  return { spelling, byPosition, columnOf, matched };
}

/** A sign test: does `first` give the true class the higher score in clearly more rows? */
function beats({ usable, truths, scores }: Evidence, first: Reading, second: Reading): boolean {
  let [lead, differing] = [0, 0];
  for (const row of usable) {
    const [one, other] = [first, second].map(
      ({ columnOf }) => scores[columnOf.get(truths[row]) ?? -1],
    );
    const sign = one && other ? Math.sign(one[row] - other[row]) : 0;
    lead += sign;
    differing += Math.abs(sign);
  }
  return lead > DECISIVE * Math.sqrt(differing);
}

/** The reading that gives each label the column which rises most for it, if no two share one. */
function favouredReading(evidence: Evidence): Reading | undefined {
  const { usable, truths, scores } = evidence;
  const meanIn = (rows: Iterable<number>): number[] =>
    scores.map((column) => mean(rows, (row) => column[row]) ?? 0);
  const overall = meanIn(usable);
  const spelling = scores.map(() => "");
  for (const [label, rows] of group(usable, (row) => truths[row])) {
    const column = maxIndex(meanIn(rows), (score, k) => score - overall[k]);
    if (spelling[column]) return undefined;
    spelling[column] = label;
  }
  return readingOf(evidence, spelling);
}

function findReading(evidence: Evidence, names: string[]): Reading {
  const bare = names.map(bareName);
  const positions = (first: number): string[] => names.map((_, k) => String(first + k));
  const readings = [
    // Classes that differ only in case, such as "a" and "A", cannot be told apart here.
    ...[names, bare]
      .filter((spelling) => new Set(spelling.map(keyOf)).size === names.length)
      .map((spelling) => readingOf(evidence, spelling)),
    ...[0, 1].map((first) => readingOf(evidence, positions(first), true)),
  ];
  const most = max(readings, ({ matched }) => matched) ?? 0;
  const rivals = readings
    .filter(({ matched }) => matched >= RIVAL_SHARE * most)
    .sort((a, b) => b.matched - a.matched);
  const unbeaten = rivals.filter((one) => !rivals.some((other) => beats(evidence, other, one)));
  const [best = rivals[0], next] = unbeaten;
  if (most > 0 && best.byPosition && next?.byPosition && next.matched === best.matched) {
    throw new TableError(
      `The true classes could be counted from 0 or from 1, so class 1 could be ${quote(names[1])} or ${quote(names[0])}. Choose the class of each column.`,
      "classes",
    );
  }
  const favoured = best.byPosition ? favouredReading(evidence) : undefined;
  if (favoured && beats(evidence, favoured, best)) {
    const column = favoured.spelling.findIndex(
      (label, k) => label && best.columnOf.get(label) !== k,
    );
    throw new TableError(
      `The true classes are not in the order of the columns: ${quote(favoured.spelling[column])} seems to be ${quote(names[column])}. Choose the class of each column.`,
      "classes",
    );
  }
  return best;
}

/** The class of each column. Sets aside the rows whose true label matches none. */
export function matchClasses(rows: Rows, mapping: Mapping): ClassMatch {
  const names = classColumns(mapping) ?? [];
  const usable = usableRows(rows);
  const truths = rows.values.y[0] as string[];
  const counts = rollup(
    usable,
    (same) => same.length,
    (row) => truths[row],
  );
  const scores = (rows.values.probabilities ?? rows.values.logits) as Float64Array[];
  const evidence = { usable, truths, counts, scores };
  if (names.length === 1) {
    const classes = orderTwo(evidence, names[0], mapping.classes?.[0]);
    rows.notes.push(`${quote(names[0])} is read as the score of ${quote(classes[1])}.`);
    return { ...knownClasses(classes), labels: [classes[1]] };
  }
  const { spelling, byPosition, columnOf, matched } = mapping.classes
    ? readingOf(evidence, mapping.classes, true)
    : findReading(evidence, names);
  if (2 * matched < usable.length) {
    const stray = [...counts.keys()].find((label) => columnOf.get(label) === undefined) ?? "";
    throw new TableError(
      `True classes such as ${quote(stray)} match none of the chosen columns, such as ${quote(names[0])}. Choose the class of each column.`,
      "classes",
    );
  }
  if (byPosition && !mapping.classes)
    rows.notes.push(`True classes are read as positions: ${spelling[0]} is ${quote(names[0])}.`);
  const match = knownClasses(byPosition ? names : spelling, spelling);
  const labels = names.map(() => "");
  for (const [label, column] of columnOf) if (column !== undefined) labels[column] = label;
  for (const row of usable) {
    if (columnOf.get(truths[row]) === undefined)
      setAside(rows, row, `Its true class has no column: ${quote(truths[row])}`);
  }
  return { ...match, labels };
}

/** Classes that need no matching. `spelling` is how a file writes them, if that differs. */
export function knownClasses(classes: string[], spelling = classes): ClassMatch {
  const byKey = new Map(spelling.map((label, k) => [keyOf(label), classes[k]]));
  // Most labels are met many times, and two classes may differ in what a key leaves out.
  const met = new Map<string, string | undefined>([
    ...spelling.map((label, k) => [label, classes[k]] as const),
    ["", undefined],
  ]);
  const classOf = (label: string): string | undefined => {
    if (!met.has(label)) met.set(label, byKey.get(keyOf(label)));
    return met.get(label);
  };
  return { classes, labels: [], spelling, classOf };
}

/** Reads 0.05, q05, p5 and q050 alike. */
export function quantileLevels(names: string[]): number[] {
  const texts = names.map(
    (name) => /\d+([.,]\d+)?(?!.*\d)/.exec(name)?.[0].replace(",", ".") ?? "",
  );
  const fractions = texts.every((text) => Number(text) < 1);
  const levels = texts.map((text) =>
    Number(`${text}e${fractions ? 0 : /^\d{3}$/.test(text) ? -3 : -2}`),
  );
  const bad = levels.findIndex(
    (level, k) => !(level > 0 && level < 1) || levels.indexOf(level) < k,
  );
  if (bad >= 0)
    throw new TableError(
      `${quote(names[bad])} does not name a quantile level of its own. Use names such as q05 and q95.`,
    );
  return levels;
}
