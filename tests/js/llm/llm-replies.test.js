// Which replies give an answer. The replies and their right readings are model-written.
import { fromJsonLogprobs, fromLogprobs } from "coverset";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  chat,
  LETTERS,
  reading,
  said,
  shares,
  step,
  sure,
  tokenizers,
  words,
} from "../../support/replies.js";

const YES_NO = ["yes", "no"];
const SPAM = ["spam", "not spam"];
const STARS = [1, 2, 3, 4, 5];
const TEN = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const TOPICS = ["billing", "sizing", "stock"];
const MOODS = ["positive", "negative", "neutral"];

/** For each list of choices: the right reading, and the replies that have it. */
const REPLIES = [
  [
    LETTERS,
    "B",
    ["B", " b\n", "**B**", "(B)", "[[B]]", "`B`", '"B"', "Ｂ", "B.", "## B", "Option B", "B ✅"],
    ["B) Rome", "B. Rome", "(B) photosynthesis", "**B. Rome**", "B: 42", "B - Rome", "B (Rome)"],
    ["B, not A", "B, because the others are wrong.", "B is the correct answer.", "```\nB\n```"],
    ["B\n\nRome is a city in Italy.", "B\nExplanation: A is in France, and C is not a city."],
    ["The answer is B.", "Answer: B", "**Answer:** B", "**Answer**: (B)", "ANSWER = B"],
    ["The correct answer is **B) Rome**.", "The answer is option B", "The answer is:\n\nB"],
    [
      "## Answer\n\nB",
      "- Final answer: B",
      "The answer is B as it fits.",
      "I think the answer is B.",
    ],
    ["The answer is B, not C.", "Based on the passage, the answer is B.", "The best option is B."],
    ["A is in France. C is a river.\n\nTherefore, the correct answer is B.", "Answer: B\r\n"],
    ["A. Paris is in France.\nB. Rome is in Italy.\nAnswer: B", "Answer: A\nHm.\nFinal answer: B"],
    ["Answer: B\nReason: D is too small.", "Answer: B\nConfidence: 0.9", "B\n\nThe answer is B."],
    [
      "<answer>B</answer>",
      "<final_answer>\n B\n</final_answer>",
      "<answer>B</answer> A is a trap.",
    ],
    ["<answer>B</answer>\n<reasoning>Not A.</reasoning>", "<answer>The answer is B</answer>"],
    ["\\boxed{B}", "So we get $\\boxed{\\text{B}}$.", "\\[\n\\boxed{\\textbf{(B)}}\n\\]"],
    ["Since A is too small, we are left with \\(\\boxed{B}\\)", "<think>A? C?</think>\n\nB"],
    [
      "analysisHm.\nAnswer: A.assistantfinal B",
      "Surely A.</think>B",
      "[THINK]Answer: A[/THINK]B",
      "◁think▷A◁/think▷B",
    ],
    ["<|channel>thought\nA<channel|>B", "<seed:think>A</seed:think>The answer is B"],
    ['{"answer":"B"}', '```json\n{\n  "answer": "B"\n}\n```', 'Here it is:\n{"answer": "B) Rome"}'],
    ['{"reasoning":"The answer is A? No.","answer":"B"}', '{"result":{"answer":"B"}}', '["B"]'],
    ['{"answer":"B","alternatives":[{"answer":"A"},{"answer":"C"}]}', '{"letter":"B"}'],
    ['{"initialAnswer":"A","finalAnswer":"B"}', '{"answer":{"letter":"B","text":"Rome"}}'],
    ['{"answer":"B","note":"I saw <think> and A"}', "{'answer': 'B'}", '{"answer":"\\u0042"}'],
    ['{"answer":"B","wrong_option":"A"}', '{"answer":["B"]}', '{"answer":"B","review":false}'],
    [
      "The answer to your question is **B**.",
      "Final Answer: The final answer is B.",
      "> B",
      "Here is my answer:\n\nB",
      "**Answer:** B\n\n**Why:** A is French",
      "Answer: B\n\nA is wrong, and C is not a city.",
      "The answer is B. Answer A is incorrect.",
      'The result is {"answer":"B"}.',
    ],
    ["[ANSWER]B[/ANSWER]", "The answer is B because A is in France.", "Réponse\u00a0: B"],
    ["Answer: B\nExplanation: Rome is old. However, Paris is too.", "B. Rome is the capital."],
    ["答案是B。", "答案：Ｂ", "所以正确答案是 B", "答えはBです。", "정답은 B입니다.", "Ответ: B"],
    ["La respuesta correcta es B.", "Réponse : B", "Die richtige Antwort ist B.", "Resposta: B"],
  ],
  [
    LETTERS,
    null,
    ["", " ", "N/A", "A tricky one.", "A good guess is C", "A is not right", "A or B", "A, B"],
    [
      "A/B",
      "A and C",
      "A?",
      "A...",
      "A+",
      "A.I. cannot say",
      "~~A~~",
      "Not A",
      "The answer is A. Nope, Rome.",
      "答案是A。不，是罗马。",
      '{"previous":{"answer":"A"}}',
      "Had it been France, the answer is A.",
      "Answer: A\nIt is not A.",
      "Answer: A\nA is wrong.",
      "Antwort: A\nA ist falsch.",
      "Answer: a car",
      "The answer is a (very) hard one.",
      "A 🚫",
      'Not {"answer":"A"}',
      "A's wrong",
      "E",
    ],
    ["A. Incorrect.", "A) is wrong", "A: not correct", "C) Paris is not in Italy.", "A (unsure)"],
    ["A\nB\nC\nD", "A. Paris is in France. So it must be Rome.", "A\n\nWait, I misread it."],
    ["A, but I am guessing", "A. No, sorry.", "I pick A over B.", "I can't advise on vitamin D."],
    ["The answer is not A.", "The answer isn't A", "The answer is a bit unclear.", "Answer: E"],
    ["The answer is A or B.", "The answer is A, B and C.", "The answer is A if it rains."],
    ["The answer is A, unless it rains.", "The answer is A?", "The answer is A, right?"],
    ["I don't think the answer is A.", "It is false that the answer is A.", "Wrong answer: A"],
    ["Some say the answer is A.", "If it were France, the answer is A.", "Student's answer: A"],
    ['He wrote, "The answer is A."', "Maybe the answer is A.", "Example:\nAnswer: A"],
    ["The answer is A. Wait, no.", "The answer is A. That's wrong.", "Answer: A\nAnswer: B"],
    [
      "The answer is A. On reflection B fits better.",
      "Answer: A\nOn closer inspection, that is incorrect.",
      "Answer: A\nCorrection: it is Rome",
    ],
    ["Answer: A\nFinal answer: none of them", "Answer: (A/B/C/D)", "Answer: unknown\nOption: A"],
    ["It is not \\boxed{A}.", "\\boxed{A} is wrong", "\\boxed{A} or \\boxed{B}", "\\boxed{A, C}"],
    ["<answer>A or B</answer>", "<answer>A</answer><answer>B</answer>", "<wrong>A</wrong>"],
    ["<answer>A</answer> Oops, I meant Rome.", "Use the format <answer>A</answer>, you said."],
    ["<think>The answer is A.", "<think>The answer is A.</think>", "<answer>A\nB</answer>"],
    ['{"answer":null,"closest":"A"}', '{"answer":"unsure","eliminated":["A"]}', '["A","B"]'],
    ['{"ruled_out":"A"}', '{"answer":"A","correct":false}', '{"answer":["A","B"]}'],
    [
      '{"answer":"A or B"}',
      '{"answer":"not A"}',
      '{"A":0.1,"B":0.9}',
      '{"answer":"A","answer":"B"}',
    ],
    ['{"note":"Answer: A"}', '{"first":{"answer":"A"},"pick":"B"}', '{"explanation":"A"}'],
    ["The answer is A. Or is it?", "At first glance, the answer is A.", "A: Rome is the capital."],
    [
      "A) Paris ❌",
      "C. elegans is a worm",
      "B. F. Skinner",
      "(C) looks tempting.",
      '{"error":"A"}',
    ],
    [
      "The answer is A as long as it rains",
      "The answer is A. But Rome fits.",
      '{"answer":"A"} is wrong',
    ],
    [
      "答案不是A。",
      "答案是A还是B？",
      "答案是A吗",
      "La respuesta no es A.",
      "Die Antwort ist nicht A.",
    ],
    [
      "A ist falsch.",
      "A) ist falsch",
      "Ответ не A",
      "答えはAではありません。",
      "Falsche Antwort: A",
    ],
  ],
  [
    YES_NO,
    "no",
    [
      "No",
      "NO!",
      '{"has_error":"no"}',
      "No it is not.",
      "No, it isn't.",
      "No. Whales are mammals.",
      "No, that's incorrect.",
    ],
  ],
  [
    YES_NO,
    "yes",
    [
      "Yes, it is.",
      "Yes\n\nThere is no doubt.",
      "**Yes** - it flies.",
      '{"is_spam":"yes"}',
      "Verdict: YES",
    ],
  ],
  [
    YES_NO,
    null,
    ["No idea.", "No way to know", "No one knows.", "I have no idea", "Yes and no.", "Nope"],
    ["No, I can't help with that.", "Yes, if it is wet.", "The answer is no longer known."],
    [
      "Yes, I can help with that.",
      "No there is no way to know",
      "Yes/No",
      "Yes? No.",
      "Yesterday",
      '{"yes":false}',
      "Yes: 0.2\nNo: 0.8",
    ],
  ],
  [SPAM, "not spam", ["Not spam.", "Label: not spam", '{"label":"not spam","score":0.9}']],
  [SPAM, "not spam", ["Not spam. Spelling is fine, so not spam."]],
  [SPAM, "spam", ["SPAM", "Classification: Spam\nReason: it is not spam-filter safe"]],
  [SPAM, null, ["Spam: no", '{"spam":false}', "Spam or not spam", "This isn't spam", "Spammy"]],
  [STARS, "4", ["4", "4/5", "4 out of 5", "**4**/5", "Rating: [[4]]", '{"stars": 4}', "4 - Good"]],
  [
    STARS,
    "4",
    ["1. It is clear.\n2. It is short.\nScore: 4", '{"id":1,"score":4}', "4 stars", "4.0"],
  ],
  [
    STARS,
    null,
    ["4.5", "-1", "1,000", "3-4", "3 - 4", "4/10", "2 + 2", "12", "1. The text is clear."],
    [
      "2. Next, the style.",
      '{"score":7,"version":1}',
      "4 (out of 10)",
      "2 errors stand out.",
      "Score: 3 or 4",
      "Score: 4.5",
      '{"id":1,"stars":4.5}',
      "1:30",
      "5%",
    ],
    ["\\boxed{\\frac{1}{2}}", "\\boxed{2\\sqrt3}", "\\boxed{2}^3", "Clarity score: 3", ">4"],
  ],
  [TEN, "10", ["10", "10/10", "Score: 10."]],
  [TEN, "1", ["1", "1/10", "1."]],
  [TOPICS, "sizing", ["Sizing", '{"department":"sizing","urgent":"today"}', "Category: sizing"]],
  [TOPICS, null, ["s", "Stockholm", '{"department":"other","second":"stock"}', "Billing, stock"]],
  [MOODS, "negative", ["Sentiment: **Negative**", "<sentiment>negative</sentiment>"]],
  [MOODS, null, ["Positive, not really.", "Not positive.", "Positive words, sour tone."]],
  [["相关", "不相关"], "不相关", ["不相关", "答案：不相关。", "「不相关」"]],
  [["相关", "不相关"], null, ["相关性不明", "相关吗？"]],
  [["C", "C++", "C#"], "C++", ["C++", "Answer: c++."]],
  [["<18", "18-65", ">65"], ">65", [">65", "<answer>>65</answer>"]],
  [["<", "<=", "!="], "<=", ["<=", "Answer: `<=`"]],
  [["Why?", "How?"], "Why?", ["Why?", "why", '{"answer":"Why?"}']],
  [["👍", "👎"], "👎", ["👎", "Answer: 👎"]],
  [[true, false].map(String), "false", ['{"safe": false}', "False.", '{"answer":false}']],
  [
    LETTERS,
    null,
    ["<draft><answer>A</answer></draft>", "<example>\nAnswer: A\n</example>", "<plan>\nAnswer: A"],
    ['<attempt n="1">{"answer":"A"}</attempt>', "<answer>A</answer><check>Answer: B</check>"],
  ],
  [
    LETTERS,
    "B",
    ["```xml\n<evaluation>\n<why>Rome.</why>\n<answer>B</answer>\n</evaluation>\n```"],
    [
      "<response><answer>B</answer></response>",
      "<p>Answer: B</p>",
      "It is a List<String>.\nAnswer: B",
    ],
    [
      "<draft>Answer: A</draft>\n<answer>B</answer>",
      "<answer>B</answer><why>The answer is B.</why>",
    ],
  ],
  [LETTERS, null, ["Answer: B\n\nThe trap is \\boxed{A}."]],
  [
    LETTERS,
    "B",
    ["The trap is \\boxed{A}.\nFinal answer: B", "Answer: A\nFinal answer: \\boxed{B}"],
  ],
  [
    LETTERS,
    null,
    ["<answer>A</answer>\nOn reflection, B.", '{"answer":"A"}\nEigentlich ist es **B**.'],
    ["Answer: A\nExplanation: Paris is French. It must be B.", "A\n\nReason: the right one is B"],
  ],
  [
    LETTERS,
    "B",
    ["Answer: B\nReason: it is Rome, not A.", "<answer>B</answer>\nIt is a good idea."],
  ],
  [STARS, "4", ["Score: 4\nReason: it meets 4 criteria of 5."]],
  [
    LETTERS,
    null,
    ['{"answer":"A","status":"rejected"}', '{"respuesta":"A","estado":"descartada"}'],
    ['{"answer":"A","revised_answer":"B"}', '{"student":{"answer":"A"},"teacher":{"pick":"B"}}'],
  ],
  [LETTERS, "B", ['{"answer":"B","confidence":"high"}', '{"status":"ok","answer":"B"}']],
  [LETTERS, "B", ['{"answer":"B","difficulty":"easy"}', "<solution>So \\boxed{B}</solution>"]],
  [TOPICS, "stock", ['{"category":"stock","priority":"high"}']],
  [YES_NO, null, ["No. 5 is the answer", "Answer: No. 10"]],
  [YES_NO, "no", ["No.\n5 is odd.", "No, 5 is odd."]],
  [LETTERS, null, ["Respond with <answer>A</answer> to pick Paris."]],
  [LETTERS, "B", ["So I pick <answer>B</answer>."]],
  [STARS, null, ["Score: 4, out of 10"]],
  [STARS, "4", ["Score: 4, out of 5"]],
].flatMap(([choices, right, ...lists]) => lists.flat().map((text) => [text, right, choices]));

describe.each(Object.entries(tokenizers))("with tokens as %s", (_, tokenize) => {
  test("each reply has its right reading", () => {
    const wrong = REPLIES.flatMap(([text, right, choices]) => {
      const read = reading(fromLogprobs(said(tokenize(text), text), { choices }));
      return read === right ? [] : [`${JSON.stringify(text)} was read as ${read}`];
    });
    expect(wrong).toEqual([]);
  });
});

test("tokens without a message are read alike", () => {
  for (const [text, right, choices] of REPLIES.filter(([text]) => text.length > 1)) {
    const response = chat(sure(...words(text), "<|eot_id|>"), { finish_reason: "stop" });
    expect([text, reading(fromLogprobs(response, { choices }))]).toEqual([text, right]);
  }
});

test.each([
  ["B", "B"],
  ["B) Ro", "B"],
  ["Answer: B as", "B"],
  ["B\n\nRome is the", "B"],
  ["Answer: B\nExplanation: A is", "B"],
  ['{"answer":"B","explanation":"A is', "B"],
  ["Rome.\n<answer>B</answer> So", "B"],
  ["A. Paris is in", null],
  ["The answer is A. Checking again, we", null],
  ["Paris is big. So the answer is A.", null],
  ["Let's consider option A: it", null],
  ['{"answer":"A', null],
  ['{"note":"Well.\nAnswer: A', null],
  ['{"first":"A","second', null],
  ["1", null, TEN],
  ["10", "10", TEN],
  ['{"score":1', null, STARS],
  ["s", null, TOPICS],
  ["siz", "sizing", TOPICS],
  ["The", null, ["Theft", "Fraud"]],
  ["I", null, ["Invoice", "Refund"]],
])("at the token limit, %j is read as %s", (text, right, choices = LETTERS) => {
  const response = said(tokenizers.words(text), text, "length");
  expect(reading(fromLogprobs(response, { choices }))).toBe(right);
});

describe("for replies put together at random", () => {
  const fill = (template, choice) => template.replaceAll("@", choice);
  const wrappers = fc.constantFrom("@", "**@**", "(@)", '"@"', "`@`", "$@$", "[@]", "_@_");
  const marks = fc.constantFrom(
    ...["Answer: @", "The answer is @.", "**Final answer:** @", "<answer>@</answer>"],
    ...["So it is \\boxed{@}.", "Respuesta: @", "答案是@。"],
  );
  const distractions = fc.constantFrom(
    ...["It is not @.", "@ is incorrect.", "Answer @ is a common mistake.", "Could it be @?"],
    ...["The answer is not @.", "I doubt that the answer is @.", "Wrong answer: @", "Not @."],
    ...["Many would say the answer is @.", "Is the answer @? No.", "@ looks tempting at first."],
    ...["If we ignore the date, the answer is @.", "Option @ fails.", "不是@。", "No es @."],
    ...["We can rule out @.", "It cannot be \\boxed{@}.", "@? Hardly.", "@ - incorrect."],
    ...['A bad reply would be:\n{"answer": "@"}', "Your answer: @", "~~Answer: @~~"],
  );
  const cases = fc.record({
    choices: fc
      .constantFrom(LETTERS, TEN.map(String), TOPICS, MOODS, ["New York", "New Jersey", "Newark"])
      .chain((all) => fc.shuffledSubarray(all, { minLength: all.length })),
    mark: marks,
    wrapper: wrappers,
    before: fc.array(fc.tuple(distractions, wrappers), { maxLength: 3 }),
    after: fc.array(fc.tuple(distractions, wrappers), { maxLength: 2 }),
    gap: fc.constantFrom("\n", "\n\n"),
    tokenize: fc.constantFrom(...Object.values(tokenizers)),
  });
  const distract = (list, choices) =>
    list.map(([text, wrapper], i) => fill(text, fill(wrapper, choices[1 + (i % 2)])));
  const read = ({ choices, gap, tokenize }, lines) => {
    const text = lines.join(gap);
    return reading(fromLogprobs(said(tokenize(text), text), { choices }));
  };
  const holds = (property) => fc.assert(fc.property(cases, property), { seed: 1, numRuns: 3000 });

  test("denials and mentions alone give no answer", () => {
    holds((one) => read(one, distract([...one.before, ...one.after], one.choices)) === null);
  });

  test("a marked answer is read after any of them, and never lost to one that follows", () => {
    holds((one) => {
      const { choices, mark, wrapper, before, after } = one;
      const lines = [...distract(before, choices), fill(mark, fill(wrapper, choices[0]))];
      expect(read(one, lines)).toBe(choices[0]);
      expect([choices[0], null]).toContain(read(one, [...lines, ...distract(after, choices)]));
    });
  });

  test("no text makes a reader throw", () => {
    const piece = fc.oneof(
      fc.constantFrom(...REPLIES.flatMap(([text]) => words(text))),
      fc.string({ unit: "binary", maxLength: 2 }),
    );
    const ending = fc.constantFrom("stop", "length", "tool_calls", "content_filter");
    const options = [{}, { after: ":" }, { choices: TEN }, { choices: LETTERS, position: 3 }];
    const property = fc.property(fc.array(piece, { maxLength: 20 }), ending, (tokens, end) => {
      const response = said(sure(...tokens), undefined, end);
      const all = options.flatMap((option) => fromLogprobs(response, option));
      all.push(...Object.values(fromJsonLogprobs(response)).flat());
      return all.every(({ probability }) => probability >= 0 && probability <= 1);
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});

test.each([
  ["The answer is", ".\n\nFinal answer:", ""],
  ["Answer:", "\n\\boxed{", "}"],
  ["Answer: A\nHm.\nChoice:", "\nFinal answer:", ""],
])("an answer after %j keeps its doubt when it is repeated", (before, between, after) => {
  const steps = [...sure(before), step({ " B": 0.55, " A": 0.45 }), ...sure(between, " B", after)];
  expect(shares(fromLogprobs(said(steps), { choices: LETTERS }))).toEqual({
    B: 0.55,
    A: 0.45,
    C: 0,
    D: 0,
  });
});

test.each(["", "<|im_end|>", "</s>"])("the chance of %j after a 1 counts for 1", (end) => {
  const steps = [
    step([
      ["1", 0.6],
      ["9", 0.4],
    ]),
    step([
      ["0", 0.7],
      [end, 0.3],
    ]),
  ];
  expect(shares(fromLogprobs(said(steps), { choices: [1, 9, 10] }))).toEqual({
    10: 0.42,
    9: 0.4,
    1: 0.18,
  });
});
