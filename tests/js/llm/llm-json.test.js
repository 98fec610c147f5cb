import { fromJsonLogprobs, fromLogprobs } from "coverset";
import fc from "fast-check";
import { expect, test } from "vitest";
import { expectRefusal } from "../../support/expect.js";
import { said, shares, step, sure, tokenizers } from "../../support/replies.js";

const fieldShares = (...args) =>
  Object.fromEntries(
    Object.entries(fromJsonLogprobs(...args)).map(([path, own]) => [path, shares(own)]),
  );
const answers = (text, end, tokenize = tokenizers.words) =>
  Object.entries(fromJsonLogprobs(said(tokenize(text), text, end))).map(([path, [top]]) => [
    path,
    top?.answer,
  ]);

const person = said([
  ...sure('{"', "city", '":', ' "'),
  step({ San: 0.8, Paris: 0.125 }),
  step({ " Jose": 0.5, " Juan": 0.25 }),
  step({ '",': 0.5, '"}': 0.5 }),
  ...sure(' "', "pets", '":', ' [{"', "age", '":', " "),
  step([["1", 0.5]]),
  step([
    ["}]", 0.75],
    ["2", 0.25],
  ]),
  ...sure(',"', "note", '":"'),
  step({ Hm: 0.01 }),
  ...sure('"}'),
]);

test("each value has the probability of its own tokens, and of ending there", () => {
  expect(fieldShares(person)).toEqual({
    city: { "San Jose": 0.4 },
    "pets.0.age": { 1: 0.375 },
    note: { Hm: 0.01 },
  });
});

test.each(['"city":', '"city": "', '"city"', "city"])(
  "after %j stops at the value's end",
  (after) => {
    expect(shares(fromLogprobs(person, { after }))).toEqual({ "San Jose": 0.4 });
    const choices = ["San Jose", "San Juan"];
    expect(shares(fromLogprobs(person, { after, choices }))).toEqual({
      "San Jose": 0.4,
      "San Juan": 0.2,
    });
  },
);

test("after takes a list whole, and nothing of a value that was cut off", () => {
  expect(shares(fromLogprobs(person, { after: '"pets":' }))).toEqual({ '[{"age":1}]': 0.375 });
  for (const end of ["length", "stop"]) {
    const cut = said(sure('{"a":', '"x",', '"b":', "12"), undefined, end);
    expect(shares(fromLogprobs(cut, { after: '"a":' }))).toEqual({ x: 1 });
    expect(fromLogprobs(cut, { after: '"b":' })).toEqual([]);
  }
});

test("a field with choices has a share for each, and is there whatever the model wrote", () => {
  const choices = { city: ["San Jose", "Paris"], note: ["yes"], absent: [1] };
  expect(fieldShares(person, { choices })).toMatchObject({
    city: { "San Jose": 0.4, Paris: 0.125 },
    note: { yes: 0 },
    absent: {},
  });
  expectRefusal(() => fromJsonLogprobs(person, { choices: ["Paris"] }), "choices", "[path]");
  expectRefusal(() => fromJsonLogprobs(person, { choices: { a: [""] } }), "choices.a, row 0");
});

test.each([
  ['Sure:\n```json\n{"a": 1.50, "b": [true]}\n```', { a: "1.5", "b.0": "true" }],
  ['<think>{"a": "draft"}</think>{"a": "x\\n\\u00e9"}', { a: "x\né" }],
  [
    '{"a": null, "b": "", "c": [], "d": 9007199254740993}',
    { a: undefined, b: undefined, c: "[]", d: "9007199254740993" },
  ],
  ['{"a": 1, "a": 2, "b.c": 1, "b": {"c": 2}}', { a: undefined, "b.c": undefined }],
  ['{"a": "x", "b": "He said "no" twice"}', { a: "x" }],
  ['{"a": "x", "b": "unfinis', { a: "x" }],
  ['{"a": 1}\nOr rather:\n{"a": 2}', {}],
  ["I cannot help with that.", {}],
  ["[".repeat(9999), {}],
])("reads the fields of %j", (text, fields) => {
  expect(answers(text)).toEqual(Object.entries(fields));
});

test("agrees with JSON.parse on any object, however it is split into tokens", () => {
  const leaves = (value, path) =>
    typeof value === "object"
      ? Object.entries(value).flatMap(([key, inner]) => leaves(inner, [...path, key]))
      : [[path.join("."), String(value)]];
  const keys = fc.constantFrom("a", "b c", 'q"', "名", "__proto__");
  const scalar = fc.oneof(
    fc.integer(),
    fc.boolean(),
    fc.string({ unit: "grapheme" }).map((text) => `x${text}y`),
  );
  const { object } = fc.letrec((tie) => ({
    object: fc.dictionary(keys, tie("value"), { minKeys: 1 }),
    value: fc.oneof(
      { maxDepth: 3 },
      scalar,
      tie("object"),
      fc.array(scalar, { minLength: 1, maxLength: 3 }),
    ),
  }));
  const tokenize = fc.constantFrom(tokenizers.characters, tokenizers.bytes);
  const property = fc.property(object, fc.nat(2), tokenize, (data, indent, split) => {
    expect(answers(JSON.stringify(data, null, indent), "stop", split)).toEqual(leaves(data, []));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("after takes the outermost field with its key", () => {
  const text = '{"answer": "B", "others": [{"answer": "A"}]}';
  for (const choices of [undefined, ["A", "B"]]) {
    const read = fromLogprobs(said(tokenizers.words(text)), { after: '"answer":', choices });
    expect(read[0]).toEqual({ answer: "B", probability: 1 });
  }
});
