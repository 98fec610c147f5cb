// The build type-checks the package. This checks what uses its declarations, and the Python.
import { join } from "node:path";
import { pythonLinters } from "./lib/install.mjs";
import { ensurePackage } from "./lib/outputs.mjs";
import { npmProgram, run } from "./lib/shell.mjs";

await ensurePackage();
run(npmProgram("tsc"), ["-p", "."]);
// The benchmark's peers are not installed for this, so their types are unknown.
const strictness = ["--disallow-untyped-defs", "--ignore-missing-imports"];
run(join(pythonLinters(), "mypy"), [
  ...strictness,
  "tests/bench/peers",
  "tests/sdks/write_gguf.py",
]);
