/** Compares as a reader would: a written number stands for whatever rounds to it. */
function checkExample(actual, written, line) {
  const matches = (value, shown) => {
    if (typeof shown === "number" && Number.isFinite(shown) && !Number.isInteger(shown)) {
      const decimals = String(shown).split(".")[1]?.length ?? 12;
      return Math.abs(value - shown) <= 0.5001 * 10 ** -decimals;
    }
    if (typeof shown !== "object" || shown === null) return value === shown;
    if (Array.isArray(shown) && value?.length !== shown.length) return false;
    return Object.keys(shown).every((key) => matches(value?.[key], shown[key]));
  };
  if (matches(actual, written)) return;
  console.error(line, "\nbut it is", actual);
  process.exitCode = 1;
}

/** The `js` blocks of a Markdown page as one module, with `// =>` comments turned into checks. */
export function exampleProgram(markdown) {
  const blocks = [...markdown.matchAll(/^```js\n(.*?)^```/gms)].map((match) => match[1]);
  if (blocks.length === 0) return undefined;
  const checked = blocks
    .join("\n")
    .replace(/^(.+);\s*\/\/ => (.+)$/gm, (line, expression, written) => {
      return `checkExample(${expression}, ${written}, ${JSON.stringify(line)});`;
    });
  return `${checked}\n${checkExample}`;
}
