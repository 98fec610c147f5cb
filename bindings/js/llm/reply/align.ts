// Places a completion's tokens in the text of its answer, so that reasoning is never read for it.
import type { Generation, Token } from "../formats/generation.js";
import { endOfOpeningJson } from "./json.js";
import { outsideReasoning, SPECIAL_TOKEN, type Span } from "./reasoning.js";
import { HAS_WORD } from "./words.js";

export interface Reply {
  /** The answer's text, without reasoning. */
  text: string;
  /** All the completion's tokens. Those from `first` up to `last` wrote the text or ended it. */
  tokens: readonly Token[];
  first: number;
  last: number;
  /** Each token's place in the text. Parts of one character share its place. */
  starts: number[];
  ends: number[];
  /** The text may have gone on. */
  cut: boolean;
}

/** A token that holds part of a character, as servers write it when they give no bytes. */
const BROKEN = /\ufffd|\\x[89a-f][\da-f]|<0x[89a-f][\da-f]>/i;
const END_MARK = /^\s*(?:[<[].{2,40}[>\]]\s*)?$/;
/** A server may list the tokens of a stop sequence, and leave its text out. */
const LONGEST_STOP = 12;

/** Servers lose spaces, or write them as SentencePiece and GPT-2 do, so none is compared. */
function isSpace(code: number): boolean {
  return code <= 32 || code === 0x2581 || code === 0x120 || code === 0x10a;
}

function skipSpacesBack(text: string, end: number): number {
  let at = end;
  while (at > 0 && isSpace(text.charCodeAt(at - 1))) at--;
  return at;
}

const NO_BYTES: readonly number[] = [];
const isWide = (byte: unknown) => typeof byte === "number" && byte > 0x7f;

/** The bytes of a token that may hold part of a character. Any other token's text says it all. */
export function bytesOf({ entry: { bytes } }: Token): readonly number[] {
  const wide = Array.isArray(bytes) && bytes.length < 4096 && bytes.some(isWide);
  return wide && bytes.every(Number.isInteger) ? bytes : NO_BYTES;
}

/** Each token's text. All the tokens of a split character but the last have none. */
function piecesOf(tokens: readonly Token[]): string[] {
  let decoder: TextDecoder | undefined;
  return tokens.map((token) => {
    const bytes = bytesOf(token);
    if (bytes.length === 0) return token.token;
    decoder ??= new TextDecoder();
    return decoder.decode(new Uint8Array(bytes), { stream: true });
  });
}

/**
 * Matches a piece against the text that ends at `end`. Gives where it starts there, or -1. It may
 * begin before the text does, as ">B" does after "</think", but not in the middle of a word.
 */
function matchBack(piece: string, text: string, end: number): number {
  let at = end;
  for (let i = piece.length - 1; i >= 0; i--) {
    const code = piece.charCodeAt(i);
    if (isSpace(code)) continue;
    at = skipSpacesBack(text, at);
    if (at === 0) return HAS_WORD.test(piece[i]) && !/\s/.test(piece[i + 1]) ? -1 : 0;
    if (text.charCodeAt(--at) !== code) return -1;
  }
  return at;
}

/** Broken tokens stand for the few characters between their neighbours. Gives their start, or -1. */
function matchBroken(before: string, room: number, text: string, end: number): number {
  for (let at = end - 1; at >= Math.max(end - room, 0); at--) {
    if (at === 0 || (before && matchBack(before, text, at) >= 0)) return at;
  }
  return -1;
}

const isUnfinished = (piece: string, token: Token) =>
  bytesOf(token).length > 0 && /^ *$/.test(piece);

/** Places the tokens before `last` so that they end with the text. Gives the first one, or -1. */
function place(pieces: readonly string[], last: number, { text, tokens, starts, ends }: Reply) {
  let at = skipSpacesBack(text, text.length);
  let i = last;
  for (; at > 0; at = skipSpacesBack(text, at)) {
    if (i === 0) return -1;
    let from = i - 1;
    let start = matchBack(pieces[from], text, at);
    if (start < 0 && BROKEN.test(pieces[from])) {
      while (from > 0 && BROKEN.test(pieces[from - 1])) from--;
      let before = from - 1;
      while (before >= 0 && !pieces[before].trim()) before--;
      const room = pieces.slice(from, i).join(" ").length + 1;
      start = matchBroken(pieces[before] ?? "", room, text, at);
    }
    if (start < 0) return -1;
    if (start < at) while (from > 0 && isUnfinished(pieces[from - 1], tokens[from - 1])) from--;
    for (; i > from; i--) {
      starts[i - 1] = start;
      ends[i - 1] = at;
    }
    at = start;
  }
  return i;
}

/** Places tokens that spell the text exactly. `from` is where the first one starts. */
function placeByLength(pieces: readonly string[], { tokens, starts, ends }: Reply, from = 0): void {
  for (let i = 0, offset = from; i < pieces.length; i++) {
    starts[i] = Math.max(offset, 0);
    offset += pieces[i].length;
    ends[i] = offset + Number(isUnfinished(pieces[i], tokens[i]));
  }
}

/** Sets `first` and `last` to the tokens that wrote the text, if they can be told. */
function align(pieces: readonly string[], reply: Reply): boolean {
  if (pieces.join("") === reply.text) {
    placeByLength(pieces, reply);
    return true;
  }
  let onlyMarks = true;
  for (let last = pieces.length; last > Math.max(pieces.length - LONGEST_STOP, 0); last--) {
    const first = place(pieces, last, reply);
    if (first >= 0) {
      // Before a stop sequence the text must stand alone, or it may be a part of the reasoning.
      const before = onlyMarks ? "" : pieces.slice(0, first).join("");
      const { start, end } = outsideReasoning(`${before}.`);
      if (end > 0 && !before.slice(start).replace(SPECIAL_TOKEN, "").trim()) {
        reply.first = first;
        reply.starts.fill(reply.text.length, last);
        reply.ends.fill(reply.text.length, last);
        return true;
      }
    }
    onlyMarks &&= END_MARK.test(pieces[last - 1]);
  }
  return false;
}

function replyOf(text: string, { tokens, ending }: Generation): Reply {
  const starts = new Array<number>(tokens.length).fill(0);
  const cut = ending === "cut" || ending === "unreported";
  return { text, tokens, first: 0, last: tokens.length, starts, ends: starts.slice(), cut };
}

/** The answer of a completion with its tokens, or nothing if it has none or they do not fit it. */
export function readReply(generation: Generation): Reply | undefined {
  if (generation.refused || generation.tools) return undefined;
  const pieces = piecesOf(generation.tokens);
  const message = generation.text ?? pieces.join("");
  const { start, end } = outsideReasoning(message, endOfOpeningJson(message));
  const text = message.slice(start, end).replace(SPECIAL_TOKEN, "");
  if (!text.trim()) return undefined;
  // Reasoning may follow the answer too. Its tokens are placed, and then left out.
  const reply = replyOf(text + message.slice(end).replace(SPECIAL_TOKEN, ""), generation);
  if (!align(pieces, reply)) return undefined;
  if (end < message.length)
    reply.last = tokensOf(reply, { start: 0, end: text.trimEnd().length })[1];
  reply.text = text;
  return reply;
}

/** A lone tool call as a reply that is the tool's name, where the server lists the call's tokens. */
export function readToolName(generation: Generation): Reply | undefined {
  const [name, another] = generation.tools ?? [];
  if (generation.refused || typeof name !== "string" || another) return undefined;
  const pieces = piecesOf(generation.tokens);
  const written = pieces.join("");
  // The reasoning may name the tool too. In gpt-oss the call has the last channel.
  const channel = written.lastIndexOf("<|channel|>");
  const call = channel >= 0 ? channel : outsideReasoning(written).start;
  const at = written.indexOf(name, call);
  if (at < 0 || at !== written.lastIndexOf(name)) return undefined;
  const reply = replyOf(name, generation);
  placeByLength(pieces, reply, -at);
  return reply;
}

/** The first token whose start or end is past this offset. */
function firstPast({ first, last }: Reply, places: readonly number[], offset: number): number {
  let [low, high] = [first, last];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (places[middle] > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The tokens that wrote a span: the first, and one past the last. */
export function tokensOf(reply: Reply, { start, end }: Span): [number, number] {
  return [firstPast(reply, reply.ends, start), firstPast(reply, reply.starts, end - 1)];
}
