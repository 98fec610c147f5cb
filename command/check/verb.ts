import { level, percent, plural, whole } from "../../workbench/base/format";
import { listUnusable } from "../../workbench/study/rows";
import { type OwnSave, openCalibration } from "../adopt/open";
import { OWN_SAVE, recipeFor } from "../adopt/recipe";
import { openSource, STANDARD } from "../files/input";
import { hintsOf, otherVariant } from "../files/new-rows";
import type { Flags, Verb } from "../options/flags";
import { askForLabels, LABELS, READING, spellingOf } from "../options/reading";
import { EXIT, UsageError } from "../terminal/failure";
import { print, printJson } from "../terminal/streams";
import { blocks, paragraph, paragraphs, table } from "../terminal/text";
import { describeUnusable } from "../terminal/unusable";
import { type Trial, tryCones, trySets } from "./trial";
import { judge, type Verdict } from "./verdict";

const FALSE_ALARM = 0.01;
const MOST_PARTS_LISTED = 15;

const chance = (p: number): string =>
  p < 1e-6 ? "below 0.000001" : String(Number(p.toPrecision(2)));

function measured({ unit, answerRate }: Trial, { count, misses }: Verdict, alpha: number): string {
  const answered =
    answerRate === undefined ? "" : `The gate answered ${percent(answerRate)} of the questions. `;
  if (count === 0) return answered;
  const [rate, cases] = [misses / count, plural(count, unit)];
  return unit === "answer"
    ? `${answered}Of ${cases}, ${whole(misses)} were wrong: ${percent(rate)}, against a limit of ${level(alpha)}.`
    : `${answered}Of ${cases}, ${whole(count - misses)} held the truth: ${percent(1 - rate)}, against a target of ${level(1 - alpha)}.`;
}

function listParts({ unit }: Trial, { parts }: Verdict): string | undefined {
  if (parts.length === 0) return undefined;
  const rows = parts
    .slice(0, MOST_PARTS_LISTED)
    .map(({ name, count, misses, holds }) => [
      name,
      whole(count),
      percent(unit === "answer" ? misses / count : 1 - misses / count),
      holds ? "" : "Broken",
    ]);
  const hidden = parts.length - rows.length;
  const rest =
    hidden > 0 ? `\n  These are the weakest, and ${whole(hidden)} more are not shown.` : "";
  return (
    table([["", "Cases", unit === "answer" ? "Wrong" : "Coverage", ""], ...rows], [1, 2]) + rest
  );
}

function conclusion({ holds, pValue, tooFew }: Verdict, falseAlarm: number): string {
  const figures = `The p-value is ${chance(pValue)}, and the false-alarm rate is ${falseAlarm}.`;
  if (!holds)
    return `Failed: the promise no longer holds, so calibrate again on recent rows. ${figures}`;
  return tooFew
    ? "Passed, but these cases are too few for any result to fail."
    : `Passed: these rows give no clear evidence against the promise. ${figures}`;
}

async function run(flags: Flags): Promise<void> {
  const [saved, path = STANDARD] = flags.operands as [string, string?];
  const falseAlarm = flags.share("false-alarm", FALSE_ALARM) ?? FALSE_ALARM;
  const spelling = spellingOf(flags);
  const opened = await openCalibration(saved, flags);
  const { content, recipe: own } = opened;
  if (own?.gives === "forecast") {
    throw new UsageError(
      "This calibration holds one forecast of each series, which is too little to test. Calibrate again with the newer values, which judges forecasts from many earlier times.",
    );
  }
  const { table: given } = await openSource(path, flags, own && hintsOf(own));
  const [recipe, ...assumed] = own
    ? [own]
    : recipeFor((opened as OwnSave).needs, given, flags, true);
  if (
    given.log === "batch" &&
    !flags.has("labels") &&
    !given.columns.some(({ name }) => recipe.mapping.columns.y.includes(name))
  )
    throw askForLabels();
  const trial =
    recipe.gives === "cones"
      ? tryCones({ content, recipe }, given, spelling)
      : trySets({ content, recipe }, given, spelling);
  const { alpha, promise } = recipe;
  const verdict = judge(trial, alpha, falseAlarm);
  const notes = [
    ...new Set([...assumed, ...given.notes, ...otherVariant(given, recipe), ...trial.notes]),
  ];
  const unusable = listUnusable(trial.rows);
  if (!verdict.holds) process.exitCode = EXIT.broken;

  if (flags.has("json")) {
    const { unit, answerRate } = trial;
    return printJson({ ...verdict, unit, answerRate, alpha, falseAlarm, promise, notes, unusable });
  }
  await print(
    blocks(
      paragraph(promise),
      paragraphs(notes),
      describeUnusable(unusable, "could not be used"),
      paragraph(measured(trial, verdict, alpha)),
      listParts(trial, verdict),
      paragraph(conclusion(verdict, falseAlarm)),
    ),
  );
}

export const verb: Verb = {
  name: "check",
  operands: ["CALIBRATION", "[NEW_FILE]"],
  about: `Tests a calibration on rows that it has not seen, which must have their true outcomes. It exits
with 3 if they miss more often than chance explains, in all or in a group that has the promise.
Without NEW_FILE, it reads standard input.`,
  flags: {
    "The test": {
      "false-alarm": {
        value: "RATE",
        about: `How often it may fail a promise that holds (default: ${FALSE_ALARM})`,
      },
      json: { about: "Print the result as JSON" },
    },
    Reading: { ...READING, ...LABELS },
    "Columns, for a save that your own code wrote": OWN_SAVE,
  },
  run,
};
