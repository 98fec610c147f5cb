import { type Numbers, readMatrixAsIs } from "./arrays.js";
import { type Fields, readEither } from "./fields.js";

/** The `probabilities` or `logits` of a call, in their own precision. */
export function readProbabilities(data: Fields): Numbers {
  const field = readEither(data, "probabilities", "logits");
  return readMatrixAsIs(data[field], field);
}
