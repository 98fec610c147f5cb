import { exportFile } from "../../workbench/study/export";
import { describeFile } from "../../workbench/study/files";
import type { ForecastChoices, Plan } from "../../workbench/study/study";
import { ALL_TASKS, isForecast, type TaskName } from "../../workbench/study/tasks";
import { CALIBRATION_FILE } from "../../workbench/study/trained";
import { openSource } from "../files/input";
import { Output } from "../files/output";
import { COLUMN_FLAGS, KINDS, mappingFor } from "../options/columns";
import { type Flags, slugOf, type Verb } from "../options/flags";
import { LABELS, READING, spellingOf } from "../options/reading";
import { UsageError } from "../terminal/failure";
import { progressOf } from "../terminal/progress";
import { print, printJson, tell } from "../terminal/streams";
import { table } from "../terminal/text";
import { findCones, findSets } from "./findings";
import { describe } from "./report";

const MOST_STEPS = 1000;

const FILES = { out: "calibration", sets: "sets", unused: "unusable" } as const;

function forecastChoices(flags: Flags): ForecastChoices {
  return {
    horizon: flags.whole("horizon", 1, MOST_STEPS),
    period: flags.whole("period", 1, MOST_STEPS),
    repeats: flags.choice("repeats", { sum: "sum", mean: "mean" } as const),
    joint: flags.has("joint"),
    neverNegative: flags.has("never-negative"),
  };
}

/** A flag that would change nothing is more likely a mistake than a wish. */
function refuseSpare(flags: Flags, task: TaskName): void {
  const forSeries = ["horizon", "period", "repeats"];
  const spare = isForecast(task)
    ? ["method", "by", ...(task === "backtests" ? forSeries : [])]
    : [...forSeries, "joint", "never-negative"];
  const flag = spare.find((name) => flags.has(name));
  if (!flag) return;
  const hint = isForecast(task) ? "" : " To forecast it, pass --kind series.";
  throw new UsageError(
    `--${flag} does not apply to a file that is read as --kind ${slugOf(task)}.${hint}`,
  );
}

async function run(flags: Flags): Promise<void> {
  const path = flags.operands[0] as string;
  const settings = {
    alpha: flags.share("alpha", 0.1) ?? 0.1,
    heldOut: flags.share("held-out", 0.25) ?? 0.25,
    seed: flags.whole("seed", 0, 2 ** 31 - 1) ?? 1,
    ...spellingOf(flags),
  };
  const forecast = forecastChoices(flags);
  const outputs = Object.entries(FILES).flatMap(([flag, what]) => {
    const to = flags.text(flag) ?? (flag === "out" ? CALIBRATION_FILE : undefined);
    return to === undefined
      ? []
      : { flag, what, output: new Output(to, [path, flags.text("labels")]) };
  });
  if (new Set(outputs.map(({ output }) => output.target)).size < outputs.length)
    throw new UsageError("--out, --sets and --unused must name different files.");
  const takesStandard = outputs.some(({ output }) => output.isStandard);
  if (takesStandard && flags.has("json"))
    throw new UsageError("--json prints to standard output, so no file can go there too.");

  const { source } = await openSource(path, flags);
  const description = await describeFile(source);
  const mapping = mappingFor(flags, description);
  refuseSpare(flags, mapping.task);
  const forecasts = isForecast(mapping.task);
  const plan: Plan = { source, mapping, ...settings, ...(forecasts && { forecast }) };
  const findings = await (forecasts ? findCones : findSets)(plan, description, flags);

  const request = {
    plan,
    method: "method" in findings ? findings.method : "",
    localMark: plan.mark,
  };
  const blobs: Blob[] = [];
  for (const { what } of outputs)
    blobs.push((await exportFile({ ...request, what }, progressOf("Writing"))).blob);
  for (const [k, { output }] of outputs.entries()) await output.write(blobs[k]);
  await Output.commit(outputs.map(({ output }) => output));

  const files = outputs.map(({ flag, output }, k) => ({
    flag,
    path: output.path,
    bytes: blobs[k].size,
  }));
  if (flags.has("json")) {
    const written = Object.fromEntries(files.map(({ flag, path }) => [flag, path]));
    return printJson({ ...findings, ...written });
  }
  await (takesStandard ? tell : print)(describe(findings, files));
}

export const verb: Verb = {
  name: "calibrate",
  operands: ["FILE"],
  about: `Reads a model's outputs beside the true outcomes, compares the methods that apply, and saves
the calibration. FILE is CSV, TSV, xlsx, JSON or JSON Lines, the results of promptfoo, or the
output of OpenAI's Batch API. "-" is standard input. Use rows that the model was not trained on.`,
  flags: {
    "The promise": {
      alpha: {
        value: "RATE",
        about: "How often a set may miss, or a gate's answer be wrong (default: 0.1)",
      },
      method: { value: "NAME", about: "Save this method of the comparison, not the advised one" },
      "held-out": {
        value: "SHARE",
        about: "The share of rows that judges the methods (default: 0.25)",
      },
      seed: { value: "N", about: "Decides which rows those are (default: 1)" },
    },
    Output: {
      out: {
        short: "o",
        value: "FILE",
        about: `Where to save the calibration (default: ${CALIBRATION_FILE})`,
      },
      sets: {
        value: "FILE",
        about: "Also save sets for the rows without an outcome, or else the held-out ones",
      },
      unused: {
        value: "FILE",
        about: "Also save the rows that could not be used, with the reasons",
      },
      by: { value: "COLUMN", many: true, about: "Also print the held-out coverage by this column" },
      json: { about: "Print the report as JSON" },
    },
    Reading: { ...READING, ...LABELS },
    'Columns, where a guess is wrong (several as a,b or "p_*", and none for no column)':
      COLUMN_FLAGS,
    Forecasts: {
      horizon: { value: "STEPS", about: "How far ahead to forecast a series" },
      period: { value: "STEPS", about: "The length of its season" },
      repeats: { value: "sum|mean", about: "What to do with different values for one time" },
      joint: { about: "Keep the promise for the whole path, not for each step" },
      "never-negative": { about: "No value can be below 0" },
    },
  },
  epilogue: `Kinds:\n${table(Object.entries(KINDS).map(([slug, task]) => [slug.padEnd(24), ALL_TASKS[task].label]))}`,
  run,
};
