// The playground with the programs that visitors use beside it: a spreadsheet, and another browser.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { restore } from "coverset";
import puppeteer from "puppeteer-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { systemBrowser } from "../../scripts/lib/install.mjs";
import { scenes } from "../../web/src/scenes/index";
import { asCsv, forecasts, parseCsv, workbookOf } from "../browser/files.js";
import { serveSite } from "../browser/site.js";
import { download, give, press, stat, useSite } from "../browser/support.js";
import { findFirefox } from "./support/browsers.js";
import { scratch } from "./support/project.js";

const open = useSite();

const ROWS = forecasts(400, 1);
const PATIENCE = { timeout: 120_000, interval: 100 };

async function cleanResult(options) {
  const page = await open("#/data", options);
  await give(page, "your table", asCsv(ROWS));
  const result = [await stat(page, "Split coverage"), await stat(page, "Split size")];
  const sets = parseCsv(await download(page, "Download 100 sets as CSV"));
  await press(page, "Use another file");
  return { page, result, sets };
}

/** LibreOffice Calc, set to German. `convert` opens a file in it and saves that in another format. */
function germanCalc() {
  const soffice = systemBrowser("libreoffice-calc-nogui", ["soffice", "libreoffice"]);
  if (!soffice) throw new Error("LibreOffice is missing. Install it and put soffice on PATH.");
  const { folder, run } = scratch();
  mkdirSync(join(folder, "profile/user"), { recursive: true });
  writeFileSync(
    join(folder, "profile/user/registrymodifications.xcu"),
    `<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Setup/L10N"><prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>de-DE</value></prop></item></oor:items>`,
  );
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`;
  return async (name, content, format, ...options) => {
    writeFileSync(join(folder, name), content);
    await run(
      soffice,
      profile,
      "--headless",
      ...options,
      "--convert-to",
      format,
      "--outdir",
      "saved",
      name,
    );
    return readFileSync(join(folder, "saved", name.replace(/\w+$/, format.split(":")[0])));
  };
}

/** The options of Calc's text filter: the separator's code, double quotes and UTF-8. */
const textFilter = (separator) => `Text - txt - csv (StarCalc):${separator.charCodeAt(0)},34,76`;

describe("a file saved by LibreOffice with decimal commas", () => {
  test.each([
    ["CSV with semicolons", `csv:${textFilter(";")}`, ";"],
    ["CSV with commas", `csv:${textFilter(",")}`, ","],
    ["xlsx", "xlsx", ";"],
  ])("as %s goes in, and its sets.csv opens there as numbers", async (_, format, separator) => {
    const convert = germanCalc();
    // Typed in as a German would, so that Calc holds real dates and numbers.
    const typed = ROWS.map(({ date, forecast, actual }) => ({
      date: date.split("-").reverse().join("."),
      forecast: forecast.toLocaleString("de"),
      actual: actual.toLocaleString("de"),
    }));
    const book = await convert(
      "typed.csv",
      asCsv(typed, ";"),
      "ods",
      `--infilter=${textFilter(";")},1,,0,false,true`,
    );
    const saved = await convert("book.ods", book, format);
    if (format !== "xlsx") expect(String(saved)).toContain(typed[0].forecast);

    const { page, result, sets } = await cleanResult({ locale: "de-DE" });
    await give(page, "your table", saved);
    expect([await stat(page, "Split coverage"), await stat(page, "Split size")]).toEqual(result);
    const csv = await download(page, "Download 100 sets as CSV");
    const opened = String(
      await convert("sets.csv", csv, "fods", `--infilter=${textFilter(separator)}`),
    );
    const numbers = Array.from(
      opened.matchAll(/<table:table-cell([^>]*)office:value="([^"]+)"/g),
    ).flatMap(([, before, value]) =>
      new Array(Number(/repeated="(\d+)"/.exec(before)?.[1] ?? 1)).fill(Number(value)),
    );
    const expected = sets.flatMap((set) => [
      set.forecast,
      set.actual,
      set.set_lower,
      set.set_upper,
    ]);
    expect(numbers).toEqual(expected.map((value) => expect.closeTo(Number(value), 9)));
  });
});

test("in Firefox, every scene opens, and a file goes to the sets that Chromium gives", async () => {
  const { result } = await cleanResult();
  const { server, url, port } = await serveSite();
  const { firefox, preferences } = findFirefox(port);
  const { folder } = scratch();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: firefox,
    extraPrefsFirefox: {
      ...preferences,
      "browser.download.folderList": 2,
      "browser.download.dir": folder,
    },
  });
  onTestFinished(async () => {
    await browser.close();
    server.close();
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE.timeout);
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  const textOf = async (selector) =>
    (await page.waitForSelector(selector)).evaluate((element) => element.textContent);
  const upload = async (label, name, content) => {
    writeFileSync(join(folder, name), content);
    await (await page.waitForSelector(`[aria-label="File of ${label}"]`)).uploadFile(
      join(folder, name),
    );
  };
  const save = async (button, name) => {
    await page.locator(`button::-p-text(${button})`).click();
    const path = join(folder, name);
    await expect.poll(() => existsSync(path) && readFileSync(path).length, PATIENCE).toBeTruthy();
    return readFileSync(path, "utf8");
  };

  for (const { id } of scenes.slice(0, -1)) {
    await page.goto(`${url}#/${id}`);
    await page.waitForSelector(`.tab-${id}[aria-current]`);
    expect(await textOf(".value")).toMatch(/\d/);
  }
  await page.goto(`${url}#/data`);
  await upload(
    "your table",
    "rows.xlsx",
    workbookOf({ Rows: [Object.keys(ROWS[0]), ...ROWS.map(Object.values)] }),
  );
  expect([
    await textOf('[data-stat="Split coverage"]'),
    await textOf('[data-stat="Split size"]'),
  ]).toEqual(result);
  await upload("new rows", "new.csv", "forecast\n40.5\n60");
  const sets = parseCsv(await save("Download 2 sets", "sets.csv"));
  const model = restore(await save("Download calibration.json", "calibration.json"));
  expect(sets.map((set) => [Number(set.set_lower), Number(set.set_upper)])).toEqual(
    Array.from(model.predict({ predictions: [40.5, 60] }), ({ lower, upper }) => [lower, upper]),
  );
  expect(problems).toEqual([]);
});
