// A static site, for this machine only.
import { createReadStream, readdirSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { extname, join } from "node:path";
import { pipeline } from "node:stream";

const TEXT = "; charset=utf-8";
const TYPES: Record<string, string> = {
  ".html": `text/html${TEXT}`,
  ".js": `text/javascript${TEXT}`,
  ".mjs": `text/javascript${TEXT}`,
  ".css": `text/css${TEXT}`,
  ".txt": `text/plain${TEXT}`,
  ".csv": `text/csv${TEXT}`,
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".wasm": "application/wasm",
};

/** Each file by its address. No link is followed, and no other path is ever opened. */
function filesIn(folder: string, address = "/"): [address: string, path: string][] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesIn(path, `${address}${entry.name}/`);
    return entry.isFile() ? [[address + entry.name, path]] : [];
  });
}

function addressOf(url = ""): string {
  try {
    return decodeURIComponent(url.replace(/\?.*/s, ""));
  } catch {
    return "";
  }
}

export function siteServer(folder: string): Server {
  const files = new Map(filesIn(folder));
  return createServer(({ method, url }, response) => {
    if (method !== "GET" && method !== "HEAD")
      return response.writeHead(405, { allow: "GET, HEAD" }).end();
    const address = addressOf(url);
    const path = files.get(address.replace(/\/$/, "/index.html"));
    // A page's links are relative, so its folder needs the slash.
    if (!path && address && files.has(`${address}/index.html`))
      return response.writeHead(302, { location: encodeURI(`${address}/`) }).end();
    if (!path) return response.writeHead(404, { "content-type": TYPES[".txt"] }).end("Not found\n");
    response.writeHead(200, {
      "content-type": TYPES[extname(path)] ?? "application/octet-stream",
      "x-content-type-options": "nosniff",
      "cache-control": "no-cache",
    });
    // A visitor who leaves in the middle is no failure of the server.
    return method === "HEAD"
      ? response.end()
      : pipeline(createReadStream(path), response, () => {});
  });
}
