// Runs in the worker, and only after the visitor asks for the model.
import { Tokenizer } from "@huggingface/tokenizers";
import type { Candidate } from "coverset";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { loadRouter } from "../../../../examples/support-inbox/router.js";
import loaderUrl from "../../../../node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.mjs?url";
import runtimeUrl from "../../../../node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm?url";
import { DownloadError, downloading } from "../../../../workbench/base/download";
import type { Report } from "../../../../workbench/base/report";

/** The model's position embeddings end here. */
const MOST_TOKENS = 512;
const MODEL = "The model at huggingface.co";
const RUNTIME = "The model's runtime";
const NO_RUNTIME =
  "This copy of the playground comes without the live model's runtime. Build the site from a clone to try it.";

async function fetchBytes(what: string, url: string, report?: Report): Promise<ArrayBuffer> {
  const response = await fetch(url, { credentials: "omit" });
  // The npm package leaves the runtime out.
  if (response.status === 404 && what === RUNTIME) throw new DownloadError(NO_RUNTIME);
  if (!response.ok)
    throw new DownloadError(`${what} could not be downloaded (status ${response.status}).`);
  const total = Number(response.headers.get("content-length"));
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      received += chunk.length;
      if (total > 0) report?.(received / total);
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter)).arrayBuffer();
}

async function fetchModel(
  model: string,
  report: Report,
): Promise<{ tokenizer: Tokenizer; weights: ArrayBuffer }> {
  const file = (name: string, progress?: Report): Promise<ArrayBuffer> =>
    fetchBytes(MODEL, `https://huggingface.co/${model}/resolve/main/${name}`, progress);
  const json = async (name: string): Promise<object> => new Response(await file(name)).json();
  const tokenizer = new Tokenizer(
    await json("tokenizer.json"),
    await json("tokenizer_config.json"),
  );
  return { tokenizer, weights: await file("onnx/model_quantized.onnx", report) };
}

/** It comes first, so that its failure wastes no download of the model. */
async function fetchRuntime(): Promise<void> {
  env.wasm.wasmBinary = await fetchBytes(RUNTIME, runtimeUrl);
  await import(/* @vite-ignore */ loaderUrl);
  env.wasm.wasmPaths = { mjs: loaderUrl };
  env.wasm.numThreads = 1;
}

/** The mean of the tokens' vectors, at length 1. */
function pool({ data, dims }: Tensor): Float32Array {
  const total = new Float32Array(dims[2]);
  (data as Float32Array).forEach((value, at) => {
    total[at % total.length] += value;
  });
  const length = Math.hypot(...total);
  return total.map((value) => value / length);
}

/**
 * The part of Transformers.js's `pipeline` that the router calls. That library's install script
 * downloads a native runtime, which every install of this project would then depend on.
 */
async function loadEmbedder(
  model: string,
  report: Report,
): Promise<(text: string) => Promise<{ data: Float32Array }>> {
  await downloading(RUNTIME, fetchRuntime());
  const { tokenizer, weights } = await downloading(MODEL, fetchModel(model, report));
  // What arrived may be cut short, or a proxy's page in its place.
  const session = await downloading(
    "The whole of the model and its runtime",
    InferenceSession.create(weights),
  );
  return async (text) => {
    const ids: number[] = tokenizer.encode(text).ids.slice(0, MOST_TOKENS);
    const tensor = (values: number[]): Tensor =>
      new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
    const output = await session.run({
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      token_type_ids: tensor(ids.map(() => 0)),
    });
    return { data: pool(output.last_hidden_state) };
  };
}

let route: ((question: string) => Promise<Candidate[]>) | undefined;

export async function askModel(
  { question }: { question: string },
  report: Report,
): Promise<{ question: string; candidates: Candidate[] }> {
  route ??= await loadRouter((_task: string, model: string) => loadEmbedder(model, report));
  return { question, candidates: await route(question) };
}
