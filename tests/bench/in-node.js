// Measures one job in a process of its own, so that no job inherits another's heap or compiled code.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { jobs } from "./catalog.js";
import { measure } from "./measure.js";

const self = fileURLToPath(import.meta.url);

export function measureInNode(job, size, shapes, { alone = false } = {}) {
  const request = JSON.stringify({ name: job.name, size, shapes, alone });
  const reply = execFileSync("node", ["--expose-gc", self, request], {
    stdio: ["ignore", "pipe", 2],
  });
  return JSON.parse(reply, (_, value) => (/^-?Infinity$/.test(value) ? Number(value) : value));
}

if (process.argv[1] === self) {
  const { name, size, shapes, alone } = JSON.parse(process.argv[2]);
  const api = await import("../../dist/index.js");
  const job = jobs.find((candidate) => candidate.name === name);
  const result = measure(api, job, size, shapes, { alone });
  console.log(
    JSON.stringify(result, (_, value) => (Math.abs(value) === Infinity ? `${value}` : value)),
  );
}
