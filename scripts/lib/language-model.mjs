// A small generative model and its server, for the tests that read real replies.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { cached, condaPrefix, pythonPrograms } from "./install.mjs";
import { run } from "./shell.mjs";

const MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct";
const CONVERTER = ["gguf==0.19.0", "huggingface_hub==2.9.0", "safetensors==0.8.0", "ml_dtypes"];

/** The path of `llama-server`. */
export function llamaServer() {
  return join(condaPrefix("llama.cpp", ["llama.cpp=9222=cpu*"]), "bin", "llama-server");
}

/** The path of the model, in the format that the server loads. */
export function languageModel() {
  const folder = cached("language-model", `${MODEL} in 8 bits`, (folder) => {
    mkdirSync(folder, { recursive: true });
    const python = join(pythonPrograms("python-gguf", CONVERTER), "python");
    run(python, ["tests/sdks/write_gguf.py", MODEL, join(folder, "model.gguf")]);
  });
  return join(folder, "model.gguf");
}
