// Rows that are dated, numbered, copied or of one subject, and the models that are fitted to them.
import { expect, test } from "vitest";
import { seeded, times } from "../support/random.js";
import { asCsv, coverageOf, forecasts } from "./files.js";
import {
  card,
  choose,
  downloadSets,
  expectAccessible,
  give,
  press,
  select,
  stat,
  useSite,
} from "./support.js";

const open = useSite();

const shownCoverage = async (page, method) =>
  Number.parseFloat(await stat(page, `${method} coverage`)) / 100;
const ticked = (page) => page.locator(".picks label:has(:checked)").allTextContents();
const mapped = (page, label) => page.getByLabel(label, { exact: true }).inputValue();

async function openWith(rows) {
  const page = await open("#/data");
  await give(page, "your table", asCsv(rows));
  return page;
}

async function coverageOfNew(page, rows, outcome) {
  await give(page, "new rows", asCsv(rows));
  return coverageOf(
    await downloadSets(page),
    rows.map((row) => row[outcome]),
  );
}

test("a file that drifts is judged in date order, and gets a tracker that covers later rows", async () => {
  const rows = forecasts(1100, 30);
  const later = rows.splice(800);
  const page = await openWith(rows);
  expect(await stat(page, "Split coverage")).toContain("below the target");
  expect(await page.getByRole("radio", { name: "Tracker" }).isChecked()).toBe(true);
  const overTime = card(page, "Coverage over time");
  expect(await overTime.textContent()).toContain("Your file drifts");
  expect(await overTime.locator("path.trace, path.model").count()).toBe(2);
  expect(Math.abs((await shownCoverage(page, "Tracker")) - 0.9)).toBeLessThan(0.04);
  expect(Math.abs((await coverageOfNew(page, later, "actual")) - 0.9)).toBeLessThan(0.04);
  await expectAccessible(page);

  await select(page, "Coverage by", "date");
  const bins = await card(page, "Look for weak spots").locator("tbody th").allTextContents();
  expect(bins).toHaveLength(6);
  expect(bins[0]).toMatch(new RegExp(`^${rows[600].date} to 2021-`));
  await choose(page, "Split");
  expect(await card(page, "5. Ship it").textContent()).toContain("promises nothing for later rows");
});

test.each([
  ["The first row is the oldest", (rows) => rows],
  ["The last row is the oldest", (rows) => rows.toReversed()],
])("a file that drifts without dates is remarked on: %s", async (answer, arrange) => {
  const rows = forecasts(1100, 30).map(({ date, ...row }) => row);
  const later = arrange(rows.splice(800));
  const page = await openWith(arrange(rows));
  await page.getByText("The errors change from the top of this file to the bottom").waitFor();
  await press(page, answer);
  expect(await page.getByRole("radio", { name: "Tracker" }).isChecked()).toBe(true);
  expect(Math.abs((await coverageOfNew(page, later, "actual")) - 0.9)).toBeLessThan(0.04);
  expect(await page.locator("main").textContent()).not.toMatch(/errors change from|last date\. To/);
});

test("a calm file without dates gets no remark on its order", async () => {
  const page = await openWith(forecasts(800, 1, 1).map(({ date, ...row }) => row));
  expect(await card(page, "2. Check the columns").textContent()).not.toContain("errors change");
});

test("a calm dated file keeps its fixed method", async () => {
  const page = await openWith(forecasts(800, 1, 1));
  expect(await page.getByRole("radio", { name: "Split" }).isChecked()).toBe(true);
  expect(await card(page, "Coverage over time").textContent()).toContain("no drift");
});

test("dates that could start with the day or the month are asked about", async () => {
  const page = await openWith(
    forecasts(144, 1).map((row, k) => ({
      ...row,
      date: `${1 + (k % 12)}/${1 + Math.floor(k / 12)}/2024`,
    })),
  );
  expect(await page.getByRole("alert").textContent()).toContain(
    "In row 3, “date” is “2/1/2024”, which could start with the day or the month",
  );
  await choose(page, "31/12");
  await select(page, "Coverage by", "date");
  expect(await card(page, "Look for weak spots").textContent()).toContain(
    "2024-10-01 to 2024-10-06",
  );
});

function homes(count, random) {
  return times(count, () => {
    const [area, age] = [40 + 160 * random.uniform(), 90 * random.uniform()].map((value) =>
      Number(value.toFixed(1)),
    );
    return { area, age, price: Number((3 * area - age + 40 * random.normal()).toFixed(1)) };
  });
}

function visits(count, random) {
  return times(count, () => {
    const patient_id = `p${random.below(1e9)}`;
    const [height, weight, own] = times(3, random.normal);
    return times(6, () => {
      const dose = random.normal();
      return { patient_id, height, weight, dose, price: dose + 3 * own + 0.3 * random.normal() };
    });
  }).flat();
}

const numbered = (rows) => rows.map((row, k) => ({ "": k, ...row }));

test.each([
  [
    "pandas' index, sorted by the target",
    (random) => numbered(homes(900, random).sort((a, b) => a.price - b.price)),
    (random) => numbered(homes(900, random)),
  ],
  [
    "three copies of each row",
    (random) => random.shuffled(homes(900, random).flatMap((row) => [row, row, row])),
    (random) => homes(900, random),
  ],
  ["six rows for each patient", (random) => visits(500, random), (random) => visits(400, random)],
])("with %s, new rows get the coverage on show", async (_, known, fresh) => {
  const random = seeded(21);
  const page = await openWith(known(random));
  expect((await ticked(page)).filter((name) => /Column 1|patient/.test(name))).toEqual([]);
  const [shown, got] = [
    await shownCoverage(page, "Automatic"),
    await coverageOfNew(page, fresh(random), "price"),
  ];
  expect(got).toBeGreaterThan(0.84);
  expect(Math.abs(shown - got)).toBeLessThan(0.07);
});

test("the visitor can say what the rows belong to, and the promise is then for a new one", async () => {
  const random = seeded(6);
  const page = await openWith(
    times(640, (k) => ({ ward: `w${k % 40}`, forecast: random.normal(), actual: random.normal() })),
  );
  await select(page, "Rows belong to", "ward");
  await page.getByText("so the file counts as 40 separate cases").waitFor();
  await select(page, "Coverage by", "ward");
  expect(await card(page, "Look for weak spots").locator("td.number").allTextContents()).toEqual(
    times(10, () => "16"),
  );
  expect(await card(page, "5. Ship it").textContent()).toContain("On a row of a new “ward”");
});

test("the kind of model follows the target, and the target survives a change of kind", async () => {
  const random = seeded(2);
  const page = await openWith(
    homes(300, random).map((row) => ({ ...row, town: ["Ely", "Rye"][random.below(2)] })),
  );
  expect(await mapped(page, "The file holds")).toBe("classification");
  await select(page, "Target", "age");
  expect(await mapped(page, "The file holds")).toBe("regression");
  expect(await ticked(page)).toEqual(["area", "price", "town"]);
  expect(await card(page, "3. Choose a method").textContent()).toContain("Mean width");
  for (const task of ["classification", "predictions", "regression"]) {
    await select(page, "The file holds", task);
    expect(await mapped(page, task === "predictions" ? "True value" : "Target")).toBe("age");
  }
});

test("remarks on a feature that gives the target away, and on no other", async () => {
  const rows = homes(300, seeded(3));
  const notesOn = async (rows) => card(await openWith(rows), "2. Check the columns").textContent();
  expect(await notesOn(rows)).not.toContain("away");
  expect(await notesOn(rows.map((row) => ({ tax: Math.exp(row.price / 200), ...row })))).toContain(
    "“tax” gives “price” away",
  );
  expect(await notesOn(rows.map((row) => ({ rest: row.price - row.age, ...row })))).toContain(
    "“rest” and “age” give “price” away",
  );
  expect(
    await notesOn(rows.map((row) => ({ ...row, band: row.price > 300 ? "dear" : "cheap" }))),
  ).toContain("“price” gives “band” away");
});

test("a set says “or something else” where new labels keep turning up", async () => {
  const random = seeded(7);
  const page = await openWith(
    times(600, (k) => ({ x: random.normal(), label: k % 5 ? "common" : `rare ${k}` })),
  );
  await select(page, "Target", "label");
  expect(await page.locator(".chip", { hasText: "or something else" }).count()).toBeGreaterThan(0);
  const open = (await downloadSets(page)).find(
    ({ set_status }) => set_status === "or something else",
  );
  expect(open.set_labels).not.toContain("null");
  expect(Number(open.set_size)).toBe(JSON.parse(open.set_labels).length + 1);
});
