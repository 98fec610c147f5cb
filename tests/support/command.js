// Runs the built command in a folder that lasts for one test.
import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { compareMethods } from "../../workbench/study/compare";
import { exportFile } from "../../workbench/study/export";
import { planFor, sourceOf } from "./playground.js";

export const COMMAND = join(root, "dist/command/coverset.js");

const wordsOf = (args) => (Array.isArray(args) ? args : args.split(" ").filter(Boolean));

export function folderWith(files = {}) {
  const path = mkdtempSync(join(tmpdir(), "coverset-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  const folder = {
    path,
    write: (name, content) => writeFileSync(join(path, name), content),
    read: (name) => readFileSync(join(path, name), "utf8"),
    list: () => readdirSync(path).sort(),
    run(args, { input = "", node = [] } = {}) {
      const options = { cwd: path, input, encoding: "utf8", maxBuffer: 2 ** 28 };
      return spawnSync(process.execPath, [...node, COMMAND, ...wordsOf(args)], options);
    },
    /** What it prints, which must go well. */
    ok(args, options) {
      const { status, stdout, stderr } = folder.run(args, options);
      expect(status, stderr).toBe(0);
      return stdout;
    },
    json: (args) => JSON.parse(folder.ok([...wordsOf(args), "--json"])),
    start(args, node = []) {
      const child = spawn(process.execPath, [...node, COMMAND, ...wordsOf(args)], { cwd: path });
      onTestFinished(() => void child.kill());
      return child;
    },
  };
  for (const [name, content] of Object.entries(files)) folder.write(name, content);
  return folder;
}

/** A download of the page, with its byte order mark. */
export const downloaded = async (request, what) =>
  Buffer.from(await (await exportFile({ ...request, what })).blob.arrayBuffer()).toString();

/** The page's plan with its usual settings. */
export const pagePlan = async (content, task) => ({
  ...(await planFor(content, task)),
  heldOut: 0.25,
});

/** The command's figures and files are the page's, byte for byte. */
export async function expectAsOnPage(content, newRows = content, mark) {
  const plan = { ...(await pagePlan(content)), mark };
  const told = mark ? ` --decimal-mark ${mark}` : "";
  const { methods, advised, unusable } = await compareMethods(plan);
  const folder = folderWith({ rows: content, new: newRows });
  const found = folder.json(`calibrate rows --unused unused.csv${told}`);
  const asJson = (value) => JSON.parse(JSON.stringify(value));
  expect(found).toMatchObject({
    method: advised,
    unusable,
    methods: asJson(
      methods.map(({ name, answerRate, summary }) => ({ name, answerRate, ...summary })),
    ),
  });
  const request = {
    plan,
    method: advised,
    newRows: sourceOf(newRows),
    newMark: mark,
    localMark: mark,
  };
  const withoutRecipe = (text) => ({ ...JSON.parse(text), recipe: undefined });
  const saved = await downloaded(request, "calibration");
  expect(withoutRecipe(folder.read("calibration.json"))).toEqual(withoutRecipe(saved));
  expect(folder.read("unused.csv")).toBe(await downloaded(request, "unusable"));
  const sets = await downloaded(request, "sets").catch((error) => error);
  const { status, stderr } = folder.run(`predict calibration.json new --out sets.csv${told}`);
  if (sets instanceof Error)
    expect([status > 0, stderr]).toEqual([true, expect.stringContaining(sets.message)]);
  else expect(status === 0 ? folder.read("sets.csv") : stderr).toBe(sets);
  return { folder, found, stderr };
}
