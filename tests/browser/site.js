// Builds the site, serves it from a sub-path under a strict policy, and opens it in Chromium.
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { ensureSite } from "../../scripts/lib/outputs.mjs";
import { launchChromium } from "../support/chromium.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
export const built = join(root, "web", "dist");

const BASE = "/some/sub-path/";
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

async function serve(policy) {
  const files = new Set(filesIn(built));
  const server = createServer((request, response) => {
    const path = join(built, request.url.replace(/\/$/, "/index.html").slice(BASE.length));
    if (!request.url.startsWith(BASE) || !files.has(path)) return response.writeHead(404).end();
    const type = TYPES[extname(path)] ?? "text/plain";
    response.writeHead(200, { "content-type": type, "content-security-policy": policy });
    response.end(readFileSync(path));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return server;
}

/** The policy lets the page connect to nothing, unless an address is given here. */
export async function serveSite(alsoConnectTo) {
  await ensureSite();
  const server = await serve(
    alsoConnectTo ? `${POLICY}; connect-src 'self' ${alsoConnectTo}` : POLICY,
  );
  const { port } = server.address();
  return { server, port, url: `http://127.0.0.1:${port}${BASE}` };
}

export async function startSite(alsoConnectTo) {
  const { server, url } = await serveSite(alsoConnectTo);
  const browser = await launchChromium();
  /** A fresh page. `problems` collects console errors, and `requests` every address asked for. */
  async function visit(address, options = {}) {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 900 },
      ...options,
    });
    const page = await context.newPage();
    const [problems, requests] = [[], []];
    page.on("console", (message) => {
      if (["error", "warning"].includes(message.type()))
        problems.push(`${message.text()} (${message.location().url})`);
    });
    page.on("pageerror", (error) => problems.push(String(error)));
    context.on("request", (request) => requests.push(request.url()));
    await page.goto(address);
    await page.locator("h1, .problem").first().waitFor();
    return { page, problems, requests };
  }
  return {
    url,
    visit,
    open: (path, options) => visit(url + path, options),
    async stop() {
      await browser.close();
      server.close();
    },
  };
}

/** Waits until no job is running and the page has been drawn. */
export async function settled(page) {
  const painted = () =>
    new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))));
  do {
    await page.locator(".job.running").first().waitFor({ state: "detached", timeout: 120_000 });
    await page.waitForFunction(painted);
  } while ((await page.locator(".job.running").count()) > 0);
}
