import { type DateOrder, isDated } from "../table/dates";
import { isNumeric } from "../table/numbers";
import {
  type Column,
  type DecimalMark,
  findColumn,
  lookUpColumn,
  type Table,
} from "../table/table";
import type { Conventions } from "./conventions";
import { rowOrderColumn } from "./row-order";
import { ALL_TASKS, isByClass, type Mapping, type Role } from "./tasks";

export interface Reading {
  mapping: Mapping;
  mark?: DecimalMark;
  dateOrder?: DateOrder;
  /** For new rows: how the first file was read, and whether any outcomes that they have are wanted. */
  after?: { conventions: Conventions; withOutcomes: boolean };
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

export function listParts(
  table: Table,
  { mapping, after }: Reading,
  conventions: Conventions,
): Part[] {
  return Object.entries(ALL_TASKS[mapping.task].roles).flatMap(([key, role]) => {
    if (key === "group" && isByClass(mapping)) return [];
    if (after && !after.withOutcomes && (key === "y" || role.relates)) return [];
    const spare = after !== undefined && (key === "y" || role.relates === true);
    return (mapping.columns[key] ?? []).flatMap((name) => {
      const column =
        rowOrderColumn(table, name) ??
        (spare ? lookUpColumn(table, name) : findColumn(table, name));
      if (!column) return [];
      return { key, role, column, name, spare, kind: kindOf(role, column, name, conventions) };
    });
  });
}
