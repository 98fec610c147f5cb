import { once } from "node:events";
import { statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { beforeAll, expect, test, vi } from "vitest";
import { asCsv, sales } from "../../browser/files.js";
import { downloaded, folderWith, pagePlan } from "../../support/command.js";

/** The page's own download. Every error is 10, so each interval reaches that far. */
let saved;
beforeAll(async () => {
  const rows = sales(80).map(({ forecast }) => ({ forecast, actual: forecast + 10 }));
  saved = await downloaded({ plan: await pagePlan(asCsv(rows)), method: "Split" }, "calibration");
});

const BLOCK = `${"a note ".repeat(40)},100\n`.repeat(1000);

/** Pipes in so many blocks of rows. The command may stop reading first. */
function feed(child, blocks) {
  function* rows() {
    yield "note,forecast\n";
    for (let k = 0; k < blocks; k++) yield BLOCK;
  }
  Readable.from(rows())
    .pipe(child.stdin)
    .on("error", () => {});
}

test("a pipe gets a line for each line, and JSON a record", () => {
  const folder = folderWith({ saved });
  const input = "id,forecast\na,100\n\nc,soon\n";
  expect(folder.run("predict saved", { input })).toMatchObject({
    status: 0,
    stdout: `id,forecast,set_lower,set_upper,set_status
a,100,90,110,ok
,,,,not used: The row is empty
c,soon,,,not used: “forecast” is not a number: “soon”
`,
    stderr: expect.stringContaining("2 rows could not be predicted"),
  });
  const records = folder.ok("predict saved - --json", { input }).trim().split("\n");
  expect(records.map((line) => JSON.parse(line))).toMatchObject([
    { row: 2, input: { id: "a" }, lower: 90, upper: 110, status: "ok" },
    { row: 3, status: "not used", problem: "The row is empty" },
    { row: 4, status: "not used" },
  ]);
});

test("users' text stays text, in a spreadsheet and on a terminal", () => {
  const rows = "note\u001b[2J,forecast\n=1+1,100\n\u009b31m\u202e,\u0007\n";
  const folder = folderWith({ saved, rows });
  const outputs = [
    "predict saved rows",
    "predict saved rows --json",
    "calibrate rows --truth x",
  ].map((args) => folder.run(args));
  for (const { stdout, stderr } of outputs)
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect(outputs[0].stdout).toContain(`"'=1+1",100`);
  expect(JSON.parse(outputs[1].stdout.split("\n")[1]).input["note\u001b[2J"]).toBe(
    "\u009b31m\u202e",
  );
});

test("a file of twice the heap streams through", async () => {
  const child = folderWith({ saved }).start("predict saved", ["--max-old-space-size=32"]);
  const closed = once(child, "close");
  feed(child, 240);
  let lines = 0;
  for await (const part of child.stdout) lines += part.toString("latin1").split("\n").length - 1;
  expect(240 * BLOCK.length).toBeGreaterThan(64 * 2 ** 20);
  expect([lines, await closed]).toEqual([240_001, [0, null]]);
});

test("a closed pipe ends it quietly, though its input is endless", async () => {
  const child = folderWith({ saved }).start("predict saved");
  const [closed, said] = [once(child, "close"), text(child.stderr)];
  feed(child, Infinity);
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect([await closed, await said]).toEqual([[0, null], ""]);
});

test("an interrupt leaves the old file, and nothing else", async () => {
  const folder = folderWith({ saved, "sets.csv": "old" });
  const child = folder.start("predict saved --out sets.csv");
  const closed = once(child, "close");
  feed(child, Infinity);
  await vi.waitUntil(() => folder.list().length > 2, { timeout: 60_000 });
  child.kill("SIGINT");
  expect(await closed).toEqual([null, "SIGINT"]);
  expect([folder.list(), folder.read("sets.csv")]).toEqual([["saved", "sets.csv"], "old"]);
});

test("so does a fault far down the file", () => {
  const folder = folderWith({ saved, "sets.csv": "old" });
  const input = `note,forecast\n${BLOCK.repeat(10)}"never closed,100\n`;
  expect(folder.run("predict saved --out sets.csv", { input })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Row 10002 has a quotation mark"),
  });
  expect([folder.list(), folder.read("sets.csv")]).toEqual([["saved", "sets.csv"], "old"]);
});

test("it writes through a link, but not over an input", () => {
  const folder = folderWith({ saved, rows: "forecast\n100\n", kept: "" });
  for (const name of ["rows", "kept"]) symlinkSync(name, join(folder.path, `to-${name}`));
  expect(folder.run("predict saved rows --out to-rows").status).toBe(2);
  folder.ok("predict saved rows --out to-kept");
  expect(folder.read("kept")).toContain("100,90,110,ok");
  expect(statSync(join(folder.path, "to-kept")).ino).toBe(statSync(join(folder.path, "kept")).ino);
});

test("a calibration that was edited is refused, as are flags for columns that it names", () => {
  const folder = folderWith({ saved, edited: saved.replace('"forecast"', '"actual2"') });
  const input = "forecast\n1\n";
  expect(folder.run("predict edited", { input }).stderr).toContain("the checksum differs");
  expect(folder.run("predict saved --prediction a", { input }).stderr).toContain("leave out");
});
