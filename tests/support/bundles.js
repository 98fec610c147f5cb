// What an app ships when it imports some names from the package.
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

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
