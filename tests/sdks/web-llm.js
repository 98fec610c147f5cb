// WebLLM has no server and needs a GPU, so its real engine runs here on a scripted pipeline.
import { MLCEngine } from "@mlc-ai/web-llm";
import { scriptFor, textOf } from "./scripts.js";

/** The pipeline decodes each token alone, which loses a SentencePiece token's space. */
function decodedAlone({ token, logprob, top_logprobs }) {
  const bytes = [...Buffer.from(token.trim())];
  return { token: token.trim(), bytes, logprob, top_logprobs: top_logprobs?.map(decodedAlone) };
}

export function webLlm(model) {
  const { steps, cut } = scriptFor(model);
  let written = 0;
  const scripted = {
    stopped: () => written >= steps.length,
    getMessage: () => textOf(steps.slice(0, written)),
    getTokenLogprobArray: () => steps.slice(0, written).map(decodedAlone),
    getFinishReason: () => (cut ? "length" : "stop"),
  };
  // The rest of a pipeline is its statistics.
  const pipeline = new Proxy(scripted, { get: (own, name) => own[name] ?? (() => undefined) });
  const engine = new MLCEngine();
  engine.getLLMStates = () => [model, pipeline, {}];
  engine.loadedModelIdToLock.set(model, { acquire: async () => {}, release: async () => {} });
  engine.decode = async () => written++;
  engine.prefill = engine.decode;
  return engine;
}
