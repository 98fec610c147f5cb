// Tells a model's answer from the reasoning and the special tokens around it.

const NAME = String.raw`(?:\w+:)?(?:think|thinking|thoughts?|reasoning|scratchpad)`;
const OPENS = String.raw`[<[◁]${NAME}[>\]▷]|<\|(?:begin_of_thought|START_THINKING)\|>|<\|channel>|<\|channel\|>(?:analysis|commentary)`;
const CLOSES = String.raw`[<[◁]/${NAME}[>\]▷]|<\|(?:end_of_thought|END_THINKING)\|>|<channel\|>|assistantfinal|<\|channel\|>final(?:[^<]{0,9}<\|constrain\|>\w{0,9})?<\|message\|>`;
const MARKS = new RegExp(`(${OPENS})|${CLOSES}`, "gi");

/** Tokens that a server may list though they are no part of the text. */
export const SPECIAL_TOKEN = /<[|｜][\w▁]{1,40}[|｜]>|<\/s>|<eos>|<end_of_turn>|<turn\|>/g;

export interface Span {
  start: number;
  end: number;
}

/** The last stretch of a text outside reasoning. It is empty if the model never stopped thinking. */
export function outsideReasoning(text: string, marksFrom = 0): Span {
  let last = { start: 0, end: 0 };
  let start = 0;
  let open = false;
  const keep = (end: number) => {
    if (text.slice(start, end).replace(SPECIAL_TOKEN, "").trim()) last = { start, end };
  };
  MARKS.lastIndex = marksFrom;
  for (let mark = MARKS.exec(text); mark; mark = MARKS.exec(text)) {
    const opens = mark[1] !== undefined;
    if (opens && !open) keep(mark.index);
    // The prompt opened this one, so all that came before was reasoning.
    if (!opens && !open) last = { start: 0, end: 0 };
    open = opens;
    start = MARKS.lastIndex;
  }
  if (open) return { start: 0, end: 0 };
  keep(text.length);
  return last;
}
