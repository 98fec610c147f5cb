import { fitForecast } from "coverset";
import { describe, expect, test } from "vitest";
import { checkForecast, previewCone } from "../../../workbench/study/forecast/report";
import { NEWEST_FIRST } from "../../../workbench/study/row-order";
import { asCsv, asLines, dayAfter, parseCsv, shopSales, workbookOf } from "../../browser/files.js";
import { runSnippet } from "../../browser/snippet.js";
import { exported, planFor, seriesPlanFor } from "../../support/playground.js";
import { columnsOf, seeded, times } from "../../support/random.js";

const numberIn = (cell) => Number(cell.replace(",", "."));

/** The download, without its separator, decimal mark and names of series. */
async function conesOf(text, forecast) {
  const lines = parseCsv(await exported({ plan: await seriesPlanFor(text, forecast) }, "sets"));
  return lines.map(({ time, forecast, set_lower, set_upper }) => [
    time,
    ...[forecast, set_lower, set_upper].map(numberIn),
  ]);
}

function packageCones(rows, horizon, options) {
  const { date, shop, sales } = columnsOf(rows);
  const model = fitForecast({ time: date, series: shop, y: sales }, { horizon, ...options });
  return [...model.predict()].flatMap(({ time, center, lower, upper }) =>
    time.map((when, k) => [
      new Date(when).toISOString().slice(0, 10),
      center[k],
      lower[k],
      upper[k],
    ]),
  );
}

describe("one series", () => {
  const ROWS = shopSales(1, 200).map(({ date, sales }) => ({ date, sales }));
  const respell = (spell) => ROWS.map((row) => ({ ...row, date: spell(...row.date.split("-")) }));
  const future = times(20, (day) => ({ date: dayAfter(200 + day), sales: "" }));
  const german = ROWS.map(({ date, sales }) => ({
    Datum: date.split("-").reverse().join("."),
    Umsatz: `${String(sales).replace(".", ",")} €`,
  }));

  test("is still read as features, until the visitor asks for the forecast", async () => {
    expect((await planFor(asCsv(ROWS))).mapping.task).toBe("regression");
  });

  test.each([
    ["as it is", asCsv(ROWS)],
    ["as JSON", asLines(ROWS)],
    ["as a workbook", workbookOf({ Sales: [["date", "sales"], ...ROWS.map(Object.values)] })],
    ["from a German spreadsheet", asCsv(german, ";")],
    [
      "under a title, with empty rows",
      `Sales, final\n\n${asCsv(ROWS).replaceAll("5\n", "5\n,\n")}`,
    ],
    ["without a header", asCsv(ROWS).replace(/.*\n/, "")],
    ["with pandas' index", asCsv(ROWS.map((row, k) => ({ "": k, ...row })))],
    ["with a total", `${asCsv(ROWS)}\nTotal,${ROWS.reduce((sum, { sales }) => sum + sales, 0)}`],
    ["with the month first", asCsv(respell((y, m, d) => `${+m}/${+d}/${y.slice(2)}`))],
    ["with dates such as 20200131", asCsv(respell((...parts) => parts.join("")))],
    ["with Unix times", asCsv(respell((...parts) => Date.parse(parts.join("-")) / 1000))],
    ["newest first", asCsv(ROWS.toReversed())],
    ["in no order, with copies", asCsv(seeded(1).shuffled([...ROWS, ...ROWS.slice(40, 90)]))],
    ["with future rows", asCsv([...ROWS, ...future])],
    ["with a mistyped year", asCsv([...ROWS, { date: "2200-03-01", sales: 120 }])],
  ])("%s gives the package's cone", async (_, text) => {
    expect(await conesOf(text)).toEqual(packageCones(ROWS, 14));
  });

  test("a missing row, a blank and a word are the same gap", async () => {
    const isGap = (k) => k % 17 === 3;
    const kept = ROWS.filter((_, k) => !isGap(k));
    const marked = (sales) => asCsv(ROWS.map((row, k) => (isGap(k) ? { ...row, sales } : row)));
    for (const text of [asCsv(kept), marked(""), marked("n/a"), marked("closed")])
      expect(await conesOf(text)).toEqual(packageCones(kept, 14));
    const { unusable } = await checkForecast(await seriesPlanFor(marked("closed")));
    expect(unusable.first[0]).toEqual({ row: 5, reason: "“sales” is not a number: “closed”" });
  });

  test("two values for a date are named, and can be added up or averaged", async () => {
    const text = asCsv([...ROWS, { date: ROWS[9].date, sales: 50 }]);
    await expect(conesOf(text)).rejects.toThrow(
      "Rows 11 and 202 give “sales” different values for 2020-01-10.",
    );
    const withTenth = (sales) => packageCones(ROWS.with(9, { ...ROWS[9], sales }), 14);
    expect(await conesOf(text, { repeats: "sum" })).toEqual(withTenth(ROWS[9].sales + 50));
    expect(await conesOf(text, { repeats: "mean" })).toEqual(withTenth((ROWS[9].sales + 50) / 2));
  });

  test("a time between steps is named by its row in the file", async () => {
    const rows = ROWS.with(9, { ...ROWS[9], date: "2020-01-10 12:00" }).toReversed();
    await expect(conesOf(asCsv(rows))).rejects.toThrow(/“date”, row 192: .* after row 193/);
  });

  test("dates that could start with the day or the month are asked about", async () => {
    const dates = ["01/02", "02/01", "03/01", "01/03", "02/02", "01/01"];
    const rows = dates.map((date, k) => ({ date: `${date}/2024`, sales: k + 0.5 }));
    await expect(conesOf(asCsv(rows))).rejects.toThrow("Choose the order of dates");
  });

  test("the order of the rows can stand in for dates", async () => {
    const plan = await planFor(asCsv(ROWS.map(({ sales }) => ({ sales })).reverse()), "series");
    plan.mapping.columns.time = [NEWEST_FIRST];
    const { center, times: labels } = await previewCone({ plan });
    const y = ROWS.map(({ sales }) => sales);
    expect(center).toEqual(fitForecast({ y }, { horizon: 10 }).predict().at(0).center);
    expect(labels.at(-1)).toBe("210");
  });

  test("the visitor's choices reach the package, and the snippet gives the cone on show", async () => {
    const choices = { horizon: 5, period: 14, joint: true, neverNegative: true };
    const options = { period: 14, joint: true, range: [0, Infinity] };
    expect(await conesOf(asCsv(ROWS), choices)).toEqual(packageCones(ROWS, 5, options));
    const plan = { ...(await seriesPlanFor(asCsv(ROWS), choices)), alpha: 0.2 };
    await checkForecast({ ...plan, alpha: 0.1 });
    const { snippet, center, bands } = await previewCone({ plan });
    expect(runSnippet(snippet, await exported({ plan }, "calibration"))).toMatchObject({
      center,
      ...bands[0],
    });
  });

  test("too little history is unbounded, and says so", async () => {
    const plan = await seriesPlanFor(asCsv(ROWS.slice(0, 6)));
    expect((await previewCone({ plan })).warnings[0].code).toBe("too-few-points");
    expect(parseCsv(await exported({ plan }, "sets"))).toMatchObject([
      { set_lower: "", set_upper: "", set_status: "unbounded" },
    ]);
  });
});

const two = (value) => String(value).padStart(2, "0");
const monthly = (spell) => (k) => spell(2015 + Math.floor(k / 12), two((k % 12) + 1));
const workingDay = (k) => dayAfter(5 + 7 * Math.floor(k / 5) + (k % 5));

test.each([
  ["2015-01", monthly((year, month) => `${year}-${month}`), "2021-01-01", "2021-02-01"],
  ["201501", monthly((year, month) => `${year}${month}`), "2021-01-01", "2021-02-01"],
  ["2015.01", monthly((year, month) => `${year}.${month}`), "2021-01-01", "2021-02-01"],
  ["01/01/2015", monthly((year, month) => `${month}/01/${year}`), "2021-01-01", "2021-02-01"],
  ["2000-Q1", (k) => `${2000 + (k >> 2)}-Q${(k % 4) + 1}`, "2018-01-01", "2018-04-01"],
  ["202001", (k) => (k < 53 ? 202001 + k : 202101 + k - 53), "2021-05-17", "2021-05-24"],
  ["2020-W01", (k) => (k < 53 ? `2020-W${k + 1}` : `2021-W${k - 52}`), "2021-05-17", "2021-05-24"],
  ["1950", (k) => 1950 + k, "2022", "2023"],
  ["working days", (k) => workingDay(k + 2), "2020-04-17", "2020-04-20"],
  [
    "hours",
    (k) => `${dayAfter(Math.floor(k / 24))} ${two(k % 24)}:00`,
    "2020-01-04 00:00",
    "2020-01-04 01:00",
  ],
])("times such as %s are even steps, and go on as they came", async (_, timeAt, ...next) => {
  const y = shopSales(1, 72).map(({ sales }) => sales);
  const cones = await conesOf(asCsv(y.map((value, k) => ({ date: timeAt(k), value }))), {
    horizon: 2,
  });
  const { center, lower, upper } = fitForecast({ y }, { horizon: 2 }).predict().at(0);
  expect(cones).toEqual(next.map((time, k) => [time, center[k], lower[k], upper[k]]));
});

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const yearOf = (k) => 2015 + Math.floor(k / 12);

test.each([
  ["a year and a month", (k) => ({ Year: yearOf(k), Month: (k % 12) + 1 }), "2021-01-01"],
  ["a month's name and a year", (k) => ({ month: MONTHS[k % 12], year: yearOf(k) }), "2021-01-01"],
  [
    "a year and a quarter",
    (k) => ({ year: 2000 + (k >> 2), quarter: `Q${(k % 4) + 1}` }),
    "2018-01-01",
  ],
  [
    "a year, a month and a day",
    (k) =>
      Object.fromEntries(
        dayAfter(k)
          .split("-")
          .map((part, at) => [["year", "month", "day"][at], part]),
      ),
    "2020-03-13",
  ],
  [
    "a date and an hour",
    (k) => ({ date: dayAfter(Math.floor(k / 24)), hour: k % 24 }),
    "2020-01-04",
  ],
  [
    "a date and a time of day",
    (k) => ({ Date: dayAfter(Math.floor(k / 24)), Time: `${two(k % 24)}:30` }),
    "2020-01-04 00:30",
  ],
])("%s in columns of their own make one time", async (_, timeAt, next) => {
  const y = shopSales(1, 72).map(({ sales }) => sales);
  const text = asCsv(y.map((value, k) => ({ ...timeAt(k), value })));
  const { center, lower, upper } = fitForecast({ y }, { horizon: 1 }).predict().at(0);
  expect(await conesOf(text, { horizon: 1 })).toEqual([[next, center[0], lower[0], upper[0]]]);
});

test("a row for each year, with its months across, is one series", async () => {
  const y = shopSales(1, 70).map(({ sales }) => sales);
  const years = times(6, (row) => ({
    Year: 2015 + row,
    ...Object.fromEntries(MONTHS.map((month, k) => [month, y[12 * row + k] ?? ""])),
    Total: 1000 + row ** 2,
  }));
  const { center, lower, upper } = fitForecast({ y }, { horizon: 1 }).predict().at(0);
  expect(await conesOf(asCsv(years), { horizon: 1 })).toEqual([
    ["2020-11-01", center[0], lower[0], upper[0]],
  ]);
});

describe("many series", () => {
  const LONG = shopSales(12, 120);
  const pivot = (by, across) =>
    [...new Set(LONG.map((row) => row[by]))].map((key) => ({
      [by]: key,
      ...Object.fromEntries(
        LONG.filter((row) => row[by] === key).map((row) => [row[across], row.sales]),
      ),
    }));
  const shout = (row, k) => (k % 9 ? row : { ...row, shop: `${row.shop.toUpperCase()} ` });
  const byTwo = LONG.map(({ date, shop, sales }) => {
    const k = Number(shop.slice(5)) - 1;
    return { date, store: Math.floor(k / 4) + 1, item: "abcd"[k % 4], price: 2.5, sales };
  });

  test.each([
    ["long", LONG],
    ["long, in no order and mixed case", seeded(2).shuffled(LONG.map(shout))],
    [
      "as statsforecast takes them",
      LONG.map((row) => ({ unique_id: row.shop, ds: row.date, y: row.sales })),
    ],
    ["named by two columns", byTwo],
    ["with a column for each", pivot("date", "shop")],
    ["with a row for each", pivot("shop", "date")],
  ])("%s give the package's cones", async (_, rows) => {
    expect(await conesOf(asCsv(rows))).toEqual(packageCones(LONG, 14));
  });

  test("a bad cell in a wide file is a gap in its own series alone", async () => {
    const wide = pivot("date", "shop");
    wide[119]["Shop 2"] = "?!";
    const kept = LONG.filter(({ date, shop }) => date !== wide[119].date || shop !== "Shop 2");
    expect(await conesOf(asCsv(wide))).toEqual(packageCones(kept, 14));
  });

  test("a series' name stays text in the download and in the snippet", async () => {
    const name = '=1+"</script>`';
    const rows = LONG.map((row) => (row.shop === "Shop 3" ? { ...row, shop: name } : row));
    const plan = await seriesPlanFor(asCsv(rows));
    expect(parseCsv(await exported({ plan }, "sets"))[0].shop).toBe(`'${name}`);
    for (const series of [name, "Shop 7"]) {
      const { snippet, bands } = await previewCone({ plan, series });
      expect(runSnippet(snippet, await exported({ plan }, "calibration"))).toMatchObject(bands[0]);
    }
  });

  test("each step is judged on values that its fit had not seen", async () => {
    const plan = { ...(await seriesPlanFor(asCsv(LONG), { horizon: 2 })), heldOut: 0.025 };
    const hits = [[], []];
    for (const known of [117, 118, 119]) {
      const cones = packageCones(
        LONG.filter((_, k) => k % 120 < known),
        2,
      );
      cones.forEach(([, , lower, upper], at) => {
        if (known + (at % 2) >= 120) return;
        const { sales } = LONG[120 * (at >> 1) + known + (at % 2)];
        hits[at % 2].push(lower <= sales && sales <= upper);
      });
    }
    const { steps } = (await checkForecast(plan)).check;
    expect(steps.map(({ count }) => count)).toEqual([36, 24]);
    for (const [k, { count, coverage }] of steps.entries())
      expect(coverage * count).toBeCloseTo(hits[k].filter(Boolean).length, 9);
  });

  test("steady series keep the promise, and ever wilder ones are called short", async () => {
    const steady = (await checkForecast(await seriesPlanFor(asCsv(shopSales(40, 200))))).check;
    expect(steady.short).toBe(false);
    expect(Math.abs(steady.coverage - 0.9)).toBeLessThan(0.03);
    const random = seeded(3);
    const wild = shopSales(40, 200).map((row, k) => ({
      ...row,
      sales: row.sales + 1.25 ** Math.max(0, (k % 200) - 130) * random.normal(),
    }));
    expect((await checkForecast(await seriesPlanFor(asCsv(wild)))).check.short).toBe(true);
  });
});

test("no forecast is offered for cases that merely have dates", async () => {
  const random = seeded(5);
  const houses = times(600, (k) => ({
    sold: dayAfter(random.below(100)),
    reference: `R${k}`,
    agent: `Agent ${random.below(150)}`,
    kind: ["flat", "house"][random.below(2)],
    area: 50 + random.below(100),
    price: 200 + random.below(500),
  }));
  expect((await seriesPlanFor(asCsv(houses))).mapping).toBeUndefined();
});
