import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../../scripts/lib/shell.mjs";

const AS_WINDOWS = 'data:text/javascript,Object.defineProperty(process,"platform",{value:"win32"})';
const scripts = readdirSync(join(root, "scripts")).filter((name) => name.endsWith(".mjs"));

test.each(scripts)("%s sends Windows users to WSL", (script) => {
  const args = ["--import", AS_WINDOWS, join(root, "scripts", script)];
  expect(spawnSync(process.execPath, args, { encoding: "utf8", timeout: 30_000 })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Run them in WSL"),
  });
});
