// The files that the visitor takes away.
import type { Report } from "../base/report";
import { ownCells, writeCsv } from "../table/write";
import { type Batch, openBatch, type Request, resultFinder } from "./batch";
import { cellsOf, csvOf, resultCells, unusedCsv } from "./csv";
import { conesCsv, openForecast } from "./forecast/open";
import { writeCalibration } from "./recipe";
import { fieldsFor, recipeOf } from "./reopen";
import { openStudy, trainedOf } from "./study";
import { isForecast } from "./tasks";
import { CALIBRATION_FILE, type Shown } from "./trained";

function setsCsv({ study, trained, inputs, lines, dialect }: Batch, report?: Report): Blob {
  const fields = fieldsFor(study, trained);
  const find = resultFinder(trained, inputs);
  const addTo = (chunk: Int32Array): string[][] =>
    find(chunk).map((result) => resultCells(result, fields, dialect));
  return csvOf(
    inputs.rows.table,
    dialect,
    lines,
    fields.map((field) => `set_${field}`),
    addTo,
    report,
  );
}

/** The size of sets.csv, going by a few of its rows. */
export function estimateBytes(
  { inputs, lines, dialect }: Batch,
  sample: { row: number; shown: Shown }[],
): number {
  const { at } = ownCells(inputs.rows.table, dialect);
  const rows = sample.map(({ row, shown }) => [
    ...at(row),
    ...Object.values(cellsOf(shown, dialect)),
  ]);
  return (
    ((lines.length + 1) * new Blob([writeCsv(rows, dialect.delimiter)]).size) /
    Math.max(1, rows.length)
  );
}

const saves = new WeakMap<object, Blob>();

function calibrationBlob(owner: object, write: () => string): Blob {
  const blob = saves.get(owner) ?? new Blob([write()], { type: "application/json" });
  saves.set(owner, blob);
  return blob;
}

async function calibrationFile({ plan, method }: Request, report?: Report): Promise<Blob> {
  if (isForecast(plan.mapping.task)) {
    const forecast = await openForecast(plan, report);
    return calibrationBlob(forecast, () => writeCalibration(forecast.saved, forecast.recipe));
  }
  const study = await openStudy(plan, report);
  const trained = trainedOf(study, method);
  return calibrationBlob(trained, () =>
    writeCalibration(trained.file ?? trained.saved, recipeOf(study, plan, method, trained)),
  );
}

/** A fitted forest can be far larger than the file that it came from. */
export const calibrationBytes = async (request: Request, report?: Report): Promise<number> =>
  (await calibrationFile(request, report)).size;

export async function exportFile(
  request: Request & { what: "sets" | "calibration" | "unusable" },
  report?: Report,
): Promise<{ name: string; blob: Blob }> {
  const { plan, what } = request;
  const forecasts = isForecast(plan.mapping.task);
  if (what === "calibration")
    return { name: CALIBRATION_FILE, blob: await calibrationFile(request, report) };
  if (what === "unusable") {
    const { rows } = await (forecasts ? openForecast : openStudy)(plan, report);
    return { name: "unused-rows.csv", blob: unusedCsv(rows, request.localMark, report) };
  }
  return forecasts
    ? { name: "forecast.csv", blob: await conesCsv(request, report) }
    : { name: "sets.csv", blob: setsCsv(await openBatch(request, report), report) };
}
