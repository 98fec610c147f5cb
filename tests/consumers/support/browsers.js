import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { systemBrowser } from "../../../scripts/lib/install.mjs";
import { scratch } from "./project.js";
import { HOST } from "./servers.js";

const PATIENCE = { timeout: 120_000, interval: 250 };

/** The JSON that a page writes into its <output>. Fails if the page throws or logs an error. */
export async function inChromium(url) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM_PATH,
    args: ["--disable-quic", `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${HOST}`],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => {
    const isIcon = message.location().url.endsWith("/favicon.ico");
    if (message.type() === "error" && !isIcon) problems.push(message.text());
  });
  await page.goto(url, { timeout: PATIENCE.timeout });
  const shown = () => page.locator("output").textContent();
  await expect.poll(async () => problems[0] ?? (await shown()), PATIENCE).toBeTruthy();
  expect(problems).toEqual([]);
  return JSON.parse(await shown());
}

/** Firefox's program, and the preferences that keep it from the internet. */
export function findFirefox(port) {
  const firefox = systemBrowser("firefox-esr", ["firefox-esr", "firefox"]);
  if (!firefox) throw new Error("Firefox is missing. Install it and put it on PATH.");
  const preferences = {
    "datareporting.policy.dataSubmissionEnabled": false,
    "datareporting.healthreport.uploadEnabled": false,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    // Whatever else Firefox asks of the internet ends at the test's own server.
    "network.proxy.type": 1,
    "network.proxy.http": HOST,
    "network.proxy.http_port": port,
    "network.proxy.ssl": HOST,
    "network.proxy.ssl_port": port,
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.trr.mode": 5,
    "network.dns.disabled": true,
  };
  return { firefox, preferences };
}

/** What a page reports to its server, since Playwright cannot drive a stock Firefox. */
export async function inFirefox({ url, port, reports }) {
  const { firefox, preferences } = findFirefox(port);
  const profile = scratch();
  const lines = Object.entries(preferences).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  writeFileSync(join(profile.folder, "user.js"), lines.join(""));
  profile.start(firefox, "--headless", "--no-remote", "--profile", profile.folder, `${url}?report`);
  await expect.poll(() => reports, PATIENCE).toHaveLength(1);
  return reports[0];
}
