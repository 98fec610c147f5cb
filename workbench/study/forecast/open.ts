// One file and one set of choices, read and calibrated only as far as they have changed.
import type { Report } from "../../base/report";
import { TableError } from "../../table/table";
import { dialectOf } from "../../table/write";
import type { Request } from "../batch";
import { openTable } from "../files";
import { readRows } from "../read-rows";
import type { Plan } from "../study";
import { checkMapping } from "../tasks";
import { prepareBacktests } from "./backtests";
import type { Forecast, Outlook } from "./forecast";
import { prepareSeries } from "./series";

let prepared: { key: string; finish(plan: Plan): Forecast } | undefined;
let current: { key: string; forecast: Forecast } | undefined;
let shown: { key: string; outlook: Outlook | undefined } | undefined;

export async function openForecast(plan: Plan, report: Report = () => {}): Promise<Forecast> {
  if (current?.key === JSON.stringify(plan)) return current.forecast;
  const key = JSON.stringify({ ...plan, alpha: undefined });
  if (prepared?.key !== key) {
    prepared = current = shown = undefined;
    const objection = checkMapping(plan.mapping);
    if (objection) throw new TableError(objection);
    const rows = readRows(await openTable(plan.source, report), plan);
    const prepare = plan.mapping.task === "backtests" ? prepareBacktests : prepareSeries;
    prepared = { key, finish: prepare(rows, plan, report) };
  }
  current = { key: JSON.stringify(plan), forecast: prepared.finish(plan) };
  return current.forecast;
}

/** Undefined while backtests have no forecast to put a cone on. */
export async function openOutlook(request: Request, report?: Report): Promise<Outlook | undefined> {
  const { plan, newRows, newMark, newDateOrder, localMark = "." } = request;
  const forecast = await openForecast(plan, report);
  const key = JSON.stringify([plan, newRows, newMark, newDateOrder, localMark]);
  if (shown?.key !== key) {
    const { table, mark } = forecast.rows;
    const dialect = dialectOf(table, mark, { mark: localMark });
    shown = { key, outlook: await forecast.outlook(request, dialect, report) };
  }
  return shown.outlook;
}

export async function conesCsv(request: Request, report?: Report): Promise<Blob> {
  const outlook = await openOutlook(request, report);
  if (!outlook) throw new TableError("Give new forecasts to put cones on.");
  return outlook.csv();
}
