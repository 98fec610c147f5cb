// Runs the `sh` blocks of the command's page in turn. A `text` block after one is what it prints.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { asCsv, asLines } from "../../browser/files.js";
import { COMMAND, folderWith } from "../../support/command.js";
import { batchLine, promptfooFile, promptfooResult, questions } from "../../support/logs.js";

const page = readFileSync("docs/command.md", "utf8");

test("the shell examples run and print what the page shows", () => {
  const asked = questions(200);
  const linked = Array.from(page.matchAll(/\]\(data\/(.+?)\)/g), ([, name]) => name);
  const folder = folderWith({
    ...Object.fromEntries(linked.map((name) => [name, readFileSync(`docs/data/${name}`)])),
    "results.json": promptfooFile(
      [0, 1].flatMap((provider) => asked.map((one, k) => promptfooResult(one, k, provider))),
    ),
    "batch-output.jsonl": asLines(asked.map((one) => batchLine(one))),
    "answers.csv": asCsv(asked.map(({ id, truth }) => ({ custom_id: id, answer: truth }))),
  });
  const examples = [...page.matchAll(/^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms)];
  expect(examples.length).toBeGreaterThan(5);
  for (const [, script, shown] of examples) {
    const npx = 'npx() { shift; "$NODE" "$COMMAND" "$@"; }';
    const env = { ...process.env, NODE: process.execPath, COMMAND };
    const options = { cwd: folder.path, env, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync("sh", ["-ec", `${npx}\n${script}`], options);
    expect(status, script + stderr).toBe(0);
    // The page breaks long lines, as a terminal does.
    if (shown) expect(stdout.split(/\s+/)).toEqual(shown.split(/\s+/));
  }
});

test("the help has every flag that the page names, and the version is the package's", () => {
  const folder = folderWith();
  const verbs = ["calibrate", "predict", "check", "playground"];
  const help = verbs.map((verb) => folder.ok([verb, "--help"])).join("");
  const named = page.replace(/`promptfoo .*?`/g, "").match(/(?<![-\w])--[a-z][a-z-]+/g);
  expect(named.filter((flag) => !help.includes(`${flag} `))).toEqual([]);
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(folder.ok("--version")).toBe(`${version}\n`);
});
