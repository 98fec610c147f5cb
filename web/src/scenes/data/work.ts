import type { Source } from "../../study/files";
import type { Mapping } from "../../study/tasks";
import type { DateOrder } from "../../table/dates";
import type { DecimalMark } from "../../table/table";

/** What the visitor has given and chosen. It belongs to their files, so none of it is in the address. */
export interface Work {
  source?: Source;
  credit?: string;
  /** Set once the visitor changes a guess. */
  mapping?: Mapping;
  mark?: DecimalMark;
  dateOrder?: DateOrder;
  /** The visitor has chosen the target, or asked for the fit. */
  confirmed?: boolean;
  method?: string;
  newRows?: Source;
  newMark?: DecimalMark;
  newDateOrder?: DateOrder;
}

export interface WorkProps {
  work: Work;
  change(changes: Work): void;
}
