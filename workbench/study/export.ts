// The files that the visitor takes away.
import type { Report } from "../base/report";
import { ownCells, writeCsv } from "../table/write";
import { type Batch, openBatch, problemOf, type Request } from "./batch";
import { cellsOf, csvOf, unusedCsv } from "./csv";
import { conesCsv, openForecast } from "./forecast/open";
import { applyTo, openStudy, trainedOf } from "./study";
import { isForecast } from "./tasks";
import { CALIBRATION_FILE, type Shown, type Trained } from "./trained";

function setsCsv({ study, trained, inputs, lines, dialect }: Batch, report?: Report): Blob {
  const { heldOut } = study;
  const specimen = applyTo(
    trained,
    trained.tracks ? heldOut : heldOut.with(heldOut.chosen.subarray(0, 1)),
  );
  const fields = Object.keys(cellsOf(specimen.at(0), dialect));
  const tracked = trained.tracks && inputs.chosen.length > 0 ? applyTo(trained, inputs) : undefined;
  let next = 0;
  const addTo = (chunk: Int32Array): string[][] => {
    const usable = chunk.filter((line) => problemOf(inputs.rows, line) === undefined);
    const result =
      tracked ?? (usable.length > 0 ? applyTo(trained, inputs.with(usable)) : specimen);
    if (!tracked) next = 0;
    return Array.from(chunk, (line) => {
      const problem = problemOf(inputs.rows, line);
      const cells: Record<string, string> = problem
        ? { status: `not used: ${problem}` }
        : cellsOf(result.at(next++), dialect);
      return fields.map((field) => cells[field] ?? "");
    });
  };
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

async function calibrationFile({ plan, method }: Request, report?: Report): Promise<Blob> {
  const trained: Pick<Trained, "saved" | "file"> = isForecast(plan.mapping.task)
    ? await openForecast(plan, report)
    : trainedOf(await openStudy(plan, report), method);
  const content = trained.file ?? trained.saved;
  const blob =
    saves.get(trained) ?? new Blob([JSON.stringify(content)], { type: "application/json" });
  saves.set(trained, blob);
  return blob;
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
