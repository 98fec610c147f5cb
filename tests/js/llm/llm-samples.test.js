import { AnswerGate, fromConfidence, fromSamples } from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal } from "../../support/expect.js";
import { times } from "../../support/random.js";
import { shares } from "../../support/replies.js";

describe("fromSamples", () => {
  test("counts blank samples against every answer", () => {
    expect(fromSamples(["41", "42", " 42\n", 42, "", null, undefined, "__proto__"])).toEqual([
      { answer: "42", probability: 3 / 8, samples: 8 },
      { answer: "41", probability: 1 / 8, samples: 8 },
      { answer: "__proto__", probability: 1 / 8, samples: 8 },
    ]);
    expectRefusal(() => fromSamples([]), "at least 1");
  });

  test("takes neither a refusal nor a whole response for an answer", () => {
    const message = { role: "assistant", content: null, refusal: "No." };
    expect(fromSamples([message, "B"])).toEqual([{ answer: "B", probability: 0.5, samples: 2 }]);
    expectRefusal(() => fromSamples([{ choices: [{ message }] }]), "row 0", "whole response");
  });

  test("normalizes, but never turns a blank or unreadable sample into an answer", () => {
    expect(shares(fromSamples(["1.50", "1.5", "", "no idea"], { normalize: Number }))).toEqual({
      1.5: 0.5,
    });
    expect(expectRefusal(() => fromSamples(["a"], { normalize: JSON.parse }), "row 0").code).toBe(
      "callback-failed",
    );
    expectRefusal(() => fromSamples(["a"], { normalize: async (text) => text }), "promise");
  });

  test("takes one tool call as one answer, whatever its API, id and key order", () => {
    const [name, input, text] = [
      "find",
      { b: [1, { y: 2, x: 1 }], a: "é" },
      '{"a": "é", "b": [1, {"x": 1, "y": 2}]}',
    ];
    const calls = [
      { id: "call_1", type: "function", function: { name, arguments: text } },
      { type: "function_call", call_id: "call_2", name, arguments: text },
      { type: "tool_use", id: "toolu_3", name, input },
      { type: "tool-call", toolCallId: "4", toolName: name, input },
      { functionCall: { name, args: input } },
      { id: "5", name, args: input },
      { id: "6", type: "tool_call", name, args: input },
      { id: "7", type: "function", function: { name, arguments: text, parsed_arguments: input } },
      { id: "8", type: "custom", custom: { name, input: text } },
      `{"name": "find", "arguments": ${text}}`,
    ];
    expect(fromSamples(calls)).toEqual([
      {
        answer: '{"arguments":{"a":"é","b":[1,{"x":1,"y":2}]},"name":"find"}',
        probability: 1,
        samples: 10,
      },
    ]);
    expect(fromSamples([[calls[0]], [calls[2]]])).toHaveLength(1);
  });

  test("takes parallel calls in any order, and a message for what it says", () => {
    const call = (name, id) => ({ id, type: "function", function: { name, arguments: "" } });
    const [ab, ba] = [
      [call("a", "1"), call("b", "2")],
      [call("b", "3"), call("a", "4")],
    ];
    const message = { role: "assistant", content: "One moment.", tool_calls: ba };
    expect(shares(fromSamples([ab, ba, message, [...ab, ab[0]]]))).toEqual({
      '[{"arguments":{},"name":"a"},{"arguments":{},"name":"b"}]': 0.75,
      '[{"arguments":{},"name":"a"},{"arguments":{},"name":"a"},{"arguments":{},"name":"b"}]': 0.25,
    });
    const texts = [
      { role: "assistant", content: "B", tool_calls: [] },
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking: "A" },
          { type: "text", text: "B" },
        ],
      },
      { role: "model", parts: [{ thought: true, text: "A" }, { text: "B" }] },
      { role: "assistant", content: [{ type: "refusal", refusal: "No." }] },
    ];
    expect(shares(fromSamples(texts))).toEqual({ B: 0.75 });
  });

  test("takes arguments that are broken or nested past the limit as text", () => {
    for (const text of ['{"a":', "[".repeat(99) + "]".repeat(99)]) {
      const [{ answer }] = fromSamples([{ function: { name: "f", arguments: text } }]);
      expect(JSON.parse(answer).arguments).toBe(text);
    }
  });

  test("keeps different data apart", () => {
    const different = [
      '{"id":9007199254740993}',
      '{"id":9007199254740992}',
      "[1,2]",
      "[2,1]",
      '["1",2]',
      "[1e999]",
      "[null]",
      '{"__proto__":1}',
      "{}",
      { name: "a", args: 1, id: 1 },
      { name: "a", args: 1, id: 2 },
      { id: "1", name: "Al" },
      { id: "2", name: "Al" },
      { role: "assistant", name: "Al" },
      { role: "assistant", name: "Bo" },
      [
        { name: "f", args: {} },
        { text: "x", size: 1 },
      ],
      [
        { name: "f", args: {} },
        { text: "x", size: 2 },
      ],
      { function: { name: "f", line: 1 } },
      { function: { name: "f", line: 2 } },
    ];
    expect(fromSamples(different)).toHaveLength(different.length);
    const cyclic = {};
    cyclic.self = cyclic;
    for (const sample of [cyclic, new Map([[1, 2]]), Number.NaN, () => 1]) {
      expectRefusal(() => fromSamples(["a", sample]), "samples, row 1");
    }
  });
});

describe("a gate on samples", () => {
  const agreeing = (count) => fromSamples(times(count, () => "yes"));
  const examples = (rows, count, group) =>
    times(rows, () => ({ candidates: agreeing(count), truth: "yes", group }));
  const throughJson = (value) => JSON.parse(JSON.stringify(value));

  test.each([{ maxError: 0.1 }, { alpha: 0.1 }])("defers on fewer, also when saved: %j", (rule) => {
    const gate = AnswerGate.restore(
      throughJson(AnswerGate.calibrate(throughJson(examples(60, 10)), rule)),
    );
    for (const count of [10, 11]) expect(gate.decide(agreeing(count)).answer).toBe("yes");
    for (const candidates of [agreeing(1), throughJson(agreeing(9)), fromConfidence("yes", 1)]) {
      expect(gate.decide(candidates)).toMatchObject({
        action: "defer",
        reason: "too-few-samples",
        message: expect.stringContaining("10 samples"),
        unbounded: true,
        set: ["yes"],
      });
    }
  });

  test("is not loosened by a stray example, which it neither answers nor counts as evidence", () => {
    const gate = AnswerGate.calibrate([...examples(99, 10), ...examples(1, 1)]);
    expect(gate.decide(agreeing(1)).reason).toBe("too-few-samples");
    expect(gate.answerRate).toBe(0.99);
    const padded = AnswerGate.calibrate([...examples(21, 10), ...examples(1, 1)]);
    const needed = (rows) => AnswerGate.calibrate(examples(rows, 10)).summary().examplesNeeded;
    expect(padded.summary().examplesNeeded).toBe(Math.ceil((needed(21) * 22) / 21));
  });

  test("takes the numbers that calibration often had, in each group", () => {
    const gate = AnswerGate.calibrate([
      ...examples(30, 10, "a"),
      ...examples(30, 5, "a"),
      ...examples(60, 20, "b"),
    ]);
    const action = (count, group) => gate.decide(agreeing(count), { group }).action;
    expect([action(5, "a"), action(4, "a"), action(10, "b")]).toEqual(["answer", "defer", "defer"]);
  });

  test("refuses a number of samples that is none", () => {
    const candidates = [{ answer: "yes", probability: 1, samples: 2.5 }];
    expectRefusal(
      () => AnswerGate.calibrate([{ candidates, truth: "yes" }]),
      "row 0",
      "samples",
      "2.5",
    );
  });
});

test("a message's parts count as its text, without ids and reasoning", () => {
  const content = [{ type: "output_text", text: "B" }];
  const samples = [
    [
      { type: "reasoning", id: "rs_1", summary: [] },
      { type: "message", id: "msg_1", role: "assistant", content },
    ],
    [
      { type: "thinking", thinking: "A?", signature: "x" },
      { type: "text", text: "B" },
    ],
    [{ thought: true, text: "C?" }, { text: "B" }],
  ];
  expect(shares(fromSamples(samples))).toEqual({ B: 1 });
  const data = [{ text: "Hi", type: "message" }];
  expect(shares(fromSamples([data]))).toEqual({ [JSON.stringify(data)]: 1 });
});

test("every provider's whole response is refused, and data that resembles one is not", () => {
  const message = { role: "assistant", content: "B" };
  const content = { role: "model", parts: [{ text: "B" }] };
  for (const response of [
    { candidates: [{ content }] },
    { done: true, message },
    { index: 1, message },
  ]) {
    expectRefusal(() => fromSamples([response]), "whole response");
  }
  const data = { choices: [{ message: "Hi" }] };
  expect(shares(fromSamples([data]))).toEqual({ [JSON.stringify(data)]: 1 });
});
