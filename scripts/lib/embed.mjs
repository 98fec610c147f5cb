// Writes bytes as ASCII that gzips to within about 1% of the bytes themselves; base64 adds 30%.
// The commonest bytes get one character each and the rest two, so repeats stay aligned.

const FIRST = "#".charCodeAt(0);
const SINGLES = 88;
const PER_PREFIX = 56;

/**
 * One code for all of these WebAssembly modules. `decoder` is the source of `compile(text)`.
 * @param {Buffer[]} modules
 */
export function embed(modules) {
  const counts = new Uint32Array(256);
  for (const bytes of modules) for (const byte of bytes) counts[byte]++;
  const byRank = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  /** @type {string[]} */
  const codes = [];
  byRank.forEach((byte, rank) => {
    const rest = rank - SINGLES;
    const digits = rest < 0 ? [rank] : [SINGLES + Math.floor(rest / PER_PREFIX), rest % PER_PREFIX];
    codes[byte] = String.fromCharCode(...digits.map((digit) => FIRST + digit));
  });
  const decoder = `
    function decode(bytes, byRank) {
      let to = 0;
      for (let from = 0; from < bytes.length; to++) {
        let rank = bytes[from++] - ${FIRST};
        if (rank >= ${SINGLES}) rank += (rank - ${SINGLES}) * ${PER_PREFIX - 1} + bytes[from++] - ${FIRST};
        bytes[to] = byRank[rank];
      }
      return to;
    }
    export function compile(text) {
      const bytes = new TextEncoder().encode(text);
      return new WebAssembly.Module(bytes.subarray(0, decode(bytes, new Uint8Array([${byRank}]))));
    }`;
  // Inside the function, the text would be scanned again on the first call.
  const sources = modules.map(
    (bytes) => `
    const text = ${JSON.stringify(Array.from(bytes, (byte) => codes[byte]).join(""))};
    export default () => compile(text);`,
  );
  return { decoder, sources };
}
