// What an app ships when it imports some names from the package.
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

/** What an app imports, and the most that it may then ship, in KB gzipped. */
export const BUDGETS = [
  ["SplitConformal", 70],
  ["ConformalClassifier", 70],
  ["AnswerGate, fromLogprobs", 90],
  ["CTI", 90],
  ["AdaptiveConformal", 90],
  ["fitRegression", 150],
  ["restore", 320],
  ["*", 320],
];

/** The minified bundle of a module that exports only these names, or "*". */
export async function bundleOf(names) {
  const exported = names === "*" ? names : `{ ${names} }`;
  const { outputFiles, metafile } = await build({
    stdin: {
      contents: `export ${exported} from "coverset";`,
      resolveDir: fileURLToPath(new URL("../..", import.meta.url)),
    },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    metafile: true,
  });
  const [{ text }] = outputFiles;
  return { text, metafile, kilobytes: gzipSync(text).length / 1000 };
}
