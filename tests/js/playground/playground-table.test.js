import fc from "fast-check";
import { zipSync } from "fflate";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { readLabels } from "../../../workbench/table/labels";
import { findMark } from "../../../workbench/table/marks";
import { parseNumber, readNumbers } from "../../../workbench/table/numbers";
import { readTable } from "../../../workbench/table/read";
import { LIMITS, TableError } from "../../../workbench/table/table";
import { literal, writeCsv } from "../../../workbench/table/write";
import { workbookOf } from "../../browser/files.js";

const read = (content) => readTable(new Blob([content]));
const numbersOf = (table, index, mark = findMark(table, table.columns[index], table.columns)) => [
  ...readNumbers(table.columns[index], mark),
];
const namesOf = (table) => table.columns.map(({ name }) => name);
const FUZZ = { seed: 7, numRuns: 1500 };

const CLEAN = "city,actual,forecast\nZürich,1.5,-2.25\nSão Paulo,1200.5,3\nZürich,0.125,4\n";
const GERMAN = "city;actual;forecast\nZürich;1,5;-2,25\nSão Paulo;1.200,5;3\nZürich;0,125;4\n";
const RECORDS = Papa.parse(CLEAN, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;
const columnOf = (key) => [key, RECORDS.map((record) => record[key])];

describe("a file as people save it reads as the clean one", () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      "semicolons and decimal commas": GERMAN,
      tabs: CLEAN.replaceAll(",", "\t"),
      pipes: CLEAN.replaceAll(",", "|"),
      "a BOM and CRLF": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
      "bare CR": CLEAN.replaceAll("\n", "\r"),
      "decomposed accents": CLEAN.normalize("NFD"),
      "empty rows": `\n\n${CLEAN.replaceAll("\n", "\n\n,,\n")}`,
      "a title": `Forecasts\n\n${CLEAN}`,
      "a title padded to the width": `Forecasts,,\nExported,2024-01-01,\n${CLEAN}`,
      "a title with as many commas as the header": `Forecasts, by city, final\n${CLEAN}`,
      "a title over semicolons": `Bericht, März\n${GERMAN}`,
      "Excel's separator line": `sep=;\n${GERMAN}`,
      spaces: CLEAN.replaceAll(",", " , "),
      "a separator after each row": CLEAN.replaceAll("\n", ",\n"),
      "quoted decimal commas":
        'city,actual,forecast\nZürich,"1,5","-2,25"\nSão Paulo,"1 200,5",3\nZürich,"0,125",4',
      "thousands and a typographic minus": CLEAN.replace("1200.5", '"1,200.5"').replace("-", "−"),
      "amounts with a unit, under a title": `Forecasts\n${CLEAN.replace(/\d(?=[,\n])/g, "$& EUR")}`,
      "amounts after a currency": CLEAN.replace(/,(?=[-\d])/g, ",CHF "),
      "full-width digits": CLEAN.replace("1.5", "１．５"),
      "a Markdown fence": `\`\`\`csv\n${CLEAN}\`\`\`\n`,
      "JSON Lines under a comment, with commas": `// export\n${RECORDS.map((record) => JSON.stringify(record)).join(",\n")}`,
      "JSON records": JSON.stringify(RECORDS, null, 2),
      "JSON around a list": JSON.stringify({ source: "x", rows: RECORDS }),
      "JSON columns": JSON.stringify(
        Object.fromEntries(["city", "actual", "forecast"].map(columnOf)),
      ),
      "JSON Lines": RECORDS.map((record) => `${JSON.stringify(record)}\r\n\r\n`).join(""),
    }),
  )("%s", async (_, text) => {
    const table = await read(text);
    expect(namesOf(table)).toEqual(["city", "actual", "forecast"]);
    expect(readLabels(table.columns[0]).labels).toEqual(["Zürich", "São Paulo", "Zürich"]);
    expect(numbersOf(table, 1)).toEqual([1.5, 1200.5, 0.125]);
    expect(numbersOf(table, 2)).toEqual([-2.25, 3, 4]);
    expect(table.broken.size).toBe(0);
  });
});

test("says what it skipped, and numbers rows as a spreadsheet does", async () => {
  const table = await read("Report\n\ny,p\n1,2\n\n3,4,5\n6\n7,8\n9,1\nTotal,15\n");
  expect(table.rowNumbers).toEqual([4, 6, 7, 8, 9, 10]);
  expect([...table.broken]).toEqual([
    [1, "It has 3 cells, but the header has 2"],
    [2, "It has 1 cell, but the header has 2"],
  ]);
  expect(table.emptyRuns).toEqual([[5, 5]]);
  expect(table.notes).toEqual([
    "Skipped 1 row above the header, starting “Report”.",
    "Skipped 1 empty row.",
  ]);
});

test("tells a header of numbers from a file without a header", async () => {
  expect(namesOf(await read("label,0,1\ncat,0.2,0.8\ndog,0.6,0.4"))).toEqual(["label", "0", "1"]);
  const bare = await read("cat,0.2,0.8\ndog,0.6,0.4\ncat,0.5,0.5");
  expect(namesOf(bare)).toEqual(["Column 1", "Column 2", "Column 3"]);
  expect(bare.rowNumbers).toEqual([1, 2, 3]);
  expect(namesOf(await read("a,a,\n1,2,3"))).toEqual(["a", "a (2)", "Column 3"]);
});

test("a first row of bad values stays a row", async () => {
  const table = await read("y,prediction\nerror,timeout\n1,2\n3,4\n5,6");
  expect(namesOf(table)).toEqual(["y", "prediction"]);
});

test("flattens nested JSON, and keeps a bad line as a broken row", async () => {
  const table = await read('{"a":{"b":NaN},"s":["NaN","y"]}\n{oops\n{"s":["z"],"__proto__":2}');
  expect(table.columns).toEqual([
    { name: "a.b", cells: ["NaN", "", ""] },
    { name: "s[0]", cells: ["NaN", "", "z"] },
    { name: "s[1]", cells: ["y", "", ""] },
    { name: "__proto__", cells: ["", "", "2"] },
  ]);
  expect([...table.broken]).toEqual([[1, "It is not valid JSON"]]);
});

test("JSON of any depth is read", async () => {
  const { columns } = await read(`[{"y":1,"raw":${"[".repeat(5000)}${"]".repeat(5000)}}]`);
  expect(columns.map(({ cells }) => cells[0])).toEqual(["1", "(nested too deep)"]);
});

test.each([
  ["7.1%", 0.071],
  ["$1,234.50", 1234.5],
  ["(12)", -12],
  ["12-", -12],
  ["1'234", 1234],
  ["12,34,567", 1234567],
  ["+.5E-2", 0.005],
  ...["", "-", "1,23", "1.2.3", "0x10", "Infinity", "1e999", "2024-01-01", "(1", "5 kg"].map(
    (text) => [text, NaN],
  ),
])("the cell %j is %d", (cell, value) => {
  expect(parseNumber(cell, ".")).toBe(value);
});

test("asks when 1,234 could be either, and otherwise follows the file", async () => {
  const doubtful = await read("y;p\n1,234;5\n2,500;7");
  expect(() => numbersOf(doubtful, 0)).toThrow(
    "In row 2, “y” is “1,234”, which could have decimals or thousands",
  );
  expect(numbersOf(doubtful, 0, ",")).toEqual([1.234, 2.5]);
  expect(numbersOf(await read("y;p\n1.234;5,5\n2.500;7"), 0)).toEqual([1234, 2500]);
  const thousands = await read("y,p\n1.234,5\n950,7");
  expect(() => numbersOf(thousands, 0)).toThrow("could have decimals or thousands");
  expect(numbersOf(await read("y,p\n1.234,5\n2.500,7"), 0)).toEqual([1.234, 2.5]);
});

test.each([
  ["decimal commas", "forecast\n4000,5\n5000\n6000,25", [4000.5, 5000, 6000.25]],
  ["thousands", "forecast\n4,000.5\n5,000\n", [4000.5, 5000]],
  ["a title", "Next week\nExported:,2024-01-01\n\nforecast\n4,5\n6,5", [4.5, 6.5]],
])("a single column with %s keeps its header", async (_, text, numbers) => {
  const table = await readTable(new Blob([text]), undefined, { expected: ["Forecast"] });
  expect(namesOf(table)).toEqual(["forecast"]);
  expect(numbersOf(table, 0)).toEqual(numbers);
});

test("a cell in another unit than its column's holds no number, and a code is no amount", async () => {
  const table = await read(
    "mass,price,code\n5 kg,1.2k,P1\n6kg,950,P2\n700 g,3k,P3\n8,4k,P4\n9 KG,5k,P5",
  );
  expect(numbersOf(table, 0)).toEqual([5, 6, NaN, 8, 9]);
  expect(numbersOf(table, 1)).toEqual([1.2, NaN, 3, 4, 5]);
  expect(numbersOf(table, 2)).toEqual([NaN, NaN, NaN, NaN, NaN]);
});

test("reads a workbook's largest sheet, or the one named, and refuses other archives", async () => {
  const rows = [["Report"], [], ["city", "actual"], ["Zürich", 1.234], [], ["Bern", 2]];
  const file = new Blob([workbookOf({ Notes: [["about"], ["x"]], Data: rows })]);
  const table = await readTable(file);
  expect(table.sheets).toEqual({ names: ["Notes", "Data"], chosen: "Data" });
  expect(table.rowNumbers).toEqual([4, 6]);
  expect(numbersOf(table, 1)).toEqual([1.234, 2]);
  expect(namesOf(await readTable(file, undefined, { sheet: "Notes" }))).toEqual(["about"]);
  await expect(read(zipSync({ "a.txt": new Uint8Array(9) }))).rejects.toThrow("no xlsx workbook");
  const packed = zipSync({ "xl/a.xml": new Uint8Array(LIMITS.bytes + 1) }, { level: 1 });
  await expect(read(packed)).rejects.toThrow("limit of 200 MB");
});

test("merges spellings of a label, and says so", () => {
  const { labels, note } = readLabels({
    name: "pet",
    cells: ["Cat", " cat", "Cat ", "Cat", "dog"],
  });
  expect(labels).toEqual(["Cat", "Cat", "Cat", "Cat", "dog"]);
  expect(note).toContain("“cat” and “Cat” count as one");
});

test.each([
  ["nothing", " \n", /empty/],
  ["only a header", "a,b\n", /no rows/],
  ["Latin-1", Buffer.from(CLEAN, "latin1"), /not UTF-8/],
  ["UTF-16", Buffer.from("a,b\n1,2", "utf16le"), /not UTF-8/],
  ["an open quote", 'a,b\n1,2\n3,"4\n5,6', /Row 3 has a quotation mark/],
  ["cut JSON", '[{"a":1},', /not valid JSON/],
  ["uneven JSON columns", '{"a":[1,2],"b":[1]}', /a has 2 values and b has 1/],

  ["too many rows", `a\n${"1\n".repeat(LIMITS.rows + 1)}`, /limit of 2,000,000 rows/],
  ["too many columns", `${"a,".repeat(LIMITS.columns)}a\n`.repeat(2), /limit of 2,000 columns/],
])("refuses %s by name", async (_, content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test("refuses too many bytes without reading them", async () => {
  await expect(readTable({ size: LIMITS.bytes + 1 })).rejects.toThrow("limit of 200 MB");
});

describe("fuzzing", () => {
  const pieces = [
    ...',;\t|"\n\r {}[]:.-%e',
    "1",
    "23",
    "1,234",
    "0.5",
    "a",
    "é",
    "NaN",
    '"k"',
    "\uFEFF",
    "null",
  ];
  const noise = fc
    .array(fc.constantFrom(...pieces), { maxLength: 60, size: "max" })
    .map((parts) => parts.join(""));

  test("any input gives a rectangular table or a TableError", async () => {
    const inputs = fc.oneof(
      noise,
      fc.json(),
      fc.uint8Array(),
      noise.map((text) => CLEAN + text),
    );
    const property = fc.asyncProperty(inputs, async (content) => {
      try {
        const table = await read(content);
        expect(new Set(namesOf(table)).size).toBe(table.columns.length);
        for (const column of table.columns) {
          expect(column.cells.filter((cell) => typeof cell === "string")).toHaveLength(
            table.rowNumbers.length,
          );
          expect(numbersOf(table, table.columns.indexOf(column))).not.toContain(Infinity);
        }
      } catch (error) {
        if (!(error instanceof TableError)) throw error;
      }
    });
    await fc.assert(property, FUZZ);
  });

  test("any dialect gives back the numbers and text that were written", async () => {
    const row = fc.tuple(noise, fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer());
    const dialect = fc.tuple(
      fc.constantFrom(",", ";", "\t"),
      fc.constantFrom(".", ","),
      fc.constantFrom("\n", "\r\n"),
    );
    const property = fc.asyncProperty(
      fc.array(row, { minLength: 1 }),
      dialect,
      async (rows, [delimiter, mark, newline]) => {
        const cells = rows.map(([text, x, k]) => [
          `x${text.replace(/\r/g, "")}`,
          String(x).replace(".", mark),
          k,
        ]);
        const table = await read(
          Papa.unparse([["note", "y", "count"], ...cells], { delimiter, newline }),
        );
        expect(table.columns[0].cells).toEqual(cells.map(([text]) => text));
        expect(numbersOf(table, 1, mark)).toEqual(rows.map(([, x]) => x + 0));
      },
    );
    await fc.assert(property, FUZZ);
  });

  test("a literal evaluates to the data that it was made from", () => {
    const text = fc.oneof(
      fc.string(),
      fc.constantFrom("__proto__", "</script>", "`x`", "*/", "\u2028"),
    );
    const property = fc.property(fc.array(fc.tuple(text, fc.array(text))), (entries) => {
      const data = Object.fromEntries(entries);
      const source = literal(data);
      expect(source).not.toContain("<");
      expect(Object.entries(new Function(`return ${source}`)())).toEqual(Object.entries(data));
    });
    fc.assert(property, FUZZ);
  });
});

test("no exported cell can become a formula, and numbers stay numbers", () => {
  const cells = [
    "=1+1",
    "+A1",
    "-A1",
    "@SUM(A1)",
    " =1",
    "\t=1",
    "=1\n2",
    "-1+1",
    "a;=1",
    "-1.5",
    "-2,5e-7",
    "a=b",
  ];
  expect(Papa.parse(writeCsv([cells], ","), { delimiter: "," }).data[0]).toEqual([
    ...["'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "' =1", "'\t'=1", "'=1\n2", "'-1+1", "a;'=1"],
    ...["-1.5", "-2,5e-7", "a=b"],
  ]);
});
