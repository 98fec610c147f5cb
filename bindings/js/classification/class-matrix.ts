// The forms that a classifier's output comes in, as one matrix with a column for each class.
import { place, refuse } from "../base/error.js";
import { checkColumns, isList, isTensor, Numbers, readVector } from "../base/inputs/arrays.js";
import { type Fields, readEither } from "../base/inputs/fields.js";
import { Classes, LabelIndex, listSome, readLabel, readLabelList } from "../base/inputs/labels.js";
import { checkLimit } from "../base/inputs/limits.js";
import { readProbabilities } from "../base/inputs/probabilities.js";
import type { ScoredLabel } from "../base/inputs/types.js";

/** @internal Whether a flat list has an entry for each row. Otherwise it is one row, or an error. */
export type FlatRows = boolean;

const isEntry = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && "label" in value && "score" in value;

function isScoredLabels(value: unknown): value is unknown[] {
  return (
    Array.isArray(value) && (isEntry(value[0]) || (Array.isArray(value[0]) && isEntry(value[0][0])))
  );
}

function isFlat(value: unknown): boolean {
  if (isTensor(value)) return value.dims?.length === 1;
  return isList(value)
    ? value.length > 0 && !isList(value[0])
    : typeof value === "object" && value !== null && "type" in value;
}

function readScoredRows(value: unknown[], flatRows: FlatRows): ScoredLabel[][] {
  checkLimit("probabilities", "rows", value.length);
  const rows = isEntry(value[0]) && !flatRows ? [value] : value;
  return Array.from(rows, (row, i) =>
    Array.from(Array.isArray(row) ? row : [row], (entry: unknown, j) => {
      const where = place("probabilities", i, j);
      if (!isEntry(entry) || typeof entry.score !== "number")
        refuse(where, "must be { label, score }", entry);
      return { label: readLabel(entry.label, where), score: entry.score };
    }),
  );
}

/** A top-k list names only some classes, so the truth may be one that no row names. */
function classesOfScoredRows(
  rows: ScoredLabel[][],
  y: unknown,
  open: boolean | undefined,
): Classes {
  const named = new LabelIndex();
  for (const row of rows)
    named.encode(
      row.map((entry) => entry.label),
      "probabilities",
    );
  const count = named.labels.length;
  const truths = readLabelList(y, "y");
  const strangers = named.encode(truths, "y", () => -1).filter((code) => code < 0).length;
  if (strangers > 0 && strangers === truths.length)
    refuse(
      place("y", 0),
      `must be one of the model's labels (${listSome(named.labels)})`,
      truths[0],
      "unknown-label",
    );
  const partial =
    rows.some((row) => row.length < Math.max(count, 2)) && (count !== 2 || strangers > 0);
  return new Classes(count, named, open ?? partial);
}

function matrixOfScoredRows(rows: ScoredLabel[][], classes: Classes): Numbers {
  const { known } = classes;
  checkLimit("probabilities", "values", rows.length * known);
  const values = new Float64Array(rows.length * known);
  rows.forEach((row, i) => {
    const columns = classes.encode(
      row.map((entry) => entry.label),
      `probabilities[${i}]`,
    );
    // Of two classes, the top one settles the other.
    if (classes.count === 2 && row.length === 1)
      values.fill(1 - row[0].score, i * known, (i + 1) * known);
    columns.forEach((column, j) => {
      if (column === classes.other) return;
      if (columns.indexOf(column) < j)
        refuse(
          place("probabilities", i, j),
          "must not repeat a label (give each row a list of its own)",
          row[j].label,
        );
      values[i * known + column] = row[j].score;
    });
  });
  return new Numbers("probabilities", values, rows.length, known, false, Float64Array);
}

/** @internal One number a row, which crosses as it was given, so that C++ can allow for its rounding. */
export function readColumn(value: unknown, field: string): Numbers {
  const column = readVector(value, field);
  return column.single ? column.crossingAs(Float32Array) : column;
}

function readNumbers(fields: Fields, flatRows: FlatRows): Numbers {
  const field = readEither(fields, "probabilities", "logits");
  return flatRows && isFlat(fields[field])
    ? readColumn(fields[field], field)
    : readProbabilities(fields);
}

/** @internal The matrix of a call: a column for each class, or one for the second of two. */
export function readClassMatrix(
  fields: Fields,
  classes: Classes,
  flatRows: FlatRows,
  reason: string,
): Numbers {
  const matrix =
    isScoredLabels(fields.probabilities) && fields.logits === undefined
      ? matrixOfScoredRows(readScoredRows(fields.probabilities, flatRows), classes)
      : readNumbers(fields, flatRows);
  const secondOfTwo = matrix.columns === 1 && classes.known === 2;
  if (!secondOfTwo) checkColumns(matrix, classes.known, reason);
  return matrix;
}

/** @internal The classes of calibration data, and whether it has one flat entry a row. */
export function findClasses(
  fields: Fields,
  names: unknown,
  open: boolean | undefined,
): [Classes, FlatRows] {
  const given = fields[readEither(fields, "probabilities", "logits")];
  const flatRows = isFlat(given);
  if (names !== undefined) return [Classes.read(names, 0, open), flatRows];
  if (isScoredLabels(fields.probabilities))
    return [
      classesOfScoredRows(readScoredRows(fields.probabilities, true), fields.y, open),
      flatRows,
    ];
  const { columns } = readNumbers(fields, true);
  const binary =
    (columns === 1 || columns === 2) && typeof readLabelList(fields.y, "y")[0] === "boolean";
  return [
    Classes.read(binary ? [false, true] : undefined, columns === 1 ? 2 : columns, open),
    flatRows,
  ];
}
