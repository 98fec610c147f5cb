// What the playground would show of a file, as plain data. --json prints it as it is.
import {
  type Breakdown,
  coverageByColumn,
  coverageInGroups,
} from "../../workbench/study/breakdown";
import { compareMethods, type Verdict } from "../../workbench/study/compare";
import type { Description } from "../../workbench/study/files";
import { findSeries } from "../../workbench/study/forecast/guess";
import { openOutlook } from "../../workbench/study/forecast/open";
import { checkForecast } from "../../workbench/study/forecast/report";
import { conePromise, setPromise } from "../../workbench/study/standing";
import { openStudy, type Plan, trainedOf } from "../../workbench/study/study";
import { groupColumns, type Mapping } from "../../workbench/study/tasks";
import { quote, TableError } from "../../workbench/table/table";
import { findNames } from "../options/columns";
import { type Flags, slugOf } from "../options/flags";
import { progressOf } from "../terminal/progress";

const BY_ROW =
  "The errors change from the top of this file to the bottom. If its rows are in time order, later rows will not get this coverage, so pass --row-order oldest-first or --row-order newest-first. If they are only sorted by something else, nothing is wrong.";

interface Basics extends Pick<Plan, "alpha" | "heldOut" | "seed">, Pick<Mapping, "columns"> {
  file: string;
  rows: number;
  sheet?: string;
  variant?: string;
  kind: string;
}

function basics({ source, mapping, alpha, heldOut, seed }: Plan, description: Description): Basics {
  const { rows, sheets, log } = description;
  return {
    file: source.name,
    rows,
    ...(sheets && { [log ? "variant" : "sheet"]: sheets.chosen }),
    kind: slugOf(mapping.task),
    columns: mapping.columns,
    ...{ alpha, heldOut, seed },
  };
}

const flatten = ({ summary, warnings, overTime, ...rest }: Verdict) => ({
  ...rest,
  ...summary,
  warnings: warnings.map(({ message }) => message),
});

export async function findSets(plan: Plan, description: Description, flags: Flags) {
  const { mapping } = plan;
  const names = description.columns.map(({ name }) => name);
  const by = findNames("by", flags.list("by"), names);
  const comparison = await compareMethods(plan, progressOf("Calibrating"));
  const { methods, advised } = comparison;
  const choices = Object.fromEntries(methods.map(({ name }) => [slugOf(name), name]));
  const method = flags.choice("method", choices) ?? advised ?? methods[0].name;
  const chosen = methods.find(({ name }) => name === method) as Verdict;
  if (chosen.error) throw new TableError(chosen.error);

  const breakdowns: (Breakdown & { by: string })[] = [];
  if (groupColumns(mapping).length > 1)
    breakdowns.push({ by: "group", ...(await coverageInGroups({ plan, method })) });
  for (const column of new Set([
    ...(groupColumns(mapping).length === 1 ? groupColumns(mapping) : []),
    ...by,
  ]))
    breakdowns.push({ by: column, ...(await coverageByColumn({ plan, method, column })) });
  const series = mapping.columns.features && findSeries(description.columns);
  const study = await openStudy(plan);
  return {
    ...basics(plan, description),
    ...(comparison.labels.length > 0 && { classes: comparison.labels }),
    notes: [
      ...description.notes,
      ...comparison.notes,
      ...(series
        ? [
            `This file runs over time. To forecast ${series.columns.y.length === 1 ? quote(series.columns.y[0]) : "its series"} instead, pass --kind ${slugOf(series.task)}.`,
          ]
        : []),
    ],
    unusable: comparison.unusable,
    calibrationRows: comparison.calibrationRows,
    heldOutRows: comparison.heldOutRows,
    dated: comparison.time !== undefined,
    drifts: comparison.time?.drifts ?? comparison.driftsByRow,
    measure: comparison.measure,
    methods: methods.map(flatten),
    uncalibrated: comparison.uncalibrated,
    breakdowns,
    method,
    warnings: [...flatten(chosen).warnings, ...(comparison.driftsByRow ? [BY_ROW] : [])],
    promise: setPromise(trainedOf(study, method).promise, comparison, method),
  };
}

export async function findCones(plan: Plan, description: Description) {
  const judgement = await checkForecast(plan, progressOf("Forecasting"));
  const { horizon, seriesCount, check, unusable } = judgement;
  const outlook = await openOutlook({ plan, method: "" });
  return {
    ...basics(plan, description),
    notes: [...description.notes, ...judgement.notes],
    unusable,
    ...{ horizon, seriesCount, joint: plan.forecast?.joint === true, check },
    howChecked: judgement.method,
    warnings: outlook?.cones().warnings.map(({ message }) => message) ?? [],
    promise: conePromise(judgement),
  };
}

export type SetFindings = Awaited<ReturnType<typeof findSets>>;
export type ConeFindings = Awaited<ReturnType<typeof findCones>>;
