/**
 * FNV-1a, as cpp/llm/prompt_hash.h has it: no text crosses into C++. Saves hold these numbers, so
 * they can never change.
 */
export function hashPrompt(prompt: string): number {
  let hash = 0x861cc72f | 0;
  for (let i = 0; i < prompt.length; i++) hash = Math.imul(hash ^ prompt.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}
