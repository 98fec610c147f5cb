// The command as a user gets it: from the tarball, outside the checkout, with only Node on PATH.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { asCsv, sales, workbookOf } from "../browser/files.js";
import { downloaded, pagePlan } from "../support/command.js";
import { sourceOf } from "../support/playground.js";
import { pack, scratch } from "./support/project.js";

test("from the tarball, a file goes to the page's sets, and the playground is served", async () => {
  const project = scratch("node");
  const inside = (path) => join(project.folder, path);
  const tarball = await pack(project);
  expect(statSync(tarball).size).toBeLessThan(3_000_000);
  await project.run("npm", "install", "--offline", tarball);
  expect(readdirSync(inside("node_modules")).filter((name) => name[0] !== ".")).toEqual([
    "coverset",
  ]);
  const licences = readFileSync(inside("node_modules/coverset/dist/command/licences.txt"), "utf8");
  for (const name of ["papaparse", "read-excel-file", "fflate"]) expect(licences).toContain(name);

  mkdirSync(inside("bin"));
  symlinkSync(process.execPath, inside("bin/node"));
  const program = inside("node_modules/.bin/coverset");
  const options = { cwd: project.folder, env: { PATH: inside("bin") }, encoding: "utf8" };
  const run = (...args) => spawnSync(program, args, options);
  const book = workbookOf({ Sales: [["forecast", "actual"], ...sales(200).map(Object.values)] });
  const later = asCsv(sales(100, 2));
  writeFileSync(inside("sales.xlsx"), book);
  writeFileSync(inside("new.csv"), later);
  expect(run("calibrate", "sales.xlsx")).toMatchObject({ status: 0, stderr: "" });
  expect(run("predict", "calibration.json", "new.csv", "--out", "sets.csv").status).toBe(0);
  const request = { plan: await pagePlan(book), method: "Split", newRows: sourceOf(later) };
  expect(readFileSync(inside("sets.csv"), "utf8")).toBe(await downloaded(request, "sets"));
  expect(run("check", "calibration.json", "new.csv").status).toBe(0);

  const server = spawn(program, ["playground", "--port", "0", "--json"], options);
  onTestFinished(() => void server.kill());
  const { url, manual } = JSON.parse(await once(server.stdout, "data"));
  const { hostname, port } = new URL(url);
  expect(hostname).toBe("127.0.0.1");
  const [, script] = /src="([^"]+\.js)"/.exec(await (await fetch(url)).text());
  for (const address of [new URL(script, url), manual, `${manual}command.html`])
    expect((await fetch(address)).status, address).toBe(200);
  expect(run("playground", "--port", port)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Port ${port} is in use`),
  });
});
