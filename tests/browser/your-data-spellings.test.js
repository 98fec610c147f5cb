// One table of amounts, as different people save it.
import { expect, test } from "vitest";
import { sum } from "../support/random.js";
import { asCsv, parseCsv, sales, workbookOf } from "./files.js";
import {
  card,
  choose,
  download,
  downloadSets,
  give,
  press,
  select,
  stat,
  useSite,
} from "./support.js";

const open = useSite();

const ROWS = sales(120);
const grouped = (amount) => amount.toLocaleString("de");
const respell = (spell) =>
  ROWS.map(({ forecast, actual }) => ({ forecast: spell(forecast), actual: spell(actual) }));
const totalOf = (area, rows) => ({
  area,
  forecast: sum(rows.map((row) => row.forecast)),
  actual: sum(rows.map((row) => row.actual)),
});
const resultOf = async (page) => [
  await stat(page, "Split coverage"),
  await stat(page, "Split size"),
];

/** A page that has shown the clean file's result, and now has this file. */
async function openBeside(content) {
  const page = await open("#/data");
  await give(page, "your table", asCsv(ROWS));
  const clean = await resultOf(page);
  await press(page, "Use another file");
  await give(page, "your table", content);
  return { page, clean };
}

test("a column that is not in use does not settle the decimal mark", async () => {
  const { page, clean } = await openBeside(
    asCsv(
      respell(grouped).map((row) => ({ ...row, version: "2.5" })),
      ";",
    ),
  );
  expect(await page.getByRole("alert").textContent()).toContain("could have decimals or thousands");
  await choose(page, "1,5");
  expect(await resultOf(page)).toEqual(clean);
});

test("totals are known by their arithmetic, in any language and above a footnote", async () => {
  const areas = ["Pohjoinen", "Itä", "Etelä"].flatMap((area, k) => {
    const rows = ROWS.slice(40 * k, 40 * k + 40);
    return [...rows.map((row) => ({ area, ...row })), totalOf(`${area} yhteensä`, rows)];
  });
  const { page, clean } = await openBeside(
    `${asCsv([...areas, totalOf("", ROWS)])}\n\nLähde: myynti`,
  );
  expect(await resultOf(page)).toEqual(clean);
  const unused = parseCsv(await download(page, "Download them"));
  expect(
    unused.filter(({ problem }) => problem.includes("total")).map((row) => row.source_row),
  ).toEqual(["42", "83", "124", "125"]);
});

test("amounts with a unit are numbers, and new rows in another unit are refused", async () => {
  const { page, clean } = await openBeside(asCsv(respell((amount) => `${amount} kWh`)));
  expect(await resultOf(page)).toEqual(clean);
  await give(page, "new rows", "forecast\n4 MWh");
  expect(await page.getByRole("alert").textContent()).toContain(
    "“forecast” is in “MWh”, but your first file has it in “kWh”",
  );
});

test("a workbook is read sheet by sheet, with a reader that loads only for it", async () => {
  const sheet = (rows) => [["Sales"], [], ["forecast", "actual"], ...rows.map(Object.values)];
  const page = await open("#/data", { locale: "de-DE" });
  await give(page, "your table", asCsv(ROWS));
  const clean = await resultOf(page);
  expect(page.visit.requests.filter((url) => url.includes("workbook"))).toEqual([]);
  await press(page, "Use another file");
  await give(page, "your table", workbookOf({ Year: sheet(ROWS), Decade: sheet(sales(12_000)) }));
  await page.getByText("12,000 rows and 2 columns").waitFor();
  await select(page, "Sheet", "Year");
  expect(await resultOf(page)).toEqual(clean);
  await give(page, "new rows", workbookOf({ New: [["forecast"], [4000.5]] }));
  expect(await download(page, "Download 1 set as CSV")).toMatch(/\n4000,5;\d+,5;\d+,5;ok/);
});

test("each line of the new rows has a line in the export", async () => {
  const page = await open("#/data");
  await give(page, "your table", asCsv(ROWS));
  await give(page, "new rows", "forecast\n\n4000\n\n\n7000\nsoon\n8000\n");
  const sets = await downloadSets(page);
  const empty = ["", "not used: The row is empty"];
  expect(sets.map((set) => [set.forecast, set.set_status])).toEqual([
    empty,
    ["4000", "ok"],
    empty,
    empty,
    ["7000", "ok"],
    ["soon", "not used: “forecast” is not a number: “soon”"],
    ["8000", "ok"],
  ]);
  expect((Number(sets[4].set_lower) + Number(sets[4].set_upper)) / 2).toBe(7000);
  expect(await card(page, "4. Predict new rows").textContent()).toContain(
    "4 rows could not be predicted",
  );
});

test("each file has its own decimal mark, and is exported with it", async () => {
  const page = await open("#/data");
  await give(page, "your table", asCsv(ROWS, ";"));
  const centerOf = ({ set_lower, set_upper }) =>
    sum([set_lower, set_upper].map((end) => Number(end.replace(",", ".")))) / 2;
  await give(page, "new rows", "forecast\n4000,5\n5000,25");
  expect((await downloadSets(page)).map(centerOf)).toEqual([4000.5, 5000.25]);

  await give(page, "new rows", "id;forecast\na;4.250\nb;6.500");
  expect(await page.getByRole("alert").textContent()).toContain(
    "“4.250”, which could have decimals",
  );
  const marks = page.getByRole("group", { name: "Decimal mark of the new rows" });
  await choose(marks, "1,5");
  expect((await downloadSets(page)).map(centerOf)).toEqual([4250, 6500]);
  await choose(marks, "1.5");
  expect((await downloadSets(page)).map(centerOf)).toEqual([4.25, 6.5]);
});

test("a semicolon file of whole numbers is exported with decimal commas", async () => {
  const page = await open("#/data");
  await give(
    page,
    "your table",
    asCsv(
      ROWS.map((row, k) => ({ ...row, "forecast sd": 200 + k, version: "2.5" })),
      ";",
    ),
  );
  const sets = await downloadSets(page);
  expect(sets[0].set_lower).toMatch(/^\d+,\d+$/);
  expect(sets.filter(({ set_lower }) => set_lower.includes("."))).toEqual([]);
});
