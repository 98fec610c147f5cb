// Writes the manual's sample data: node tests/samples/write.js
import { writeFileSync } from "node:fs";
import { sampleFiles } from "./files.js";

for (const [name, text] of Object.entries(await sampleFiles())) {
  writeFileSync(new URL(`../../docs/data/${name}`, import.meta.url), text);
}
