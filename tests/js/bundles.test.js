import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { BUDGETS, bundleOf } from "../support/bundles.js";
import { specimens } from "../support/specimens.js";

test.each(BUDGETS)("an app that imports %s ships at most %d KB gzipped", async (names, budget) => {
  expect((await bundleOf(names)).kilobytes).toBeLessThanOrEqual(budget);
});

test("a bundle of one class calibrates, predicts and restores", async () => {
  const { text } = await bundleOf("SplitConformal as default");
  const url = `data:text/javascript,${encodeURIComponent(text)}`;
  const program = `
    import Split from ${JSON.stringify(url)};
    const model = Split.calibrate({ predictions: [0, 0, 0], y: [1, 2, 3] }, { alpha: 0.5 });
    console.log(Split.restore(JSON.stringify(model)).predict({ predictions: [10] }).upper[0]);`;
  expect(String(execFileSync("node", ["--input-type=module"], { input: program }))).toBe("12\n");
});

// The module's pieces load as they are needed, so a missing one would be hidden by an earlier call.
test("each call gives the same result as the first in a fresh module", () => {
  const at = (path) => JSON.stringify(new URL(path, import.meta.url));
  const program = `
    import { isDeepStrictEqual } from "node:util";
    import * as warm from ${at("../../dist/index.js")};
    import { runSpecimen, saveSpecimen, specimens } from ${at("../support/specimens.js")};
    let copies = 0;
    const fresh = () => import(${at("../../dist/index.js")} + "?" + copies++);
    const alike = [];
    for (const specimen of specimens) {
      const saved = saveSpecimen(warm, specimen);
      const [first, second] = [await fresh(), saved && (await fresh())];
      const results = [runSpecimen(first, specimen)];
      if (saved) results.push(runSpecimen(second, specimen, { object: second.restore(saved) }));
      const expected = runSpecimen(warm, specimen);
      if (results.every((result) => isDeepStrictEqual(result, expected))) alike.push(specimen.name);
    }
    console.log(JSON.stringify(alike));`;
  const alike = JSON.parse(execFileSync("node", ["--input-type=module"], { input: program }));
  expect(alike).toEqual(specimens.map(({ name }) => name));
});
