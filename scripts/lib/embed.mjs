// Writes WebAssembly as ASCII that gzips to less than the bytes themselves; base64 would add 30%.
//
// The operands of the commonest instructions go to streams of their own, which leaves longer repeats
// in each. In each stream the commonest bytes get one character and the rest two, so that repeats stay
// aligned. Any bytes survive this, whether or not they really are instructions.

const FIRST = "#".charCodeAt(0);
const SINGLES = 88;
const PER_PREFIX = 56;
/**
 * The stream of the byte after this one, with -1 for stream 0 and then the stream of offsets. A number
 * follows local.get, set or tee (32 to 34), i32.const (65) and call (16). A load or a store (40 to 62)
 * has an alignment and then an offset. The top bit of a byte says that its number goes on.
 */
const NEXT_STREAM = `stream < 0 ? 4 : stream > 0 ? (byte > 127 ? stream : 0)
  : byte > 31 && byte < 35 ? 1 : byte === 65 ? 2 : byte === 16 ? 3 : byte > 39 && byte < 63 ? -1 : 0`;
const nextStream = new Function("stream", "byte", `return ${NEXT_STREAM}`);

/** @param {Buffer} bytes */
function divide(bytes) {
  /** @type {number[][]} */
  const streams = RANKED.map(() => []);
  let stream = 0;
  for (const byte of bytes) {
    streams[Math.max(stream, 0)]?.push(byte);
    stream = nextStream(stream, byte);
  }
  return streams;
}

/** How many bytes of each stream are ranked by their count. The rest follow in order, which costs no table. */
const RANKED = [88, 8, 40, 8, 32];

/** @param {number[]} bytes @param {number} count */
function commonestOf(bytes, count) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte]++;
  return [...counts.keys()].sort((a, b) => counts[b] - counts[a]).slice(0, count);
}

/** @param {number[]} bytes @param {number[]} byRank */
function spell(bytes, byRank) {
  /** @type {string[]} */
  const codes = [];
  byRank.forEach((byte, rank) => {
    const rest = rank - SINGLES;
    const digits = rest < 0 ? [rank] : [SINGLES + Math.floor(rest / PER_PREFIX), rest % PER_PREFIX];
    codes[byte] = String.fromCharCode(...digits.map((digit) => FIRST + digit));
  });
  return bytes.map((byte) => codes[byte]).join("");
}

/**
 * One code for all of these modules. `decoder` is the source of `compile(length, ...texts)`, and each
 * module has a text for each stream.
 * @param {Buffer[]} modules
 */
export function embed(modules) {
  const divided = modules.map(divide);
  const commonest = RANKED.map((count, stream) =>
    commonestOf(
      divided.flatMap((streams) => streams[stream]),
      count,
    ),
  );
  const rankings = commonest.map((first) => [...new Set([...first, ...Array(256).keys()])]);
  const decoder = `
    const commonest = ${JSON.stringify(commonest)};
    let ranks;
    function decode(codes, byRank, next, bytes) {
      for (let to = 0, stream = 0; to < bytes.length; to++) {
        const from = stream < 0 ? 0 : stream;
        let rank = codes[next[from]++] - ${FIRST};
        if (rank >= ${SINGLES}) rank += (rank - ${SINGLES}) * ${PER_PREFIX - 1} + codes[next[from]++] - ${FIRST};
        const byte = (bytes[to] = byRank[256 * from + rank]);
        stream = ${NEXT_STREAM};
      }
      return bytes;
    }
    export function compile(length, ...texts) {
      const encoder = new TextEncoder();
      const codes = new Uint8Array(2 * length);
      let used = 0;
      const starts = Int32Array.from(texts, (text) => (used += encoder.encodeInto(text, codes.subarray(used)).written) - text.length);
      ranks ??= new Uint8Array(commonest.flatMap((first) => [...new Set([...first, ...Array(256).keys()])]));
      return new WebAssembly.Module(decode(codes, ranks, starts, new Uint8Array(length)));
    }`;
  const texts = divided.map((streams) =>
    streams.map((bytes, stream) => spell(bytes, rankings[stream])),
  );
  return { decoder, texts };
}
