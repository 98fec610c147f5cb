import { type DateOrder, isDated } from "../table/dates";
import { isNumeric, sampleOf } from "../table/numbers";
import {
  type Column,
  type DecimalMark,
  findColumn,
  lookUpColumn,
  type Table,
} from "../table/table";
import type { Conventions } from "./conventions";
import { rowOrderColumn } from "./row-order";
import { ALL_TASKS, groupColumns, type Mapping, type Role } from "./tasks";

export interface Reading {
  mapping: Mapping;
  mark?: DecimalMark;
  dateOrder?: DateOrder;
  /** For new rows: how the first file was read, and whether any outcomes that they have are wanted. */
  after?: { conventions: Conventions; withOutcomes: boolean | "required" };
}

/** One column in one role. */
export interface Part {
  key: string;
  role: Role;
  column: Column;
  /** The column's name in the first file. */
  name: string;
  kind: "number" | "date" | "text";
  /** A row can do without it. */
  spare: boolean;
}

const AMOUNTS: Role["type"][] = ["number", "series", "positive", "probability"];
const MOST_GROUPS_OF_NUMBERS = 15;

function kindOf(
  { type }: Role,
  column: Column,
  name: string,
  { kinds }: Conventions,
): Part["kind"] {
  if (type !== "feature" && type !== "time") return AMOUNTS.includes(type) ? "number" : "text";
  const kind =
    kinds.get(name) ?? (isDated(column) ? "date" : isNumeric(column) ? "number" : "text");
  kinds.set(name, kind);
  return kind === "text" && type === "time" ? "date" : kind;
}

/** Among several columns of groups, numbers and dates with many values are read as such, for bands. */
function groupRole(role: Role, column: Column, name: string, { banded }: Conventions): Role {
  const isBanded =
    banded.get(name) ??
    (new Set(sampleOf(column.cells)).size > MOST_GROUPS_OF_NUMBERS &&
      (isDated(column) || isNumeric(column)));
  banded.set(name, isBanded);
  return isBanded ? { ...role, type: "feature", blank: true } : role;
}

export function listParts(
  table: Table,
  { mapping, after }: Reading,
  conventions: Conventions,
): Part[] {
  return Object.entries(ALL_TASKS[mapping.task].roles).flatMap(([key, role]) => {
    if (after && !after.withOutcomes && (key === "y" || role.relates)) return [];
    const spare =
      after !== undefined &&
      (key === "y" ? after.withOutcomes !== "required" : role.relates === true);
    const names = key === "group" ? groupColumns(mapping) : (mapping.columns[key] ?? []);
    return names.flatMap((name) => {
      const column =
        rowOrderColumn(table, name) ??
        (spare ? lookUpColumn(table, name) : findColumn(table, name));
      if (!column) return [];
      const overlaps = key === "group" && names.length > 1;
      const plain: Role =
        conventions.scales.get(key) === "own" ? { ...role, type: "number" } : role;
      const own = overlaps ? groupRole(role, column, name, conventions) : plain;
      return { key, role: own, column, name, spare, kind: kindOf(own, column, name, conventions) };
    });
  });
}
