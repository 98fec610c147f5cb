import type { Description, Source } from "../../../../workbench/study/files";
import type { ForecastChoices, Plan } from "../../../../workbench/study/study";
import type { Mapping, TaskName } from "../../../../workbench/study/tasks";
import type { DateOrder } from "../../../../workbench/table/dates";
import type { DecimalMark } from "../../../../workbench/table/table";
import type { SceneState } from "../../state/address";
import type { settings } from "./settings";

/** What the visitor has given and chosen. It belongs to their files, so none of it is in the address. */
export interface Work {
  source?: Source;
  credit?: string;
  /** What a sample is meant to show, where that is not the first guess. */
  task?: TaskName;
  /** Set once the visitor changes a guess. */
  mapping?: Mapping;
  mark?: DecimalMark;
  dateOrder?: DateOrder;
  /** The visitor has chosen the target, or asked for the fit. */
  confirmed?: boolean;
  method?: string;
  forecast?: ForecastChoices;
  newRows?: Source;
  newMark?: DecimalMark;
  newDateOrder?: DateOrder;
}

export interface WorkProps {
  work: Work;
  change(changes: Work): void;
}

export interface StepsProps extends WorkProps {
  state: SceneState<typeof settings>;
  description: Description;
  plan: Plan;
}
