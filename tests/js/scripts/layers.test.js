import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkLayers } from "../../../scripts/lib/layers.mjs";
import { root } from "../../../scripts/lib/shell.mjs";

function treeOf(files) {
  const folder = mkdtempSync(join(tmpdir(), "coverset-layers-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

const CLEAN = {
  "cpp/base/error.h": "#include <vector>\n// #include <coverset/sets/band.h>",
  "cpp/base/error.cpp": '#include "coverset/base/error.h"',
  "cpp/sets/band.h": '#include "coverset/base/error.h"',
  "cpp/forecasts/horizon.h": "#include <coverset/sets/band.h>",
  "bindings/embind/base/expose.h": "#include <emscripten/bind.h>\n// COVERSET_USES(sets_sides);",
  "bindings/embind/sets/sides.cpp": '#include "base/expose.h"\n#include "coverset/sets/band.h"',
  "bindings/embind/risk/control.cpp": "COVERSET_USES(sets_sides);",
  "bindings/js/base/module.ts": 'import load from "../generated/runtime.js";',
  "bindings/js/sets/band.ts": `import "../base/module.js"; import "../generated/sets/sides.js";
    // import "../fit/model.js";
    const text = 'import "../fit/model.js"';`,
  "bindings/js/fit/model.ts": 'import "../sets/band.js";',
  "bindings/js/generated/pieces/0.js": 'import "../../fit/model.js";',
  "bindings/js/index.ts": 'export * from "./fit/model.js";',
  "workbench/base/format.ts": 'import "coverset"; import "d3-array";',
  "workbench/study/guess.ts": 'import "../base/format";',
  "command/terminal/text.ts": 'import "../../workbench/study/guess";',
  "web/src/scenes/index.ts": 'import "../../../workbench/base/format"; import "./rows.csv?raw";',
  "web/src/app.tsx": 'import "./scenes"; export const App = () => <p />;',
};
const problemsWith = (files) => checkLayers(treeOf({ ...CLEAN, ...files }));

test("a clean tree has no problems", () => {
  expect(problemsWith({})).toEqual([]);
});

describe("cycles", () => {
  test("through a .cpp and its header", () => {
    const files = {
      "cpp/base/order.h": '#include "error.h"',
      "cpp/base/error.cpp": '#include "coverset/base/order.h"',
    };
    expect(problemsWith(files)).toEqual([
      "Cycle: cpp/base/error -> cpp/base/order -> cpp/base/error",
    ]);
  });

  test("between units", () => {
    const files = {
      "bindings/embind/sets/sides.cpp": "COVERSET_USES(sets_score_conformal);",
      "bindings/embind/sets/score_conformal.cpp": "COVERSET_USES(sets_sides);",
    };
    expect(problemsWith(files)).toEqual([expect.stringMatching(/^Cycle: .*score_conformal/)]);
  });

  test("through a type and a folder's index", () => {
    const files = {
      "web/src/scenes/index.ts": 'import("./split/scene");',
      "web/src/scenes/split/scene.tsx": 'import "./data";',
      "web/src/scenes/split/data.ts": 'import type { Scene } from "..";',
    };
    expect(problemsWith(files)).toEqual([
      "Cycle: web/src/scenes/index.ts -> web/src/scenes/split/scene.tsx -> web/src/scenes/split/data.ts -> web/src/scenes/index.ts",
    ]);
  });
});

const UPWARD = /is in a later layer than/;
const SIDEWAYS = /are in the same layer/;
const OUTSIDE = /may use only/;

test.each([
  ["cpp/base/x.cpp", '#include "coverset/sets/band.h"', UPWARD],
  ["cpp/base/simd/x.h", '#include "../../sets/band.h"', UPWARD],
  ["cpp/fit/x.h", "#include <coverset/forecasts/horizon.h>", SIDEWAYS],
  ["cpp/fit/x.h", '#include "base/expose.h"', OUTSIDE],
  ["cpp/fit/x.h", "#include <emscripten/val.h>", OUTSIDE],
  ["bindings/embind/base/x.cpp", '#include "coverset/sets/band.h"', UPWARD],
  ["bindings/embind/sets/x.cpp", "COVERSET_USES(risk_control);", UPWARD],
  ["bindings/embind/learners/x.cpp", "COVERSET_USES(risk_control);", SIDEWAYS],
  ["bindings/js/sets/x.ts", 'import type { Model } from "../fit/model.js";', UPWARD],
  ["bindings/js/sets/x.ts", 'export type Model = import("../fit/model.js").Model;', UPWARD],
  ["bindings/js/sets/x.ts", 'export { Model } from "../fit/model.js";', UPWARD],
  ["bindings/js/sets/x.ts", 'export type * from "../fit/model.js";', UPWARD],
  ["bindings/js/base/x.ts", 'import core from "../generated/sets/sides.js";', UPWARD],
  ["bindings/js/fit/x.ts", 'import "../index.js";', UPWARD],
  ["bindings/js/causal/x.ts", 'import "../fit/model.js";', SIDEWAYS],
  ["bindings/js/llm/x.ts", 'import "../generated/streams/tracker.js";', SIDEWAYS],
  ["bindings/js/fit/x.ts", 'import "coverset";', OUTSIDE],
  ["bindings/js/fit/x.ts", 'import "../../../workbench/base/format.js";', OUTSIDE],
  ["web/src/ui/x.tsx", 'const load = () => import("../scenes");', UPWARD],
  ["web/src/state/x.ts", 'import "../charts/marks";', SIDEWAYS],
  ["workbench/table/x.ts", 'import "../study/guess";', UPWARD],
  ["workbench/study/x.ts", 'import "../../web/src/scenes";', OUTSIDE],
  ["workbench/study/x.ts", 'import "../../command/terminal/text";', OUTSIDE],
  ["command/terminal/x.ts", 'import "../../bindings/js/index";', OUTSIDE],
  ["command/terminal/x.ts", 'import "../../web/src/scenes";', OUTSIDE],
  ["web/src/ui/x.tsx", 'import "../../../bindings/js/index";', OUTSIDE],
  ["web/src/ui/x.tsx", 'import "../../../dist/index.js";', OUTSIDE],
  ["web/src/ui/x.tsx", 'import "coverset/dist/modules/sets/band.js";', OUTSIDE],
])("%s may not say %s", (file, text, fault) => {
  const problems = problemsWith({ [file]: text });
  expect(problems).toEqual([expect.stringMatching(fault)]);
  expect(problems[0]).toContain(file);
});

test.each(["cpp", "bindings/embind", "bindings/js", "workbench", "command", "web/src"])(
  "an unknown area in %s",
  (tree) => {
    const ending = /cpp|embind/.test(tree) ? "h" : "ts";
    const files = { [`${tree}/misc/a.${ending}`]: "", [`${tree}/misc/b.${ending}`]: "" };
    expect(problemsWith(files)).toEqual([`Unknown area: ${tree}/misc/`]);
  },
);

test("the command's exit status is the verdict", () => {
  const check = (files) =>
    spawnSync(process.execPath, [join(root, "scripts/layers.mjs"), treeOf(files)], {
      encoding: "utf8",
    });
  expect(check(CLEAN)).toMatchObject({ status: 0, stderr: "" });
  expect(check({ "cpp/misc/a.h": "" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Unknown area: cpp/misc/"),
  });
});
