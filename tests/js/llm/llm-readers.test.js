import {
  fromCompletions,
  fromConfidence,
  fromJsonLogprobs,
  fromLogits,
  fromLogprobs,
} from "coverset";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expectRefusal } from "../../support/expect.js";
import {
  byteToken,
  chat,
  LETTERS,
  reading,
  said,
  shares,
  step,
  sure,
} from "../../support/replies.js";

const choices = LETTERS;
const none = { A: 0, B: 0, C: 0, D: 0 };
const read = (steps, options) => shares(fromLogprobs(chat(steps), { choices, ...options }));

const steps = [
  ...sure("Answer", ":"),
  step({ " B": 0.5, B: 0.125, " b": 0.0625, "(A": 0.25, " Both": 0.01 }),
];
const linear = ({ token, logprob }) => ({ token, prob: Math.exp(logprob) });
const google = ({ token, logprob }) => ({ token, logProbability: logprob });
const gemini = (list) => ({
  candidates: [
    {
      logprobsResult: {
        chosenCandidates: list.map(google),
        topCandidates: list.map(({ top_logprobs }) => ({
          candidates: top_logprobs.slice(1).map(google),
        })),
      },
    },
  ],
});
const legacy = (list) => ({
  choices: [
    {
      text: "",
      logprobs: {
        tokens: list.map(({ token }) => token),
        token_logprobs: list.map(({ logprob }) => logprob),
        top_logprobs: list.map(({ top_logprobs }) =>
          Object.fromEntries(top_logprobs.map(({ token, logprob }) => [token, logprob])),
        ),
      },
    },
  ],
});
const responses = (logprobs) => ({
  output: [
    { type: "reasoning", content: [{ logprobs: sure("C") }] },
    { type: "message", content: [{ type: "output_text", logprobs }] },
  ],
});
const deltas = steps.map((one) => ({ type: "response.output_text.delta", logprobs: [one] }));
const streamed = (shape) => steps.map((one) => shape([one]));
const ollama = (logprobs) => ({ done: false, logprobs });
const llamaCpp = (list) => ({ completion_probabilities: list });
const vercel = (logprobs) => ({ providerMetadata: { openai: { logprobs } }, finishReason: "stop" });

describe("fromLogprobs", () => {
  test.each(
    Object.entries({
      chat: chat(steps),
      "chat stream": [chat(null), ...streamed(chat), { choices: [], usage: {} }],
      responses: responses(steps),
      "responses stream": [
        ...deltas,
        { type: "response.output_text.done", logprobs: steps },
        { type: "response.completed", response: responses(steps) },
      ],
      "responses deltas": deltas,
      legacy: legacy(steps),
      "legacy stream": streamed(legacy),
      gemini: gemini(steps),
      "gemini stream": streamed(gemini),
      ollama: ollama(steps),
      "ollama stream": [...streamed(ollama), { done: true }],
      "llama.cpp": llamaCpp(steps),
      "llama.cpp stream": streamed(llamaCpp),
      "llama.cpp, linear": llamaCpp(
        steps.map((one) => ({ ...linear(one), top_probs: one.top_logprobs.map(linear) })),
      ),
      "vercel chat": vercel(steps),
      "vercel responses": vercel([steps.slice(0, 1), steps.slice(1)]),
      "vercel stream": [
        { type: "text-delta", text: "Answer: B" },
        { type: "finish-step", ...vercel(steps) },
        { type: "finish" },
      ],
      "bare steps": steps,
      "one chat choice": chat(steps).choices[0],
    }),
  )("reads %s", (_, response) => {
    const candidates = fromLogprobs(response, { choices });
    expect(shares(candidates)).toEqual({ B: 0.6875, A: 0.25, C: 0, D: 0 });
    expect(candidates.map(({ answer }) => answer)).toEqual(["B", "A", "C", "D"]);
    expect(shares(fromLogprobs(response))).toEqual({ "Answer: B": 0.5 });
  });

  test.each([
    [["The", " answer", " is"], ["."]],
    [["Not", " B", ".", " The", " answer", " is"], []],
    [["<think>", "A", "?", " B", "?", "</think>"], []],
    [
      [
        "<|channel|>",
        "analysis",
        "<|message|>",
        "B",
        "<|end|>",
        "<|channel|>",
        "final",
        "<|message|>",
      ],
      [],
    ],
    [['{"', "answer", '":"'], ['"}']],
    [["**"], [")", " Rome", ",", " not", " B"]],
    [["答案", "是"], ["。"]],
    [["La", " respuesta", " es"], ["."]],
    [["Option"], ["<|im_end|>"]],
  ])("finds the answer between %j and %j", (before, after) => {
    const found = read([...sure(...before), step({ " C": 0.75, " D": 0.25 }), ...sure(...after)]);
    expect(found).toEqual({ C: 0.75, D: 0.25, A: 0, B: 0 });
  });

  test("gives no answer when it cannot tell, and then takes the caller's word", () => {
    const torn = [...sure("Either", " A", " or"), step({ " B": 0.5 })];
    expect(read(torn)).toEqual(none);
    expect(read(torn, { position: -1 }).B).toBe(0.5);
    expect(read(torn, { after: " or" }).B).toBe(0.5);
    for (const position of [0, 1, 4, -5]) expect(read(torn, { position })).toEqual(none);
    expectRefusal(() => read(torn, { position: 0.5 }), "position", "0.5");
  });

  test("never reads the reasoning, wherever the caller points", () => {
    const thought = said([...sure("Answer:", " A", "\n"), step({ B: 0.5 })], "B");
    const pointed = (options) => reading(fromLogprobs(thought, { choices, ...options }));
    expect([{ after: "Answer:" }, { position: 1 }, { position: 3 }].map(pointed)).toEqual([
      null,
      null,
      "B",
    ]);
    expect(shares(fromLogprobs(thought))).toEqual({ B: 0.5 });
  });

  test.each([
    ["other words", ["A"], "B", null],
    ["reasoning alone", ["Say", " B", " or", " so", "."], "B", null],
    ["the end of a word", ["RGB"], "B", null],
    ["only the message's end", [" B"], "Answer: B", null],
    [
      "marks that the message lost",
      ["Answer: A.", "<|end_of_thought|>", "Rome"],
      "Answer: A.Rome",
      null,
    ],
    ["a stop sequence", ["B", "\n", "Q", ":"], "B", "B"],
    ["reasoning and a stop sequence", ["A", "</think>", "B", "\n", "Q"], "B", "B"],
    ["an unknown end mark", ["A", "?", "B", "[EOT]"], "B", "B"],
    ["SentencePiece's spaces", ["▁Answer", ":", "▁B"], "Answer: B", "B"],
    ["a broken character", ["B", " \ufffd", "\ufffd"], "B ✅", "B"],
    [
      "other marks",
      ["<|channel|>analysis", "A", "<|message|>", "B"],
      "<reasoning>A</reasoning>B",
      "B",
    ],
  ])("aligns a message with tokens that hold %s", (_, tokens, content, right) => {
    expect(reading(fromLogprobs(said(sure(...tokens), content), { choices }))).toBe(right);
  });

  test("gives no probability where the model chose nothing", () => {
    expect(read(sure("A", " tricky", " one", "."))).toEqual(none);
    expect(read(sure("<think>", "Surely", " B"))).toEqual(none);
    expect(read(sure("B"), { after: "Final:" })).toEqual(none);
    expect(read(sure("1", ".", "5"), { choices: ["1", "5"] })).toEqual({ 1: 0, 5: 0 });
    expect(read(sure("-", "1"), { choices: ["1", "5"] })).toEqual({ 1: 0, 5: 0 });
  });

  test.each([
    ["N|/|A"],
    ["The| answer| is| not| A|."],
    ["A| is| not| right"],
    ["I| cannot| help| with| vitamin| D| dosing|."],
    ["I| can|'t| advise| on| vitamin| D|."],
    ["Vitamin| D| levels| vary"],
    ["That| is| a| 50|/|50"],
    ['This| is| a| "|trick|"| question'],
    ["I| need| a"],
    ["About| 5| °|C"],
    ["Let|'s| consider| option| A|:| it", choices, "length"],
    ["I| have| no| idea", ["yes", "no"]],
    ["No| way| to| know", ["yes", "no"]],
    ["Sorry|,| I| cannot| discuss| fraud| here", ["Theft", "Fraud"]],
    ["The", ["Theft", "Fraud"], "length"],
    ["I", ["Invoice", "Refund"], "length"],
  ])("takes no word in passing for an answer: %s", (text, names = choices, finish_reason) => {
    const response = chat(sure(...text.split("|")), { finish_reason });
    const found = fromLogprobs(response, { choices: names });
    expect(found.map(({ probability }) => probability)).toEqual(names.map(() => 0));
  });

  test("takes only what comes next after the caller's mark", () => {
    const marked = (text) => read(sure("Answer:", ...text.split("|")), { after: "Answer:" });
    expect(marked(" A|,| not| B").A).toBe(1);
    expect(marked(" none|.| Option| A| looks| odd").A).toBe(0);
    expect(marked(" A| or| B")).toEqual(none);
    expect(marked(" B|\n|Wrong| Answer:| A")).toEqual(none);
    expect(marked(" A|.| But| Rome| fits")).toEqual(none);
  });

  test("reads an answer that came before the token limit", () => {
    for (const tokens of [["B"], ["B", ")", " Ro"], ["Answer", ":", " B", " as"]]) {
      const response = chat(sure(...tokens), { finish_reason: "length" });
      expect(shares(fromLogprobs(response, { choices })).B).toBe(1);
    }
  });

  test("counts a common word only for a choice that the text goes on to spell", () => {
    const topics = { choices: ["Theft", "Billing"] };
    const billing = step({ Billing: 0.4, The: 0.35, Theft: 0.1 });
    expect(read([billing], topics)).toEqual({ Billing: 0.4, Theft: 0.1 });
    expect(read([step({ The: 0.5 }), ...sure("ft")], topics).Theft).toBe(0.5);
    expect(read([step({ The: 0.5 })], { choices: ["The Hague", "Rome"] })["The Hague"]).toBe(0.5);
  });

  test("refuses probabilities that are no distribution", () => {
    expectRefusal(() => read([step({ A: 1, B: 1 })]), '"A"', "add up to at most 1", "2");
  });

  test("takes integers as choices, and sees a list that was changed in place", () => {
    const names = [1, 2];
    const rating = [step({ " 2": 0.5, " 3": 0.25 })];
    expect(read(rating, { choices: names })).toEqual({ 1: 0, 2: 0.5 });
    names[0] = 3;
    expect(read(rating, { choices: names })).toEqual({ 2: 0.5, 3: 0.25 });
  });

  test("gives a written choice the product of its tokens, and others only what is surely theirs", () => {
    const cities = { choices: ["Belo Horizonte", "Berlin", "Bern"] };
    const first = step({ " Belo": 0.5, Berl: 0.25, Be: 0.125 });
    for (const list of [[first, ...sure(" Horizonte")], [first]]) {
      expect(read(list, cities)).toEqual({ "Belo Horizonte": 0.5, Berlin: 0.25, Bern: 0 });
    }
    const split = [step({ Be: 0.5, Bern: 0.25 }), step({ rlin: 0.5, rn: 0.25, r: 0.125 })];
    expect(read(split, cities)).toEqual({ Berlin: 0.25, Bern: 0.375, "Belo Horizonte": 0 });
    const spam = { choices: ["spam", "not spam"] };
    const denial = [
      step({ Not: 0.5, not: 0.125, spam: 0.25 }),
      step({ " spam": 0.5, " sure": 0.5 }),
    ];
    expect(read(denial, spam)).toEqual({ "not spam": 0.375, spam: 0.25 });
  });

  test("parts 1 from 10 at the token after the 1", () => {
    const scale = { choices: [1, 2, 10] };
    const pairs = (...flat) => step(flat.flatMap((x, i) => (i % 2 ? [] : [[x, flat[i + 1]]])));
    const one = pairs("1", 0.8, "2", 0.1);
    expect(read([one, pairs("0", 0.75, "", 0.125, ".", 0.125)], scale)).toEqual({
      10: 0.6,
      1: 0.2,
      2: 0.1,
    });
    expect(read([one, pairs(".", 0.75, "0", 0.25)], scale)).toEqual({ 1: 0.6, 10: 0.2, 2: 0.1 });
    expect(read([pairs("2", 0.5, "1", 0.25, "10", 0.125)], scale)).toEqual({
      2: 0.5,
      10: 0.125,
      1: 0,
    });
  });

  test("follows a character through its bytes", () => {
    const [lead, yes, no] = [[0xf0, 0x9f, 0x91], [0x8d], [0x8e]];
    const thumbs = [
      byteToken(lead, 0.5),
      { ...byteToken(yes, 0.75), top_logprobs: [byteToken(no, 0.25)] },
    ];
    expect(read(thumbs, { choices: ["👍", "👎"] })).toEqual({ "👍": 0.375, "👎": 0.125 });
  });

  test("counts a token that holds a space and the start of a character", () => {
    const tokens = [...sure("答案:"), byteToken([0x20, 0xe6], 0.5), byteToken([0x98, 0xaf], 0.5)];
    expect(read(tokens, { choices: ["是", "否"] })).toEqual({ 是: 0.25, 否: 0 });
  });

  test("counts tokens that differ only in a lost space", () => {
    const twice = step([
      ["B", 0.25],
      ["B", 0.5],
      ["A", 0.125],
    ]);
    expect(read([twice])).toMatchObject({ B: 0.75, A: 0.125 });
    const city = said([step({ New: 0.5 }), step({ York: 0.5, Jersey: 0.25 })], "New York");
    expect(shares(fromLogprobs(city))).toEqual({ "New York": 0.25 });
    expect(shares(fromLogprobs(city, { choices: ["New York", "New Jersey"] }))).toEqual({
      "New York": 0.25,
      "New Jersey": 0.125,
    });
  });

  test.each(["a", "(A)", " A."])(
    "refuses the choices A and %j, which no reply tells apart",
    (twin) => {
      const error = expectRefusal(() => read(steps, { choices: ["A", twin] }), "row 1", '"A"');
      expect(error.code).toBe("ambiguous-choices");
    },
  );

  test.each([null, undefined, -9999, -3.4e38, -Infinity])(
    "reads a log-probability of %s as impossible",
    (logprob) => {
      const top_logprobs = [
        { token: "A", logprob },
        { token: "B", logprob: -1 },
      ];
      expect(read([{ token: "A", logprob, top_logprobs }])).toMatchObject({ A: 0, B: 0.367879 });
      expect(fromLogprobs(chat([{ token: "A", logprob }]))).toEqual([
        { answer: "A", probability: 0 },
      ]);
    },
  );

  test.each([0.5, Number.NaN, "0", false])("refuses a log-probability of %s", (logprob) => {
    expectRefusal(() => read([{ token: "A", logprob }]), "token 0", "log-probability");
  });

  test("gives no candidates for a refusal or a cut-off text", () => {
    for (const response of [
      chat(null, { message: { refusal: "No." } }),
      chat(sure("A"), { finish_reason: "content_filter" }),
      { output: [{ type: "message", content: [{ type: "refusal", refusal: "No." }] }] },
      { promptFeedback: { blockReason: "SAFETY" } },
      { candidates: [{ finishReason: "SAFETY" }] },
    ]) {
      expect(fromLogprobs(response, { choices })).toEqual([]);
    }
    expect(fromLogprobs(chat(sure("12"), { finish_reason: "length" }))).toEqual([]);
    expect(
      fromLogprobs({ type: "x", done: true, done_reason: "length", logprobs: sure("12") }),
    ).toEqual([]);
  });

  test.each([
    said(null, ""),
    chat(null, { message: { content: null, reasoning: "Hm" }, finish_reason: "length" }),
    chat(null, { message: { content: null, tool_calls: [{ function: { name: "f" } }] } }),
    { output: [{ type: "reasoning" }], status: "incomplete" },
    { candidates: [{ content: { role: "model" }, finishReason: "STOP" }] },
    { done: true, message: { content: "" } },
    { content: "", stop: true },
    { providerMetadata: {}, content: [], finishReason: "stop" },
  ])("gives no candidates for the empty generation %j", (response) => {
    expect([fromLogprobs(response), fromLogprobs(response, { choices })]).toEqual([[], []]);
    expect(fromJsonLogprobs(response)).toEqual({});
  });

  test("takes a stream that broke off for a cut text", () => {
    const open = { delta: { content: "12" }, finish_reason: null };
    for (const stream of [
      [chat(sure("12"), open)],
      [{ done: false, response: "12", logprobs: sure("12") }],
      [{ stop: false, content: "12", ...llamaCpp(sure("12")) }],
      [{ type: "response.created", response: { status: "in_progress" } }, ...deltas],
    ]) {
      expect(fromLogprobs(stream)).toEqual([]);
    }
  });

  test("keeps llama.cpp's completions apart", () => {
    const both = ["4", "5"].map((content, index) => ({
      index,
      content,
      stop: true,
      ...llamaCpp([step([[content, 0.5 / (index + 1)]])]),
    }));
    expect(shares(fromLogprobs(both))).toEqual({ 4: 0.5, 5: 0.25 });
    expect(shares(fromLogprobs(both.toReversed(), { choices: [4, 5] }))).toEqual({ 4: 0.5, 5: 0 });
  });

  test("reads the name of a lone tool call, and never the text beside it", () => {
    const calling = (tokens, ...names) =>
      chat(tokens, {
        message: { content: "A", tool_calls: names.map((name) => ({ function: { name } })) },
      });
    const tools = { choices: ["A", "find", "pay"] };
    const written = [...sure('A<call>{"name":"'), step({ pay: 0.5, find: 0.25 }), ...sure('"}')];
    expect(shares(fromLogprobs(calling(written, "pay"), tools))).toEqual({
      pay: 0.5,
      find: 0.25,
      A: 0,
    });
    expect(reading(fromLogprobs(calling(written, "pay", "find"), tools))).toBe(null);
    expect(reading(fromLogprobs(calling(sure("A"), "pay"), tools))).toBe(null);
    expect(fromLogprobs(calling(written, "pay"))).toEqual([]);
  });

  test("asks for the finish reason that Vercel's metadata lacks", () => {
    const { providerMetadata } = vercel(steps);
    expectRefusal(() => fromLogprobs({ providerMetadata }), "finishReason", "result.steps");
    expect(reading(fromLogprobs({ providerMetadata }, { choices }))).toBe("B");
  });

  test.each([
    [chat(null), "logprobs: true"],
    [responses([]), "message.output_text.logprobs"],
    [{ choices: [{ text: "A", logprobs: null }] }, "logprobs: 5"],
    [{ candidates: [{ content: {} }] }, "responseLogprobs"],
    [{ done: true }, "logprobs: true"],
    [{ content: "A", stop: true }, "n_probs"],
    [{ providerMetadata: undefined }, "providerOptions"],
    [{ type: "message", content: [{ type: "text", text: "A" }] }, "fromSamples"],
    [{ error: { message: "Rate limit" } }, "Rate limit"],
    [(async function* () {})(), "Collect its chunks"],
    [{ providerMetadata: Promise.resolve({}) }, "must be awaited"],
    [null, "null"],
  ])("says what is wrong with %j", (response, remedy) => {
    expectRefusal(() => fromLogprobs(response, { choices }), remedy);
  });

  test("without choices, keeps interleaved completions apart and joins split characters", () => {
    const chunk = (index, list) => chat(list, { index });
    const stream = [
      chunk(0, [step({ Par: 0.5 })]),
      chunk(1, [step({ paris: 0.25 })]),
      chunk(0, sure("is", "<|im_end|>")),
    ];
    expect(shares(fromLogprobs(stream))).toEqual({ Paris: 0.5, paris: 0.25 });
    expect(shares(fromLogprobs(stream, { normalize: (text) => text.toLowerCase() }))).toEqual({
      paris: 0.75,
    });
    const halves = [
      { token: "\\xc3", bytes: [0xc3], logprob: 0 },
      { token: "\\xa9", bytes: [0xa9], logprob: 0 },
    ];
    expect(shares(fromLogprobs(halves))).toEqual({ é: 1 });
    expect(shares(fromLogprobs([step({ Hm: 0.1 }), ...steps], { after: "Answer:" }))).toEqual({
      B: 0.5,
    });
  });

  test("gives probabilities or its own error for any JSON", () => {
    const key = fc.constantFrom(
      ..."choices logprobs content token logprob top_logprobs output type candidates logprobsResult chosenCandidates topCandidates tokens prob logits dims data bytes message providerMetadata openai".split(
        " ",
      ),
    );
    const leaf = fc.constantFrom(null, -1, 0, 1, "A", "", "message", "response.completed", true);
    const { json } = fc.letrec((tie) => ({
      json: fc.oneof(
        { maxDepth: 6 },
        leaf,
        fc.array(tie("json"), { maxLength: 3 }),
        fc.dictionary(key, tie("json"), { maxKeys: 4 }),
      ),
    }));
    const wrap = fc.constantFrom(
      (x) => x,
      chat,
      responses,
      ollama,
      llamaCpp,
      vercel,
      (x) => [{ token: "A", logprob: -1, top_logprobs: x }],
    );
    const property = fc.property(
      json,
      wrap,
      fc.constantFrom({ choices }, {}),
      (value, shape, options) => {
        try {
          return fromLogprobs(shape(value), options).every(
            ({ probability }) => probability >= 0 && probability <= 1,
          );
        } catch (error) {
          return error.name === "CoversetError" && error.code !== "internal";
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});

describe("fromLogits", () => {
  const logs = (...weights) => weights.map(Math.log);

  test("takes one logit for each choice", () => {
    expect(shares(fromLogits(logs(1, 3, 0), { choices: ["x", "y", "z"] }))).toEqual({
      y: 0.75,
      x: 0.25,
      z: 0,
    });
    expectRefusal(() => fromLogits(logs(1, 2, 3), { choices }), "4 columns", "tokenIds");
    expectRefusal(() => fromLogits([0, null], { choices: ["x", "y"] }), "logits", "null");
  });

  test("reads the last position of a Transformers.js output, and adds up variants", () => {
    const logits = { dims: [1, 2, 4], data: Float32Array.from(logs(9, 1, 1, 1, 1, 2, 3, 4)) };
    const options = { choices: ["A", "B"], tokenIds: [0, [1, 3, 3]] };
    expect(shares(fromLogprobs({ logits }, options))).toEqual({ B: 0.6, A: 0.1 });
    expectRefusal(
      () => fromLogits(logits, { ...options, tokenIds: [1, [1]] }),
      "one token cannot tell",
    );
    expectRefusal(() => fromLogits({ ...logits, dims: [2, 1, 4] }, options), "1 sequence");
  });

  test("decodes half-precision bits", () => {
    const logits = { type: "float16", dims: [1, 2, 2], data: Uint16Array.of(0, 0, 0x3c00, 0xbc00) };
    expect(shares(fromLogits(logits, { choices: ["x", "y"] }))).toEqual({
      x: 0.880797,
      y: 0.119203,
    });
  });
});

test("fromCompletions adds up spellings but not repeats, and can average over tokens", () => {
  const half = Math.log(0.5);
  const completions = [
    { text: "a", logprob: [half, half] },
    { text: "a", logprob: [half, half] },
    { text: " a", logprob: [half, half, half] },
    { text: "b", logprob: [null] },
  ];
  expect(shares(fromCompletions(completions))).toEqual({ a: 0.375, b: 0 });
  expect(shares(fromCompletions(completions, { perToken: true }))).toEqual({ a: 0.5, b: 0 });
  expect(shares(fromCompletions([{ text: "a", logprob: [] }]))).toEqual({ a: 0 });
  expectRefusal(() => fromCompletions([{ text: "a" }]), "row 0", "logprob");
});

test("fromConfidence takes a share, not a percentage", () => {
  expect(fromConfidence("Paris", 0.8)).toEqual([{ answer: "Paris", probability: 0.8 }]);
  expectRefusal(() => fromConfidence("Paris", 80), "percentage", "80");
});
