// The first sets of the rows to predict, with the code and the promise that go with them.
import type { Report } from "../base/report";
import { findColumn } from "../table/table";
import { type Batch, openBatch, problemOf, type Request } from "./batch";
import { estimateBytes } from "./export";
import { UNUSABLE_SHOWN, type Unusable } from "./rows";
import { applyTo } from "./study";
import type { Shown } from "./trained";

export interface Preview {
  origin: Batch["origin"];
  count: number;
  unusable: Unusable;
  first: { row: number; truth?: string; shown: Shown }[];
  /** What the package or the tracker has to say about these rows. */
  remarks: { message: string }[];
  /** About how large sets.csv will be. */
  bytes: number;
  snippet: string;
  promise: string;
}

const PREVIEW_ROWS = 8;

export async function previewSets(request: Request, report?: Report): Promise<Preview> {
  const batch = await openBatch(request, report);
  const { study, trained, origin, inputs, lines } = batch;
  const { rows, chosen } = inputs;
  const { table } = rows;
  // A file may be sorted, so its held-out rows are sampled from end to end.
  const stride = origin === "held-out" ? Math.ceil(chosen.length / PREVIEW_ROWS) : 1;
  const length = Math.min(PREVIEW_ROWS, Math.ceil(chosen.length / stride));
  const head = inputs.with(Int32Array.from({ length }, (_, k) => chosen[k * stride]));
  const result = length > 0 ? applyTo(trained, trained.tracks ? inputs : head) : undefined;
  const sample = Array.from(head.chosen, (row, k) => ({
    row,
    shown: result?.at(trained.tracks ? k * stride : k) as Shown,
  }));
  const failed = lines.filter((line) => problemOf(rows, line) !== undefined);
  // A class may go by another name in the sets, but an answer or a number reads best as it was typed.
  const truthOf = (row: number): string =>
    study.classes.length > 0
      ? String(inputs.with(Int32Array.of(row)).outcomes[0])
      : findColumn(table, inputs.mapping.columns.y[0]).cells[row];
  return {
    origin,
    count: chosen.length,
    unusable: {
      count: failed.length,
      first: Array.from(failed.subarray(0, UNUSABLE_SHOWN), (line) => ({
        row: line < 0 ? -line : table.rowNumbers[line],
        reason: problemOf(rows, line) ?? "",
      })),
    },
    first: sample.map(({ row, shown }) => ({
      row: table.rowNumbers[row],
      truth: origin === "held-out" ? truthOf(row) : undefined,
      shown,
    })),
    remarks:
      origin === "held-out" || !result
        ? []
        : [...(result.remark ? [{ message: result.remark }] : []), ...result.warnings],
    bytes: estimateBytes(batch, sample),
    promise: trained.promise,
    snippet: trained.snippet(length > 0 ? head : study.heldOut),
  };
}
