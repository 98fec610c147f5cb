import { evaluate, holdOut, SplitConformal } from "coverset";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { LIMITS } from "../../workbench/table/table";
import { columnsOf, seeded, times } from "../support/random.js";
import { settled } from "./site.js";
import { runSnippet } from "./snippet.js";
import {
  asPercent,
  card,
  download,
  expectAccessible,
  give,
  press,
  slide,
  stat,
  useSite,
} from "./support.js";

const open = useSite();

const random = seeded(11);
const HOSTILE = '=HYPERLINK("x")</script><img src=x onerror=alert(1)>`a`';
const ROWS = times(400, (row) => {
  const forecast = Number((20 + 5 * random.normal()).toFixed(2));
  return {
    site: row % 2 ? "Zürich" : HOSTILE,
    forecast,
    actual: Number((forecast + random.normal()).toFixed(2)),
  };
});

function expected(alpha, grouped) {
  const parts = holdOut({ rows: 400 }, { share: 0.25, seed: 1 });
  const [heldOut, known] = [parts.heldOut, parts.kept].map((part) =>
    columnsOf([...part].map((row) => ROWS[row])),
  );
  const inputs = (rows) => ({ predictions: rows.forecast, ...(grouped && { groups: rows.site }) });
  const model = SplitConformal.calibrate({ ...inputs(known), y: known.actual }, { alpha });
  return {
    model,
    ...evaluate(model.predict(inputs(heldOut)), heldOut.actual, { groups: heldOut.site }),
  };
}

test("from a file to a snippet that runs, with cell text staying text", async () => {
  const page = await open("#/data");
  await give(page, "your table", `${Papa.unparse(ROWS)}\r\nBern,12,oops`);
  expect(await page.locator("details").textContent()).toContain(
    "1 row could not be usedRow 402“actual” is not a number: “oops”",
  );
  expect(await stat(page, "Split coverage")).toBe(asPercent(expected(0.1).coverage));

  await slide(page, "Miss rate α", 0.2);
  await page.getByLabel("Promise for each").selectOption("site");
  await settled(page);
  const { model, coverage, meanSize, groups } = expected(0.2, true);
  expect(await stat(page, "Split coverage")).toBe(asPercent(coverage));
  expect(await stat(page, "Split size")).toBe(meanSize.toPrecision(3));
  expect(await card(page, "Look for weak spots").textContent()).toContain(
    HOSTILE + asPercent(groups[HOSTILE].coverage),
  );
  expect(await page.locator("main img").count()).toBe(0);

  await give(
    page,
    "new rows",
    Papa.unparse([
      { Forecast: -3, SITE: HOSTILE },
      { Forecast: 10, SITE: "ZÜRICH" },
    ]),
  );
  const sets = [...model.predict({ predictions: [-3, 10], groups: [HOSTILE, "Zürich"] })];
  const csv = Papa.parse(await download(page, "Download 2 sets as CSV"), {
    header: true,
    dynamicTyping: true,
  }).data;
  expect(csv[0]).toEqual({
    Forecast: -3,
    SITE: `'${HOSTILE}`,
    set_lower: sets[0].lower,
    set_upper: sets[0].upper,
    set_status: "ok",
  });
  const snippet = await card(page, "5. Ship it").locator("code").textContent();
  expect(runSnippet(snippet, await download(page, "Download calibration.json"))).toEqual(sets);

  await expectAccessible(page);
  await expect.poll(() => new URL(page.url()).hash).toBe("#/data?alpha=0.2");
  expect(await page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
});

test("a dropped European export and pasted cells give the clean file's result", async () => {
  const page = await open("#/data");
  const lines = ROWS.map(({ forecast, actual }) =>
    [forecast, actual].join(";").replaceAll(".", ","),
  );
  const messy = `\uFEFFPrévisions, été\r\n\r\n FORECAST ; Actual\r\n${lines.join("\r\n;\r\n")}\r\n`;
  const { coverage, meanSize } = expected(0.1);
  for (const [target, how, text] of [
    [".drop", "drop", messy],
    ["textarea", "paste", Papa.unparse(ROWS, { delimiter: "\t" })],
  ]) {
    await page.locator(target).evaluate(
      (element, [how, text]) => {
        const data = new DataTransfer();
        data.items.add(new File([text], "export.csv"));
        data.setData("text", text);
        element.dispatchEvent(
          how === "drop"
            ? new DragEvent(how, { dataTransfer: data })
            : new ClipboardEvent(how, { clipboardData: data }),
        );
      },
      [how, text],
    );
    expect(await stat(page, "Split coverage")).toBe(asPercent(coverage));
    expect(await stat(page, "Split size")).toBe(meanSize.toPrecision(3));
    await press(page, "Use another file");
  }
});

test("an ambiguous or oversized file gets a message, and the page goes on", async () => {
  const page = await open("#/data");
  await give(page, "your table", `y\n${"1\n".repeat(LIMITS.rows + 1)}`);
  expect(await page.getByRole("alert").textContent()).toContain("limit of 2,000,000 rows");
  await give(page, "your table", `y;prediction\n${"1,250;1\n".repeat(40)}`);
  expect(await page.getByRole("alert").textContent()).toContain("could have decimals or thousands");
  await page.getByRole("radio", { name: "1,5" }).check();
  expect(await stat(page, "Split size")).toBe("0.500");
});

test.each([
  ["Weather forecasts", "predictions"],
  ["Penguins, with no model", "classification"],
  ["A model's answers", "candidates"],
])("the sample %s reaches a snippet on a phone", async (name, task) => {
  const page = await open("#/data", { viewport: { width: 320, height: 740 }, colorScheme: "dark" });
  await press(page, name);
  await card(page, "5. Ship it").locator("code").waitFor();
  expect(await page.getByLabel("The file holds").inputValue()).toBe(task);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await expectAccessible(page);
});

test("a long fit waits for its target to be confirmed, shows progress, can be cancelled, and the file is still there", async () => {
  const page = await open("#/data");
  const rows = times(150_000, () => times(8, () => random.normal().toFixed(4)).join());
  await page.getByLabel("File of your table").setInputFiles({
    name: "wide.csv",
    mimeType: "text/csv",
    buffer: Buffer.from(`a,b,c,d,e,f,g,h\n${rows.join("\n")}`),
  });
  await page.getByText("check first that “h” is what you want").waitFor();
  expect(await page.locator("progress").count()).toBe(0);
  await page.getByRole("button", { name: "Fit the models" }).click();
  await page.locator('progress[aria-label="Calibrating"][value]').waitFor();
  await press(page, "Cancel");
  await page.getByText("Cancelled.").waitFor();
  await page.getByLabel("The file holds").selectOption("predictions");
  expect(await stat(page, "Split coverage")).toMatch(/^(89|90)\./);
});

test("a long file name and long column names fit a narrow phone", async () => {
  const page = await open("#/data", { viewport: { width: 320, height: 740 } });
  const long = "x".repeat(90);
  const rows = ROWS.map(({ actual }, k) => ({ label: k % 2, [`p_${long}`]: 0.5, [long]: actual }));
  await give(page, "your table", Papa.unparse(rows), `${long}.csv`);
  await page.getByText("The class of each column").click();
  await give(page, "new rows", Papa.unparse(rows));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
});

test("each download shows its size", async () => {
  const page = await open("#/data");
  await give(page, "your table", Papa.unparse(ROWS));
  for (const [what, button, leeway] of [
    ["calibration", "Download calibration.json", 0.05],
    ["sets", "Download 100 sets as CSV", 0.3],
  ]) {
    const [, kilobytes] = /([\d.]+) KB$/.exec(await stat(page, `${what} size`));
    const bytes = Buffer.byteLength(await download(page, button));
    expect(Math.abs((1000 * kilobytes) / bytes - 1)).toBeLessThan(leeway);
  }
});
