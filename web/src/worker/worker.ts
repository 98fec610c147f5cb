import { expose } from "comlink";
import { downloading } from "../../../workbench/base/download";
import type { Report } from "../../../workbench/base/report";
import { type JobName, jobs } from "./jobs";

const REPORT_EVERY_MS = 80;

async function run(name: JobName, input: unknown, report: Report): Promise<unknown> {
  const work = (await downloading<unknown>("A part of this page", jobs[name]())) as (
    input: unknown,
    report: Report,
  ) => unknown;
  let reported = performance.now();
  return work(input, (done) => {
    if (performance.now() - reported < REPORT_EVERY_MS) return;
    reported = performance.now();
    report(done);
  });
}

export type Run = typeof run;

expose(run);
