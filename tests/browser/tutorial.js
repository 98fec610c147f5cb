// Follows a tutorial's Markdown from an empty folder, as its reader would.
//   ```js file=NAME   is saved      ```text output   is what the commands before it print
//   ```sh             is run        ```text page     is what the served page says
import { exec, spawn } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";

const USUAL_SITE = "http://localhost:4173/";
const STAND_IN_PORT = "8787";
const SERVERS = ["npx vite", "node stand-in.js"];

/** A reader's shell has none of the settings of the npm and Vitest that run us. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV|VITEST|LLM_)/.test(name)),
  ),
  NO_COLOR: "1",
  no_proxy: "127.0.0.1",
};

const run = async (command, cwd) => (await promisify(exec)(command, { cwd, env })).stdout;

async function freePort() {
  const server = createServer();
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  const { port } = server.address();
  await new Promise((done) => server.close(done));
  return String(port);
}

/** The site's tarball is really installed. The registry's packages are this checkout's, to need no network. */
async function install([tarball, ...packages], folder) {
  await run(`npm install --offline --no-audit ${tarball}`, folder);
  for (const wanted of packages) {
    const [, name, range] = /^(.+)@(.+)$/.exec(wanted);
    const [ours, theirs] = [resolve("node_modules", name), join(folder, "node_modules", name)];
    const { version, bin = {} } = JSON.parse(readFileSync(join(ours, "package.json"), "utf8"));
    expect(`${version}.`.slice(0, range.length + 1), name).toBe(`${range}.`);
    mkdirSync(dirname(theirs), { recursive: true });
    if (name === "onnxruntime-web") {
      // Vite serves its WebAssembly only from inside the project.
      cpSync(ours, theirs, {
        recursive: true,
        filter: (path) => !/\.map$|ort\.(all|webg)/.test(path),
      });
      symlinkSync(
        resolve("node_modules/onnxruntime-common"),
        join(folder, "node_modules/onnxruntime-common"),
      );
    } else symlinkSync(ours, theirs);
    mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
    for (const [program, path] of Object.entries(bin))
      symlinkSync(join(ours, path), join(folder, "node_modules/.bin", program));
  }
}

/** Gives the address that the server prints. It is stopped when the test ends. */
function startServer(command, cwd) {
  const server = spawn(command, { cwd, env, shell: true, detached: true });
  onTestFinished(() => {
    if (server.exitCode === null) process.kill(-server.pid);
  });
  return new Promise((done, fail) => {
    let printed = "";
    const read = (text) => {
      printed += text;
      const address = /(http:\S+)\n/.exec(printed)?.[1];
      if (address) done(address);
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    server.on("exit", () => fail(new Error(`${command} stopped:\n${printed}`)));
  });
}

/** Gives the page that the tutorial ends on, if it has one. */
export async function follow(name, site) {
  const top = mkdtempSync(join(tmpdir(), "coverset-tutorial-"));
  onTestFinished(() => rmSync(top, { recursive: true, force: true, maxRetries: 3 }));
  const port = await freePort();
  const local = (text) => text.replaceAll(STAND_IN_PORT, port).replaceAll(USUAL_SITE, site.url);
  const blocks = readFileSync(`docs/${name}.md`, "utf8").matchAll(/^```(.*)\n([\s\S]*?)^```/gm);
  let [folder, printed, address, visit] = [top, ""];

  async function command(line) {
    const words = line.split(" ");
    if (words[0] === "cd") folder = join(folder, words[1]);
    else if (line.startsWith("npm install ")) await install(words.slice(2), folder);
    else if (!SERVERS.includes(line)) printed += await run(line, folder);
    else {
      const script = join(folder, words[1]);
      if (words[0] === "node") writeFileSync(script, local(readFileSync(script, "utf8")));
      address = await startServer(line, folder);
    }
  }

  for (const [, info, written] of blocks) {
    const file = /file=(\S+)/.exec(info)?.[1];
    if (file) writeFileSync(join(folder, file), local(written));
    else if (info === "sh") {
      printed = "";
      for (const line of local(written).trim().split("\n")) await command(line);
    } else if (info === "text output") expect.soft(printed).toBe(written);
    else if (info === "text page") {
      visit = await site.visit(address);
      const said = () => visit.page.getByRole("status").textContent();
      await expect.poll(said, { timeout: 60_000 }).toMatch(/\d/);
      expect.soft(await said()).toBe(written.trim());
      onTestFinished(() => visit.page.context().close());
    } else throw new Error(`The tutorial has a "${info}" block, which no test would run.`);
  }
  return visit && { ...visit, address };
}
