// Which columns play each part, once it is known what a file holds.
import { greatest, group, least } from "d3-array";
import { parseYesNo } from "../table/labels";
import { wordsOf } from "../table/table";
import { findTime, isIdentifier, named, rangeGap, SURE_PREDICTION } from "./clues";
import { guessForecast } from "./forecast/guess";
import type { Profile } from "./profiles";
import { isForecast, type Mapping, type Role, type RowTask, TASKS, type TaskName } from "./tasks";

const SUBJECT = /^(patient|subject|participant|customer|user|person|id|.* id)$/;
/** Surer than "target" or "label", which may be a goal or a caption. */
const SURE_TRUTH = /\b(true|truth|actuals?|observed)\b/;
/** Beside given predictions, a column with more rows for each value is a topic or a site. */
const MOST_ROWS_OF_A_SUBJECT = 50;

export const isShare = (column: Profile): boolean =>
  column.numeric && column.min >= 0 && column.max <= 1 && !column.whole;

export const isCategory = (column: Profile): boolean =>
  !column.numeric || (column.whole && column.distinct <= Math.min(10, column.present / 5));

/** The built-in model that a target calls for. */
export const fitFor = (target: Profile): TaskName =>
  isCategory(target) ? "classification" : "regression";

export function suits({ type }: Role, column: Profile): boolean {
  if (column.responses || type === "response") return column.responses && type === "response";
  if (type === "label") return !column.numeric || column.whole;
  if (type === "yes-no")
    return column.distinct <= 4 && column.labels.some((label) => parseYesNo(label) === 1);
  return column.numeric || !["number", "series", "positive", "probability"].includes(type);
}

/** Of the columns that are named for a role, those that play it. */
function narrow(found: Profile[], role: Role, outcome?: Profile): Profile[] {
  if (role.many) {
    // A lone "score" beside p_cat and p_dog is no class.
    const stem = ({ name }: Profile) => role.hint.exec(wordsOf(name))?.[0].replace(/\d/, "");
    const family = greatest(group(found, stem).values(), (same) => same.length) ?? [];
    return role.type === "probability" && family.length > 1 ? family : found;
  }
  const doubt = (column: Profile): number => {
    if (!outcome) return 2 * Number(isIdentifier(column)) - Number(named(SURE_TRUTH)(column));
    // "forecast error" and "forecast horizon" are not on the outcome's scale.
    return role.type === "number" && outcome.numeric ? rangeGap(column, outcome) : 0;
  };
  const best = least(found, doubt);
  return best ? [best] : [];
}

/** "sales", beside "predicted sales". */
function isPredictedAmong({ name }: Profile, profiles: Profile[]): boolean {
  return profiles
    .filter(named(SURE_PREDICTION))
    .some((other) => wordsOf(wordsOf(other.name).replace(SURE_PREDICTION, "")) === wordsOf(name));
}

export function byName(task: RowTask, profiles: Profile[], given?: string[]): Mapping {
  const free = new Set(
    profiles.filter(({ name, present }) => present > 0 && !given?.includes(name)),
  );
  const columns: Mapping["columns"] = {};
  const claim = (key: string, role: Role, among = [...free]): void => {
    const found = among.filter((column) => suits(role, column) && named(role.hint)(column));
    const outcome = profiles.find(({ name }) => name === columns.y?.[0]);
    const chosen = narrow(found, role, outcome);
    for (const column of chosen) free.delete(column);
    columns[key] = chosen.map((column) => column.name);
  };
  const { y, ...others } = TASKS[task].roles;
  // "predicted label" is no truth, and "prediction sd" is no prediction, so order matters.
  const truths = [...free].filter((column) => !named(/\b(pred|model)/)(column) && !column.dated);
  claim("y", y, truths);
  if (columns.y.length === 0)
    claim(
      "y",
      { ...y, hint: /./ },
      truths.filter((column) => isPredictedAmong(column, profiles)),
    );
  // Beside a "prediction", the plain "answer" is the right one.
  if (
    columns.y.length === 0 &&
    task === "candidates" &&
    [...free].filter(named(others.answers.hint)).length > 1
  )
    claim("y", { ...y, hint: /^answer$/ }, truths);
  if (given) columns.y = given;
  for (const [key, role] of Object.entries(others).reverse()) claim(key, role);
  return { task, columns };
}

/** The columns for a task: by name, and failing that by what they hold. `y` is kept if it is given. */
export function guessColumns(task: TaskName, profiles: Profile[], y?: string[]): Mapping {
  if (isForecast(task)) return guessForecast(task, profiles, y);
  const { columns } = byName(task, profiles, y);
  const unused = (): Profile[] => {
    const used = new Set(Object.values(columns).flat());
    return profiles.filter((column) => column.present > 0 && !used.has(column.name));
  };
  const time = findTime(unused());
  const mostRows = "features" in columns ? Infinity : MOST_ROWS_OF_A_SUBJECT;
  const subject = unused()
    .filter((column) => column !== time && (isIdentifier(column) || named(SUBJECT)(column)))
    .find(({ rowsPerSubject }) => rowsPerSubject > 0 && rowsPerSubject <= mostRows);
  columns.cluster = subject ? [subject.name] : [];
  for (const [key, role] of Object.entries(TASKS[task].roles)) {
    if (role.optional || columns[key].length > 0) continue;
    let found = unused().filter(
      (column) =>
        suits(role, column) &&
        // The time may help a model, but is no outcome or prediction.
        (column === time ? key === "features" : !isIdentifier(column)) &&
        (role.type !== "probability" || isShare(column)),
    );
    if (key === "y") found = columns.response ? [] : found.slice(-1);
    else if (!role.many) found = found.slice(0, 1);
    columns[key] = found.map((column) => column.name);
  }
  columns.time = time ? [time.name] : [];
  return { task, columns };
}
