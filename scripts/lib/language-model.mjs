// Small generative models and their server, for the tests and examples that read real replies.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cached, condaPrefix, pythonPrograms } from "./install.mjs";
import { run } from "./shell.mjs";

/** The folder of the cache that holds each model. */
const FOLDERS = {
  "SmolLM2-135M-Instruct": "small-language-model",
  "SmolLM2-360M-Instruct": "language-model",
};
const CONVERTER = ["gguf==0.19.0", "huggingface_hub==2.9.0", "safetensors==0.8.0", "ml_dtypes"];

/** The path of `llama-server`. */
export function llamaServer() {
  return join(condaPrefix("llama.cpp", ["llama.cpp=9222=cpu*"]), "bin", "llama-server");
}

/**
 * The path of a model, in the format that the server loads.
 * @param {keyof typeof FOLDERS} name
 */
export function languageModel(name = "SmolLM2-360M-Instruct") {
  const model = `HuggingFaceTB/${name}`;
  const folder = cached(FOLDERS[name], `${model} in 8 bits`, (folder) => {
    mkdirSync(folder, { recursive: true });
    const python = join(pythonPrograms("python-gguf", CONVERTER), "python");
    run(python, ["tests/sdks/write_gguf.py", model, join(folder, "model.gguf")]);
  });
  return join(folder, "model.gguf");
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return port;
}

/**
 * Serves a model on this computer until `stop` is called or the process ends.
 * @param {keyof typeof FOLDERS} name
 * @param {{ slots?: number }} [options] How many completions it can write at once.
 */
export async function serveModel(name, { slots = 1 } = {}) {
  const [program, model] = [llamaServer(), languageModel(name)];
  const port = await freePort();
  const flags = ["--host", "127.0.0.1", "--port", port, "--ctx-size", 1024, "--parallel", slots];
  // Threads that wait for each other crawl on a machine that has other work.
  flags.push("--threads", 1, "--model", model);
  const server = spawn(program, flags.map(String), { stdio: "ignore" });
  const stop = () => server.kill();
  process.once("exit", stop);
  server.unref();
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if ((server.exitCode ?? server.signalCode) !== null) throw new Error("llama-server ended.");
    await sleep(200);
  }
  return { url, stop };
}
