// Raw responses of a model's API, as a log holds them. The package knows their formats.
import { type Candidate, CoversetError, fromLogprobs } from "coverset";

/** A response's candidates, or why it has none. With `choices`, those are the only answers. */
export function readResponse(json: string, choices: string[]): Candidate[] | string {
  try {
    return fromLogprobs(JSON.parse(json), choices.length > 0 ? { choices } : undefined);
  } catch (error) {
    if (error instanceof CoversetError) return error.message.replace(/^response: /, "");
    if (error instanceof SyntaxError) return "is not an API response";
    throw error;
  }
}

export function isResponse(value: unknown): boolean {
  try {
    fromLogprobs(value as object);
    // A refusal is read too, but so little is needed for one that other data could pass for it.
    return /"(top_?logprobs|logprobs(Result)?|completion_probabilities)":[[{]/i.test(
      JSON.stringify(value),
    );
  } catch {
    return false;
  }
}
