// The playground's guesses about a file's columns, and the flags that correct them.
import type { Description } from "../../workbench/study/files";
import { guessMapping } from "../../workbench/study/guess";
import { guessColumns } from "../../workbench/study/guess-columns";
import type { Profile } from "../../workbench/study/profiles";
import { chooseColumns, chooseTask } from "../../workbench/study/remap";
import { NEWEST_FIRST, OLDEST_FIRST } from "../../workbench/study/row-order";
import {
  ALL_TASKS,
  checkMapping,
  classColumns,
  isSlowFit,
  type Mapping,
  type TaskName,
} from "../../workbench/study/tasks";
import { quote, tidy, wordsOf } from "../../workbench/table/table";
import { UsageError } from "../terminal/failure";
import { type Flag, type Flags, slugOf } from "./flags";
import { askForLabels } from "./reading";

const NONE = "none";
const MOST_NAMED = 30;

/** For each role: its flag, and what the help says of it. */
const ROLES: Record<string, [flag: string, about: string]> = {
  y: ["truth", "The true value, class, answer or grade, or the values to forecast"],
  predictions: ["prediction", "A prediction or a forecast"],
  scales: ["expected-error", "The error that is expected of it"],
  lower: ["lower", "A lower quantile"],
  upper: ["upper", "An upper quantile"],
  mean: ["mean", "The mean of a normal or a log-normal distribution"],
  sd: ["sd", "Its standard deviation"],
  location: ["location", "The location of a Student's t or a Laplace distribution"],
  scale: ["scale", "Its scale"],
  df: ["df", "Its degrees of freedom"],
  weights: ["weights", "The weights of a Gaussian mixture"],
  means: ["means", "Its means"],
  sds: ["sds", "Its standard deviations"],
  values: ["values", "Many quantiles, or the members of an ensemble"],
  probabilities: ["probabilities", "A probability for each class or choice"],
  logits: ["logits", "A logit for each class"],
  answers: ["answer", "A model's answer, or its candidates"],
  confidence: ["confidence", "How sure it was of each"],
  confidences: ["confidence", "How sure it was of each"],
  samples: ["samples", "Several answers to one question"],
  response: ["response", "A raw API response"],
  features: ["features", "What a built-in model learns from"],
  time: ["time", "The date or time, if new rows will be later than these"],
  cluster: ["cluster", "The patient, customer or document that a row belongs to"],
  group: ["group", "Keep the promise in each group of these columns"],
  series: ["series", "What names each series"],
  timeParts: ["time-parts", "A month, day or hour that is apart from the date"],
  cutoff: ["cutoff", "When a backtest's forecast was made"],
};

export const flagOf = (role: string): string => `--${ROLES[role][0]}`;

export const KINDS = Object.fromEntries(
  Object.keys(ALL_TASKS).map((task) => [slugOf(task), task as TaskName]),
);

export const COLUMN_FLAGS: Record<string, Flag> = {
  kind: { value: "KIND", about: "What the file holds, from the list below" },
  ...Object.fromEntries(
    Object.values(ROLES).map(([flag, about]) => [flag, { value: "COLUMN", many: true, about }]),
  ),
  ignore: { value: "COLUMN", many: true, about: "Leave these columns out of every guess" },
  "row-order": { value: "ORDER", about: "oldest-first or newest-first, in the place of --time" },
  classes: {
    value: "A,B,…",
    many: true,
    about: "The true class that each class column stands for",
  },
  "count-from": { value: "0|1", about: "The true classes number the class columns from here" },
};

/** A value is one name, or else names between commas. In a name, * stands for any text. */
export function findNames(flag: string, given: string[], names: string[]): string[] {
  const matching = (wanted: string): string[] => {
    if (names.includes(wanted)) return [wanted];
    const alike = names.filter((name) => wordsOf(name) === wordsOf(wanted));
    if (alike.length === 1 || !wanted.includes("*")) return alike.length === 1 ? alike : [];
    const parts = wanted.split(/\*+/).map((part) => part.replace(/[^\w\s]/g, "\\$&"));
    return names.filter((name) => new RegExp(`^${parts.join(".*")}$`, "i").test(name));
  };
  const found = given
    .flatMap((text) => (matching(text).length > 0 ? text : text.split(",").map(tidy)))
    .flatMap((wanted) => {
      const own = matching(wanted);
      if (own.length > 0 || wanted === NONE) return own;
      const listed = names.slice(0, MOST_NAMED).map(quote).join(", ");
      throw new UsageError(
        `--${flag}: the file has no column ${quote(wanted)}. It has ${listed}${names.length > MOST_NAMED ? " and more" : ""}.`,
      );
    });
  return [...new Set(found)];
}

/** The columns that each flag names. */
export function namedColumns(flags: Flags, columns: { name: string }[]): Map<string, string[]> {
  const names = columns.map(({ name }) => name);
  return new Map(
    Object.values(ROLES)
      .filter(([flag]) => flags.has(flag))
      .map(([flag]) => [flag, findNames(flag, flags.list(flag), names)]),
  );
}

const flagsOf = (task: TaskName): string[] =>
  Object.keys(ALL_TASKS[task].roles).map((role) => ROLES[role][0]);

/** The guessed kind if it has a use for every flag, or else the one that has and lacks the least. */
function kindFor(guessed: Mapping, given: string[], fill: (task: TaskName) => Mapping): TaskName {
  const fitting = Object.values(KINDS).filter((task) =>
    given.every((flag) => flagsOf(task).includes(flag)),
  );
  if (fitting.includes(guessed.task)) return guessed.task;
  const needs = (task: TaskName): number =>
    Object.entries(ALL_TASKS[task].roles).filter(
      ([key, role]) => !role.optional && key !== "y" && !given.includes(ROLES[key][0]),
    ).length;
  const lacking = (task: TaskName): number => Number(checkMapping(fill(task)) !== undefined);
  const [best] = fitting.sort((a, b) => lacking(a) - lacking(b) || needs(a) - needs(b));
  if (best) return best;
  throw new UsageError(
    `No kind of file has all of ${given.map((flag) => `--${flag}`).join(", ")}.`,
  );
}

function withClasses(mapping: Mapping, flags: Flags): Mapping {
  const first = flags.whole("count-from", 0, 1);
  const listed = flags.list("classes");
  if (first === undefined && listed.length === 0) return mapping;
  const columns = classColumns(mapping);
  if (!columns)
    throw new UsageError("--classes and --count-from need --probabilities or --logits.");
  if (first !== undefined && listed.length > 0)
    throw new UsageError("Give --classes or --count-from, but not both.");
  if (first !== undefined) {
    // One column alone is the second of two classes.
    const start = columns.length === 1 ? first + 1 : first;
    return { ...mapping, classes: columns.map((_, k) => String(start + k)) };
  }
  const classes =
    listed.length === columns.length ? listed : listed.flatMap((text) => text.split(","));
  const named = classes.map(tidy).filter(Boolean);
  if (classes.length === columns.length && new Set(named).size === named.length)
    return { ...mapping, classes: classes.map(tidy) };
  throw new UsageError(
    `--classes needs a different class for each of ${columns.map(quote).join(", ")}, in that order.`,
  );
}

/** Stops where the playground would wait for a choice. */
function checkComplete(mapping: Mapping, flags: Flags, { rows, log, notes }: Description): void {
  const { task, columns } = mapping;
  const { roles, label } = ALL_TASKS[task];
  const lacking = Object.keys(roles).find((key) => !roles[key].optional && !columns[key]?.length);
  if (lacking === "y" && log === "batch" && !flags.has("labels")) {
    throw askForLabels();
  }
  if (lacking) {
    const read = log ? notes.join(" ") : `The file is read as “${label}” (--kind ${slugOf(task)}).`;
    throw new UsageError(
      `${read}\nNo column was found for “${roles[lacking].label}”. Pass ${flagOf(lacking)} COLUMN, or another --kind.`,
    );
  }
  const objection = checkMapping(mapping);
  if (objection) throw new UsageError(objection);
  if (isSlowFit(mapping, rows) && !flags.has("truth")) {
    throw new UsageError(
      `The file seems to hold no predictions, and fitting a model to so many rows takes a while.\nPass --truth ${JSON.stringify(columns.y[0])} if that is what you want to predict, or another column or --kind if it is not.`,
    );
  }
}

/** What the page would guess after these two choices. A new target may change the kind of a fit. */
function guessFor(
  task: TaskName,
  first: Mapping,
  truth: string[] | undefined,
  profiles: Profile[],
  { log }: Description,
): Mapping {
  if (!truth) return task === first.task ? first : chooseTask(first, task, profiles);
  const keepsRest = task === first.task && (first.columns.features || log);
  return keepsRest
    ? chooseColumns(first, "y", truth, profiles)
    : guessColumns(task, profiles, truth);
}

/** A flag has given the column a part that rules out this role. A time or a group is a feature too. */
function isTaken(name: string, role: string, chosen: Map<string, string[]>): boolean {
  const shares = (flag: string): boolean =>
    role === "features"
      ? flag !== "truth"
      : (role === "y" && flag === "group") || (role === "time" && flag === "features");
  return [...chosen].some(([flag, names]) => names.includes(name) && !shares(flag));
}

export function mappingFor(flags: Flags, description: Description): Mapping {
  const names = description.columns.map(({ name }) => name);
  const ignored = findNames("ignore", flags.list("ignore"), names);
  const profiles = description.columns.filter(({ name }) => !ignored.includes(name));
  const chosen = namedColumns(flags, description.columns);
  const order = flags.choice("row-order", {
    "oldest-first": OLDEST_FIRST,
    "newest-first": NEWEST_FIRST,
  });
  if (order && chosen.has("time"))
    throw new UsageError("Give --time or --row-order, but not both.");
  if (order) chosen.set("time", [order]);

  const guessed = guessMapping(profiles);
  const fill = (task: TaskName): Mapping => {
    const guess = guessFor(task, guessed, chosen.get("truth"), profiles, description);
    const columns = Object.keys(ALL_TASKS[task].roles).map((key) => [
      key,
      chosen.get(ROLES[key][0]) ??
        (guess.columns[key] ?? []).filter((name) => !isTaken(name, key, chosen)),
    ]);
    return { task: flags.has("kind") ? task : guess.task, columns: Object.fromEntries(columns) };
  };
  const task = flags.choice("kind", KINDS) ?? kindFor(guessed, [...chosen.keys()], fill);
  const mapping = fill(task);

  const spare = [...chosen.keys()].find((flag) => !flagsOf(task).includes(flag));
  if (spare) {
    const own = flagsOf(task).map((flag) => `--${flag}`);
    throw new UsageError(
      `--kind ${slugOf(task)} has no use for --${spare}. It takes ${own.join(", ")}.`,
    );
  }
  for (const [key, role] of Object.entries(ALL_TASKS[task].roles)) {
    if (!role.many && !role.more && mapping.columns[key].length > 1)
      throw new UsageError(`${flagOf(key)} takes one column for --kind ${slugOf(task)}.`);
  }
  checkComplete(mapping, flags, description);
  return withClasses(mapping, flags);
}
