import { expect, test } from "vitest";
import { asExamples, divide, settings } from "../../web/src/demos/answers/data";
import { asPercent, card, choose, press, runShownCode, setupOf, stat, useSite } from "./support.js";

const HUB = "https://huggingface.co/";
const UNAVAILABLE = { status: 503, headers: { "access-control-allow-origin": "*" } };
const open = useSite({ alsoConnectTo: HUB });
const { known, heldOut } = divide(setupOf(settings));

test("both rules decide each held-out question as the package does", async () => {
  const page = await open("#/answers?rule=error");
  await press(page, `Show all ${heldOut.length}`);
  for (const rule of ["Limit the errors", "One label"]) {
    await choose(page, rule);
    const gate = await runShownCode(page, { examples: asExamples(known), questions: [] }, "gate");
    const verdicts = heldOut.map(({ candidates, truth }) => {
      const { action, answer } = gate.decide(candidates);
      return action === "defer" ? "Defer" : answer === truth ? "Answer" : "× Wrong answer";
    });
    expect(await page.locator(".questions .verdict").allTextContents()).toEqual(verdicts);
    const given = verdicts.filter((verdict) => verdict !== "Defer");
    expect(await stat(page, "Answered")).toBe(asPercent(given.length / heldOut.length));
    expect(await stat(page, "Wrong answers")).toBe(
      asPercent(given.filter((verdict) => verdict !== "Answer").length / given.length),
    );
    expect(await card(page, "More answers, more errors").textContent()).toContain(gate.promise);
  }
});

test("nothing of the model loads before the button, and a failed download is explained", async () => {
  const page = await open("#/answers?rule=error");
  expect(page.visit.requests.filter((url) => /live-model|\.wasm|huggingface/.test(url))).toEqual(
    [],
  );
  await page.context().route(`${HUB}**`, (route) => route.fulfill(UNAVAILABLE));
  await press(page, "Load the model");
  expect(await page.getByRole("alert").textContent()).toContain(
    "The model at huggingface.co could not be downloaded (status 503)",
  );
  page.visit.problems.splice(0).forEach((problem) => {
    expect(problem).toContain("503");
  });
});

test("deferred questions are said to have a shortlist only if they have one", async () => {
  const page = await open("#/answers?rule=set&alpha=0.5&show=deferred");
  await page.getByRole("button", { name: /^Show all/ }).click();
  const empty = await page.locator(".questions .chip.empty").count();
  expect(empty).toBeGreaterThan(0);
  expect(await page.locator(".stats").textContent()).toContain(
    `to a person; ${empty} with an empty set`,
  );
  expect(await page.locator(".stats").textContent()).not.toContain("shortlist");
});

/** Fails each part of the runtime once. The last try finds the network whole. */
async function loadAfterFailures(page) {
  for (const part of ["**/ort-*.wasm", "**/ort-*.mjs"]) {
    await page.context().route(part, (route) => route.abort(), { times: 1 });
    await press(page, "Load the model");
    expect(await page.getByRole("alert").textContent()).toContain(
      "The model's runtime could not be downloaded. Check your connection.",
    );
  }
  await press(page, "Try again");
  for (const problem of page.visit.problems.splice(0)) expect(problem).toMatch(/ERR_FAILED|503/);
}

test("after a failed download of the runtime, another try gets past it", async () => {
  const page = await open("#/answers?rule=error");
  await page.context().route(`${HUB}**`, (route) => route.fulfill(UNAVAILABLE));
  await loadAfterFailures(page);
  expect(await page.getByRole("alert").textContent()).toContain("The model at huggingface.co");
});

// It downloads the model, so it runs only on request.
test.runIf(process.env.COVERSET_MODEL)("the live model agrees with its recording", async () => {
  const page = await open("#/answers?rule=error");
  await page.context().route(`${HUB}**`, async (route) => {
    const response = await fetch(route.request().url());
    const body = Buffer.from(await response.arrayBuffer());
    await route.fulfill({
      status: response.status,
      body,
      headers: { "access-control-allow-origin": "*" },
    });
  });
  await loadAfterFailures(page);
  for (const { question, candidates } of heldOut.slice(0, 12)) {
    await page.getByLabel("Your question").fill(question);
    await press(page, "Ask");
    // Quantized arithmetic differs a little between the native runtime and the WebAssembly one.
    const [{ answer, probability }] = candidates;
    expect(Math.abs(Number.parseFloat(await stat(page, answer)) / 100 - probability)).toBeLessThan(
      0.05,
    );
  }
  expect(page.visit.requests.filter((url) => url.startsWith(HUB))).toHaveLength(3);
});

test("a copy of the site without the runtime says so", async () => {
  const page = await open("#/answers?rule=error");
  await page.context().route("**/ort-*.wasm", (route) => route.fulfill({ status: 404 }));
  await press(page, "Load the model");
  expect(await page.getByRole("alert").textContent()).toContain("without the live model's runtime");
  for (const problem of page.visit.problems.splice(0)) expect(problem).toContain("404");
});
