// A recipe for a save that has none, from what it needs and from the new file's columns.
import { greatest, group, least, sum } from "d3-array";
import { level } from "../../workbench/base/format";
import { bareName, knownClasses } from "../../workbench/study/classes";
import { fieldsOf } from "../../workbench/study/csv";
import { byName } from "../../workbench/study/guess-columns";
import { guessLog } from "../../workbench/study/guess-logs";
import { profilesOf } from "../../workbench/study/profiles";
import { type SetsRecipe, VERSION } from "../../workbench/study/recipe";
import { type Mapping, type RowTask, TASKS } from "../../workbench/study/tasks";
import { labelKey } from "../../workbench/table/labels";
import { findColumn, quote, type Table, TableError, tidy } from "../../workbench/table/table";
import { COLUMN_FLAGS, flagOf, namedColumns } from "../options/columns";
import type { Flag, Flags } from "../options/flags";
import { askForLabels } from "../options/reading";
import { UsageError } from "../terminal/failure";
import type { Needs } from "./needs";

const FLAGS =
  "truth prediction expected-error lower upper probabilities logits answer confidence samples response group cluster classes";

export const OWN_SAVE: Record<string, Flag> = Object.fromEntries(
  FLAGS.split(" ").map((flag) => [flag, COLUMN_FLAGS[flag]]),
);

/** Columns are found by their names alone, since a wrong one would give sets that promise nothing. */
function findMapping(needs: Needs, table: Table, flags: Flags, labelled: boolean): Mapping {
  const chosen = namedColumns(flags, table.columns);
  const features = needs.features?.map(([name]) => name) ?? [];
  const taken = [
    ...features,
    ...[...chosen].flatMap(([flag, own]) => (flag === "group" ? [] : own)),
  ];
  const logged = guessLog(profilesOf(table));
  const free = profilesOf(table).filter(({ name }) => !taken.includes(name));
  const isNeeded = (task: RowTask, key: string): boolean | undefined =>
    ({ y: labelled, scales: needs.scaled, group: !!needs.groups?.length })[key] ??
    !TASKS[task].roles[key].optional;
  const tried = needs.tasks.map((task) => {
    const guess = logged?.task === task ? logged : byName(task, free, chosen.get("truth"));
    const keys = Object.keys(TASKS[task].roles);
    const namesOf = (key: string): string[] => {
      if (key === "features") return features;
      const isUsed = isNeeded(task, key) || key === "answers" || key === "cluster";
      return chosen.get(flagOf(key).slice(2)) ?? ((isUsed && guess.columns[key]) || []);
    };
    const columns = Object.fromEntries(keys.map((key) => [key, namesOf(key)]));
    const spare = [...chosen.keys()].filter(
      (flag) =>
        !keys.some((key) => flagOf(key) === `--${flag}`) ||
        (flag === "expected-error" && !needs.scaled) ||
        (flag === "group" && !needs.groups?.length),
    );
    const lacking = keys.filter((key) => isNeeded(task, key) && columns[key].length === 0);
    // A lone probability is a confidence, and not one of several choices.
    const isOdd = (task === "choices" || task === "sampled") && columns[keys[1]].length < 2;
    const faults = 4 * spare.length + lacking.length + Number(isOdd) / 2;
    return { task, columns, spare, lacking, faults: faults - Number(guess === logged) / 4 };
  });
  const { task, columns, spare, lacking } = least(tried, ({ faults }) => faults) ?? tried[0];
  const { roles } = TASKS[task];
  if (spare.length > 0) throw new UsageError(`This save has no use for --${spare[0]}.`);
  if (lacking[0] === "y" && table.log === "batch" && !flags.has("labels")) throw askForLabels();
  if (lacking.length > 0) {
    throw new UsageError(
      `This save does not name its columns, and none was found for “${roles[lacking[0]].label}”. Pass ${flagOf(lacking[0])} COLUMN.`,
    );
  }
  const crowded = Object.keys(roles).find((key) => !roles[key].many && columns[key].length > 1);
  if (crowded) throw new UsageError(`${flagOf(crowded)} takes one column for this save.`);
  if (task === "candidates" && columns.answers.length !== columns.confidences.length)
    throw new UsageError("--answer and --confidence need equally many columns.");
  return { task, columns };
}

/** The class columns in the save's order: by their names, or else as they were given. */
function orderColumns({ classes = [] }: Needs, names: string[], flag: string, isGiven: boolean) {
  // One column alone is the second of two classes.
  const wanted = classes.slice(names.length === 1 && classes.length === 2 ? 1 : 0).map(String);
  const { classOf } = knownClasses(classes.map(String));
  const classIn = (name: string): string | undefined => classOf(name) ?? classOf(bareName(name));
  const named = wanted.flatMap((label) => names.find((name) => classIn(name) === label) ?? []);
  if (named.length === wanted.length) return named;
  const isPositional = classes.every((label, k) => label === k);
  const isMisnamed = names.some((name, k) => (classIn(name) ?? wanted[k]) !== wanted[k]);
  if (names.length === wanted.length && (isGiven || (isPositional && !isMisnamed))) return names;
  throw new UsageError(
    `Pass ${flag} with a column for each of ${wanted.map(quote).join(", ")}, in that order.`,
  );
}

/** How the file writes each class. A wrong match would fail a sound calibration, so it is refused. */
function findSpelling(classes: string[], ways: string[][], truths: string[]): string[] {
  const given = truths.map(tidy).filter(Boolean);
  const matched = (way: string[]): number => {
    const { classOf } = knownClasses(classes, way);
    return sum(given, (truth) => Number(classOf(truth) !== undefined));
  };
  const best = greatest(
    ways.filter((way) => way.length === classes.length),
    matched,
  );
  if (best && 2 * matched(best) >= given.length) return best;
  throw new UsageError(
    `The true classes do not match the save's. Pass --classes with the file's name for each of ${classes.map(quote).join(", ")}, in that order.`,
  );
}

/** A file's labels are read without regard to case, which would give one group another's sets. */
function refuseLookalikes(groups: string[]): void {
  const alike = [...group(groups, labelKey).values()].find(({ length }) => length > 1);
  if (!alike) return;
  throw new TableError(
    `The save has the groups ${quote(alike[0])} and ${quote(alike[1])}, which the command reads as one. Use restore() in code.`,
  );
}

/** The recipe, and a remark that says which columns it reads. `labelled` asks for the outcomes too. */
export function recipeFor(
  needs: Needs,
  table: Table,
  flags: Flags,
  labelled: boolean,
): [recipe: SetsRecipe, remark: string] {
  refuseLookalikes(needs.groups?.map(String) ?? []);
  const mapping = findMapping(needs, table, flags, labelled);
  const { task, columns } = mapping;
  const key = task === "logits" ? "logits" : "probabilities";
  if (needs.classes && columns[key])
    columns[key] = orderColumns(needs, columns[key], flagOf(key), flags.has(key));
  const listed = flags.list("classes").flatMap((text) => text.split(",").map(tidy));
  const bare = columns[key]?.map(bareName) ?? [];
  const classes = needs.classes?.map(String) ?? (bare.length && listed.length ? listed : bare);
  if (bare.length > 1 && classes.length !== bare.length)
    throw new UsageError("--classes needs a class for each of the columns.");
  // Only classes that are mere positions may go by their columns' names.
  const isPositional = needs.classes?.every((label, k) => label === k);
  const others = isPositional ? [bare] : [];
  const ways = listed.length > 0 ? [listed] : [classes, ...others];
  const truths = labelled ? findColumn(table, columns.y[0]).cells : [];
  const { alpha, method, cases, groups, graded, shown, byClass = false } = needs;
  const recipe: SetsRecipe = {
    ...{ version: VERSION, gives: "sets", mapping, alpha, method, cases, classes, byClass, graded },
    promise:
      needs.promise ??
      `On new rows drawn like those that calibrated it, a set holds the truth at least ${level(1 - alpha)} of the time on average.`,
    source: { format: table.format, delimiter: table.delimiter },
    conventions: {
      ...{ units: [], magnitudes: [], banded: [], choices: listed },
      // A fit takes true and false as numbers, and reads those words itself.
      kinds: (needs.features ?? []).map(([name, kind]) => [
        name,
        findColumn(table, name).cells.some((cell) => /^(true|false)$/i.test(cell)) ? "text" : kind,
      ]),
      // The code that calibrated it took its numbers as they were.
      scales: [
        ["probabilities", "share"],
        ["confidences", "share"],
        ["confidence", graded ? "own" : "share"],
      ],
    },
    spelling: classes.length > 0 ? findSpelling(classes, ways, truths) : [],
    groups: [groups?.map(String) ?? []],
    fields: fieldsOf({ ...shown, unnamed: task === "graded" && columns.answers.length === 0 }),
  };
  const read = Object.entries(columns)
    .filter(([role, names]) => names.length > 0 && role !== "features")
    .map(([role, names]) => ` ${flagOf(role)} ${quote(names.join(","))}`);
  return [
    recipe,
    `This save is from your own code, so the rows are read as ${quote(TASKS[task as RowTask].label)}${read.length > 0 ? ", with" : ""}${read.join("")}.`,
  ];
}
