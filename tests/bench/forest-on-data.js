// node tests/bench/forest-on-data.js <python>: the forest against scikit-learn's, on 45,730 real rows.
import * as api from "../../dist/index.js";
import { seeded } from "../support/random.js";
import { readCsv } from "../support/real-data.js";
import { matrix, vector } from "./inputs.js";
import { jobs } from "./jobs/tables.js";
import { measure } from "./measure.js";
import { startPeers } from "./python.js";
import { tableHead, tableRow } from "./report.js";
import { figure } from "./summary.js";

const rows = seeded(1).shuffled(readCsv("bio.csv").map(Object.values));
const cut = 0.8 * rows.length;
const parts = [rows.slice(0, cut), rows.slice(cut)].map((part) => ({
  features: matrix(part.length, 9, (i, j) => part[i][j]),
  y: vector(part.length, (i) => part[i][9]),
}));

// The harness asks for the rows to fit, and then for the rows to predict.
let requests = 0;
const forest = jobs.find((job) => job.peers === "regression_forest");
const job = { ...forest, area: "tables", data: () => parts[requests++ % 2] };

const peers = await startPeers(process.argv[2] ?? "python");
const ours = measure(api, job, "large", ["typed"]);
const results = [
  { name: "Coverset", ms: ours.typed, answer: ours.answer },
  ...(await peers.measure(job, "large")),
];
peers.stop();
console.log(`
## The forest on real data

Each forest has 100 trees, and is fitted to 80% of the 45,730 protein structures (Rana, UCI) and tested on the rest.

${tableHead(["Forest", "Seconds", "Root mean square error"])}`);
for (const { name, ms, answer } of results)
  console.log(tableRow([name, figure(ms / 1000), answer?.[0].toFixed(2)]));
