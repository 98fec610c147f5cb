// Writes WebAssembly as ASCII that gzips to less than the bytes themselves; base64 would add 30%.
//
// bindings/embind/unpack.cpp deals the bytes out to streams, and reads the text back. Each stream is cut
// into tokens of up to six bytes. The commonest get one character and the rest two.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stop } from "./shell.mjs";

const [FIRST, SINGLES, PER_PREFIX, PER_STREAM] = ["#".charCodeAt(0), 87, 56, 384];
const MOST_TOKENS = SINGLES + ("~".charCodeAt(0) + 1 - FIRST - SINGLES) * PER_PREFIX;
/** For each stream, how many tokens have several bytes. */
const JOINED = [48, 48, 8, 0, 16, 8, 0, 4, 4, 0, 0];
/** How many are ranked by their count. The other bytes follow in order, which costs no table. */
const RANKED = [112, 64, 88, 0, 64, 40, 88, 24, 8, 80, 0];
/** Places in the unpacker's memory. */
const [READERS, TOKENS, MODULE] = [5120, 5376, 39_168];

/** A token is its bytes, the first lowest, under a 1. @param {number} token */
const bitsOf = (token) => Math.log2(token) & ~7;

/** Each stream's bytes, as tokens. @param {Buffer} bytes @param {Buffer} packer */
function divide(bytes, packer) {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(packer)));
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  const walk = /** @type {(...words: number[]) => number} */ (exports.walk);
  memory.grow(Math.ceil((3 * bytes.length) / 65_536));
  const heap = new Uint8Array(memory.buffer);
  const dealt = MODULE + bytes.length + 1;
  heap.set(bytes, MODULE);
  heap[dealt - 1] = 255;
  const end = walk(MODULE, 0, 0, dealt);
  /** @type {number[][]} */
  const streams = RANKED.map(() => []);
  for (let at = dealt; at < end; at += 2) streams[heap[at] ?? 0]?.push(256 + (heap[at + 1] ?? 0));
  return streams;
}

/** @param {number[]} tokens */
function commonestFirst(tokens) {
  const counts = new Map();
  for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([token]) => token);
}

/** The token for two in a row, or 0 if they are too long. */
function pairOf(first = 0, second = 0) {
  const bits = bitsOf(first);
  return second > 0 && bits + bitsOf(second) <= 48 ? first + (second - 1) * 2 ** bits : 0;
}

/** Makes one token of the commonest pair. @param {number[][]} texts */
function joinCommonest(texts) {
  const pairs = texts.map((text) => text.map((token, at) => pairOf(token, text[at + 1])));
  const [best] = commonestFirst(pairs.flat().filter(Boolean));
  return texts.map((text, index) => {
    const joined = [];
    for (let at = 0; at < text.length; at++) {
      joined.push(pairs[index]?.[at] === best ? pairs[index]?.[at++] : text[at]);
    }
    return /** @type {number[]} */ (joined);
  });
}

/** @param {number[]} tokens @param {number[]} ranked */
function spell(tokens, ranked) {
  const byRank = new Set([...ranked, ...Array.from({ length: 256 }, (_, byte) => 256 + byte)]);
  if (byRank.size > MOST_TOKENS) stop("A stream has too many tokens.");
  const codes = new Map();
  for (const token of byRank) {
    const rest = codes.size - SINGLES;
    const digits = rest < 0 ? [codes.size] : [SINGLES + rest / PER_PREFIX, rest % PER_PREFIX];
    codes.set(token, String.fromCharCode(...digits.map((digit) => FIRST + Math.floor(digit))));
  }
  return tokens.map((token) => codes.get(token) ?? stop("A token has no code.")).join("");
}

/** @param {Buffer} unpacker @param {number[][]} ranked */
const decoderOf = (unpacker, ranked) => `
  const ranked = ${JSON.stringify(ranked.map((tokens) => tokens.map((token) => token - 256)))};
  let unpacker;
  export function compile(length, ...texts) {
    if (!unpacker) {
      unpacker = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array([${[...unpacker]}]))).exports;
      ranked.forEach((first, stream) => new Float64Array(unpacker.memory.buffer, ${TOKENS} + ${8 * PER_STREAM} * stream)
        .set([...new Set([...first, ...Array(256).keys()])].map((token) => token + 256)));
    }
    const { memory, walk } = unpacker;
    // The text and the module that follows it each take less than twice the length that was packed.
    memory.grow(Math.max(0, (${MODULE} + 4 * length - memory.buffer.byteLength >> 16) + 1));
    const heap = new Uint8Array(memory.buffer);
    const encoder = new TextEncoder();
    let used = ${MODULE};
    texts.forEach((text, stream) => {
      new Int32Array(heap.buffer, ${READERS} + 16 * stream).set([used, 0, 0, 0]);
      used += encoder.encodeInto(text, heap.subarray(used)).written;
    });
    return new WebAssembly.Module(heap.subarray(used, walk(used, ${READERS}, ${TOKENS}, 0)));
  }`;

/**
 * One code for all of these modules. `decoder` is the source of `compile(length, ...texts)`, and each
 * module has a text for each stream.
 * @param {Buffer[]} modules @param {string} built
 */
export function embed(modules, built) {
  const unpacker = readFileSync(join(built, "unpack.wasm"));
  const packer = readFileSync(join(built, "pack.wasm"));
  const divided = modules.map((bytes) => divide(bytes, packer));
  const streams = RANKED.map((count, stream) => {
    let texts = divided.map((streams) => streams[stream] ?? []);
    for (let pair = 0; pair < (JOINED[stream] ?? 0); pair++) texts = joinCommonest(texts);
    const ranked = commonestFirst(texts.flat()).filter((token, at) => at < count || token >= 512);
    return { ranked, spelled: texts.map((text) => spell(text, ranked)) };
  });
  return {
    decoder: decoderOf(
      unpacker,
      streams.map(({ ranked }) => ranked),
    ),
    texts: modules.map((_, index) => streams.map(({ spelled }) => spelled[index] ?? "")),
  };
}
