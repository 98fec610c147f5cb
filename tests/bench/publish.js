// Writes a whole run into the docs: its tables, its chart, and the marked parts of the summary page.
import { readFileSync, writeFileSync } from "node:fs";
import { chart } from "./chart.js";
import { tableHead, tableRow } from "./report.js";
import { aimOf, fallsShort, headline, headlineMethods, speedUp, speedUpText } from "./summary.js";

const inDocs = (name) => new URL(`../../docs/${name}`, import.meta.url);

const PREFACE = `# Benchmark tables

\`npm run bench -- --all\` writes this page. [Benchmarks](benchmarks.md) gives the method and a summary.

| Column | What is timed |
|---|---|
| First | The first call in a new Node process, which also starts and compiles the code. A peer's first call comes after its imports, in a process that has run other jobs. |
| Typed | Typed arrays and tensors in a steady loop in Node, or objects where a method takes those. The speed-up is the peer's time over this one. |
| Plain | The same with \`number[]\` and \`number[][]\` |
| Nested | The same with an array of typed rows |
| Chromium | Typed arrays and tensors in a steady loop in a page |
| Floor | Only copying the inputs, and making new arrays as large as the result's. For objects, only reading one number of each. |
`;

const shortfalls = (rows) =>
  [
    tableHead(["Job", "Fastest peer", "Speed-up", "Aim"]),
    ...rows
      .filter(fallsShort)
      .sort((a, b) => speedUp(a) - speedUp(b))
      .map((row) => tableRow([row.job.name, row.peer.name, speedUpText(row), aimOf(row)])),
  ].join("\n");

export function publish(tables, largeRows) {
  writeFileSync(inDocs("benchmark-tables.md"), `${PREFACE}\n${tables}\n`);
  writeFileSync(inDocs("benchmarks.svg"), chart(headlineMethods(largeRows)));
  const parts = { headline: headline(largeRows), shortfalls: shortfalls(largeRows) };
  const page = readFileSync(inDocs("benchmarks.md"), "utf8").replace(
    /<!-- (\w+) -->.*?<!-- end -->/gs,
    (_, name) => `<!-- ${name} -->\n\n${parts[name]}\n\n<!-- end -->`,
  );
  writeFileSync(inDocs("benchmarks.md"), page);
}
