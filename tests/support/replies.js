// Model replies for the readers' tests, as tokens and in the providers' shapes.

export const LETTERS = ["A", "B", "C", "D"];

export const shares = (candidates) =>
  Object.fromEntries(
    candidates.map(({ answer, probability }) => [answer, Number(probability.toFixed(6))]),
  );

/** The answer that a gate could give, or null. */
export const reading = ([top]) => (top?.probability > 0 ? top.answer : null);

/** A step that chose the first of these tokens. Pairs keep the order of tokens that are numbers. */
export function step(top) {
  const pairs = Array.isArray(top) ? top : Object.entries(top);
  const top_logprobs = pairs.map(([token, p]) => ({ token, logprob: Math.log(p) }));
  return { ...top_logprobs[0], top_logprobs };
}

export const sure = (...tokens) => tokens.map((token) => step([[token, 1]]));

export const chat = (content, more) => ({
  choices: [{ index: 0, logprobs: { content }, ...more }],
});

/** A whole chat response. Its message is what the tokens spell, unless it is given. */
export const said = (steps, content = steps.map(({ token }) => token).join(""), end = "stop") =>
  chat(steps, { message: { role: "assistant", content }, finish_reason: end });

export const words = (text) =>
  text.match(/ ?[\p{L}\p{M}]{1,6}|\p{N}| ?[^\s\p{L}\p{N}]{1,3}|\s/gu) ?? [];

/** A token of these bytes, spelled as OpenAI spells it. */
export function byteToken(bytes, probability = 1) {
  const spell = (byte) => (byte < 128 ? String.fromCharCode(byte) : `\\x${byte.toString(16)}`);
  return { token: bytes.map(spell).join(""), bytes, logprob: Math.log(probability) };
}

const byteSteps = (text) => [...Buffer.from(text)].map((byte) => byteToken([byte]));

/** The ways in which servers list the tokens of a text. */
export const tokenizers = {
  words: (text) => sure(...words(text)),
  characters: (text) => sure(...text),
  bytes: byteSteps,
  "escapes without bytes": (text) => byteSteps(text).map(({ bytes, ...rest }) => rest),
  "lost spaces": (text) => sure(...words(text).map((token) => token.replace(" ", ""))),
  "after unmarked reasoning": (text) =>
    sure(...words(`Answer: A? Or 1, yes, spam. Hm.\n`), ...words(text), "<|im_end|>"),
};
