// Compiles only while a token set's processor fits the types of Transformers.js.
import { LogitsProcessorList, type PreTrainedModel, type Tensor } from "@huggingface/transformers";
import type { TokenSets } from "coverset";

export function generate(model: PreTrainedModel, inputs: Tensor, sets: TokenSets) {
  const logits_processor = new LogitsProcessorList();
  logits_processor.push(sets.logitsProcessor());
  return model.generate({ inputs, logits_processor });
}
