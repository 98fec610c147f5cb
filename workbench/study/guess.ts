// Guesses from names and values. The visitor sees each guess and can change it.
import { sum } from "d3-array";
import { wordsOf } from "../table/table";
import { findTime, isIdentifier, named, rangeGap, SURE_PREDICTION } from "./clues";
import { findBacktests } from "./forecast/guess";
import { byName, fitFor, guessColumns, isCategory, isShare } from "./guess-columns";
import { guessLog } from "./guess-logs";
import type { Profile } from "./profiles";
import { checkMapping, type Mapping, type RowTask, TASKS } from "./tasks";

/** Those that ask the most of a file come first. */
const BY_NAME: RowTask[] = [
  "gradedResponses",
  "responses",
  "mixture",
  "studentT",
  "manyQuantiles",
  "quantiles",
  "normal",
  "logits",
  "graded",
  "candidates",
  "probabilities",
  "ensemble",
  "sampled",
  "predictions",
];

/** Shares, log-probabilities, or percentages that add up or are named as probabilities. */
function areProbabilities(columns: Profile[]): boolean {
  const within = (low: number, high: number): boolean =>
    columns.every(({ min, max }) => min >= low && max <= high);
  if (within(0, 1)) return true;
  if (within(-Infinity, 0)) return columns.every(named(/log/));
  const addUp = Math.abs(sum(columns, ({ mean }) => mean) - 100) < 5;
  return within(0, 100) && (columns.length > 1 ? addUp : named(/prob/)(columns[0]));
}

function isLikely(mapping: Mapping, profiles: Profile[]): boolean {
  const { task, columns } = mapping;
  const of = (key: string): Profile[] => profiles.filter(({ name }) => columns[key].includes(name));
  const [outcome] = of("y");
  if (!outcome || checkMapping(mapping)) return false;
  if (task === "manyQuantiles" || task === "ensemble")
    return columns.values.length > 2 && !isCategory(outcome);
  if (task === "probabilities") return areProbabilities(of("probabilities"));
  if (task === "normal") return !/pred/.test(wordsOf(columns.mean[0]));
  if (task === "predictions") {
    const [prediction] = of("predictions");
    // Beside two classes, a share is the probability of one of them.
    if (outcome.distinct === 2 && isShare(prediction)) return false;
    return (
      named(SURE_PREDICTION)(prediction) ||
      rangeGap(prediction, outcome) < outcome.max - outcome.min
    );
  }
  if (task !== "candidates") return true;
  // A confidence in the likelier of two classes is never below a half, but one class's score is.
  const [score, ...more] = of("confidences");
  const ofOneClass =
    named(/\b(prob|score|p\b)/)(score) && score.min >= 0 && score.min < (score.max > 1 ? 50 : 0.5);
  if (outcome.distinct === 2 && more.length === 0 && ofOneClass) return false;
  return !outcome.numeric || outcome.whole || [outcome, ...of("answers")].some(named(/answer/));
}

export function guessMapping(profiles: Profile[]): Mapping {
  const logged = guessLog(profiles);
  if (logged) return logged;
  const backtests = findBacktests(profiles);
  if (backtests) return backtests;
  const task = BY_NAME.find((task) => isLikely(byName(task, profiles), profiles));
  if (task) return guessColumns(task, profiles, byName(task, profiles).columns.y);
  if (profiles.some((column) => column.responses)) return guessColumns("responses", profiles);
  // Columns named after their classes: as many shares as there are labels, or nearly.
  const classes = guessColumns("probabilities", profiles);
  const outcome = profiles.find((column) => column.name === classes.columns.y[0]);
  const count = classes.columns.probabilities.length;
  if (outcome && count > 1 && outcome.distinct <= count && 2 * outcome.distinct > count)
    return classes;
  const predicted = profiles.filter(isShare).find(named(SURE_PREDICTION));
  if (outcome?.distinct === 2 && predicted)
    return { ...classes, columns: { ...classes.columns, probabilities: [predicted.name] } };
  const time = findTime(profiles);
  const usable = profiles.filter(
    (column) => column.distinct > 1 && !isIdentifier(column) && !column.dated && column !== time,
  );
  const target = usable.find(named(TASKS.classification.roles.y.hint)) ?? usable.at(-1);
  return target
    ? guessColumns(fitFor(target), profiles, [target.name])
    : guessColumns("regression", profiles);
}
