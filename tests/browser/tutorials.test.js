import { afterAll, beforeAll, expect, test } from "vitest";
import { startSite } from "./site.js";
import { follow } from "./tutorial.js";

let site;
beforeAll(async () => {
  site = await startSite();
});
afterAll(() => site?.stop());

const numbersOn = async (page) =>
  (await page.getByRole("status").textContent()).match(/\d+/g).map(Number);

function expectCleanAndLocal({ problems, requests, address }) {
  expect(problems).toEqual([]);
  expect(requests.filter((url) => !url.startsWith(address))).toEqual([]);
}

test("error bars on an ONNX model", async () => {
  const visit = await follow("tutorial-onnx", site);
  const { page, requests } = visit;
  expect(requests.some((url) => url.endsWith(".wasm"))).toBe(true);
  const [, , lower, upper] = await numbersOn(page);
  await page.getByLabel("Distance").fill("20");
  await page.getByLabel("By bike").check();
  await page.getByText("20 km by bike").waitFor();
  const [, , farLower, farUpper] = await numbersOn(page);
  expect(farUpper - farLower).toBeGreaterThan(upper - lower);
  expect(Math.ceil(await page.locator("#bar").getAttribute("x2"))).toBe(farUpper);
  expectCleanAndLocal(visit);
});

test("gating a language model", async () => {
  expect.assertions(2);
  await follow("tutorial-llm", site);
});

test("a forecast cone in a dashboard", async () => {
  const visit = await follow("tutorial-forecast", site);
  const { page } = visit;
  expect(await page.locator('#chart [aria-label="area"] path').getAttribute("d")).toMatch(
    /^M([\d.]+,[\d.]+[LZ]){28}$/,
  );
  const [lower, upper, stock] = await numbersOn(page);
  await page.getByLabel("How sure").selectOption("95%");
  const [surerLower, surerUpper, surerStock] = await numbersOn(page);
  expect(surerUpper - surerLower).toBeGreaterThan(upper - lower);
  expect(surerStock).toBeGreaterThan(stock);
  expectCleanAndLocal(visit);
});
