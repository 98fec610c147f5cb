// Files as visitors bring them. All are simulated.
import { strToU8, zipSync } from "fflate";
import Papa from "papaparse";
import { mean, seeded, times } from "../support/random.js";

export const asCsv = (records, delimiter = ",") =>
  Papa.unparse(records, { delimiter, newline: "\n" });

export const asLines = (records) => records.map((record) => JSON.stringify(record)).join("\n");

export const parseCsv = (csv) => Papa.parse(csv, { header: true, skipEmptyLines: true }).data;

export const dayAfter = (days) => new Date(Date.UTC(2020, 0, 1 + days)).toISOString().slice(0, 10);

/** The share of exported intervals that hold these outcomes. */
export const coverageOf = (sets, outcomes) =>
  mean(
    sets.map((set, k) =>
      Number(Number(set.set_lower) <= outcomes[k] && outcomes[k] <= Number(set.set_upper)),
    ),
  );

/** Whole amounts in the thousands. */
export function sales(count, seed = 5) {
  const random = seeded(seed);
  return times(count, () => {
    const forecast = 3000 + random.below(6000);
    return { forecast, actual: forecast + Math.round(300 * random.normal()) };
  });
}

/** A forecast for each day, whose errors grow by this factor every 1,000 days. */
export function forecasts(count, growth, seed = 8) {
  const random = seeded(seed);
  return times(count, (day) => {
    const forecast = Number((50 + 5 * random.normal()).toFixed(2));
    const actual = Number((forecast + growth ** (day / 1000) * random.normal()).toFixed(2));
    return { date: dayAfter(day), forecast, actual };
  });
}

/** What OpenAI Chat returns when it gives the likeliest of these one-token answers. */
export function chatResponse(answers, probabilities) {
  const top_logprobs = answers
    .map((token, k) => ({ token, logprob: Math.log(probabilities[k]) }))
    .sort((a, b) => b.logprob - a.logprob);
  const message = { role: "assistant", content: top_logprobs[0].token };
  const logprobs = { content: [{ ...top_logprobs[0], top_logprobs }] };
  return {
    object: "chat.completion",
    choices: [{ index: 0, message, logprobs, finish_reason: "stop" }],
  };
}

/** A bare xlsx workbook, from rows of numbers and plain text for each sheet. */
export function workbookOf(sheets) {
  const schemas = "http://schemas.openxmlformats.org";
  const relations = `${schemas}/officeDocument/2006/relationships`;
  const main = `xmlns="${schemas}/spreadsheetml/2006/main" xmlns:r="${relations}"`;
  const cell = (value, place) =>
    typeof value === "number"
      ? `<c r="${place}"><v>${value}</v></c>`
      : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const row = (values, k) =>
    `<row r="${k + 1}">${values.map((value, column) => cell(value, "ABCDEFGH"[column] + (k + 1))).join("")}</row>`;
  const each = (write) =>
    Object.keys(sheets)
      .map((name, k) => write(name, k + 1))
      .join("");
  const parts = [
    [
      "workbook.xml",
      `<workbook ${main}><sheets>${each((name, k) => `<sheet name="${name}" sheetId="${k}" r:id="r${k}"/>`)}</sheets></workbook>`,
    ],
    [
      "_rels/workbook.xml.rels",
      `<Relationships xmlns="${schemas}/package/2006/relationships">${each((_, k) => `<Relationship Id="r${k}" Type="${relations}/worksheet" Target="worksheets/sheet${k}.xml"/>`)}</Relationships>`,
    ],
    ...Object.values(sheets).map((rows, k) => [
      `worksheets/sheet${k + 1}.xml`,
      `<worksheet ${main}><sheetData>${rows.map(row).join("")}</sheetData></worksheet>`,
    ]),
  ];
  return zipSync(Object.fromEntries(parts.map(([path, xml]) => [`xl/${path}`, strToU8(xml)])));
}

/** Daily sales of shops of unlike size, with a weekly season, as long rows. */
export function shopSales(shops, days, seed = 4) {
  const random = seeded(seed);
  return times(shops, (shop) =>
    times(days, (day) => ({
      date: dayAfter(day),
      shop: `Shop ${shop + 1}`,
      sales: Math.round((shop + 1) * (1000 + 90 * (day % 7) + 40 * random.normal())) / 10,
    })),
  ).flat();
}

/** Naive forecasts of random walks, with the columns of statsforecast's `cross_validation`. */
export function backtests({ series, windows, horizon, stride = horizon, seed = 6 }) {
  const random = seeded(seed);
  return times(series, (k) => {
    let level = 100;
    const walk = times(windows * stride + horizon + 1, () => {
      level += random.normal();
      return Number(((k + 1) * level).toFixed(2));
    });
    return times(windows * horizon, (at) => {
      const cutoff = stride * Math.floor(at / horizon);
      const day = cutoff + 1 + (at % horizon);
      return {
        unique_id: `H${k + 1}`,
        ds: dayAfter(day),
        cutoff: dayAfter(cutoff),
        y: walk[day],
        Naive: walk[cutoff],
        "Naive-lo-90": walk[cutoff] - 1,
        "Naive-hi-90": walk[cutoff] + 1,
      };
    });
  }).flat();
}

/** Forecasts whose errors are larger in the south, on phones and for the old, all at once. */
export function customers(count, seed = 9) {
  const random = seeded(seed);
  return times(count, () => {
    const region = ["north", "east", "west", "south"][random.below(4)];
    const device = random.below(4) ? "desktop" : "phone";
    const age = 18 + random.below(60);
    const spread = 1 + 3 * (region === "south") + 3 * (device === "phone") + 3 * (age > 62);
    const forecast = Number((50 + 5 * random.normal()).toFixed(2));
    const actual = Number((forecast + spread * random.normal()).toFixed(2));
    return { region, device, age, forecast, actual };
  });
}
