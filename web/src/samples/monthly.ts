import Papa from "papaparse";
import carbonCsv from "../../../node_modules/vega-datasets/data/co2-concentration.csv?raw";
import unemploymentJson from "../../../node_modules/vega-datasets/data/unemployment-across-industries.json?raw";

/** Series that start in the same month. Null is a month without a reading. */
export interface Monthly {
  /** Months since the year 0. */
  start: number;
  series: Record<string, (number | null)[]>;
}

function byMonth(rows: { name: string; date: string; value: number }[]): Monthly {
  const monthOf = (date: string): number =>
    12 * Number(date.slice(0, 4)) + Number(date.slice(5, 7)) - 1;
  const start = monthOf(rows[0].date);
  const series: Monthly["series"] = {};
  for (const { name, date, value } of rows) {
    series[name] ??= [];
    while (series[name].length < monthOf(date) - start) series[name].push(null);
    series[name].push(value);
  }
  return { start, series };
}

const industries: { series: string; date: string; rate: number }[] = JSON.parse(unemploymentJson);

/** In per cent, by industry. */
export const unemployment = byMonth(
  industries.map(({ series, date, rate }) => ({ name: series, date, value: rate })),
);

/** In parts per million. */
export const carbon = byMonth(
  Papa.parse<Record<string, string>>(carbonCsv, { header: true, skipEmptyLines: true }).data.map(
    (row) => ({ name: "Mauna Loa", date: row.Date, value: Number(row.CO2) }),
  ),
);
