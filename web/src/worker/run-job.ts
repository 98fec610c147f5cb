// One worker runs the jobs in turn. WebAssembly cannot be interrupted, so cancelling replaces it.
import { proxy, type Remote, wrap } from "comlink";
import { DownloadError, isDownloadError } from "../../../workbench/base/download";
import type { Report } from "../../../workbench/base/report";
import type { Input, JobName, Output } from "./jobs";
import type { Run } from "./worker";
import workerUrl from "./worker.ts?chunk";

/** A cancelled job may run on this long, which spares the worker and what it has cached. */
const GRACE_MS = 400;

let current: { worker: Worker; run: Remote<Run> } | undefined;
let queue: Promise<unknown> = Promise.resolve();

function start(): NonNullable<typeof current> {
  const worker = new Worker(workerUrl, { type: "module" });
  return { worker, run: wrap<Run>(worker) };
}

function runNow(
  name: JobName,
  input: unknown,
  report: Report,
  signal: AbortSignal,
): Promise<unknown> {
  signal.throwIfAborted();
  current ??= start();
  const { worker, run } = current;
  let settled = false;
  return new Promise((resolve, reject) => {
    const stop = (reason: unknown): void => {
      if (settled) return;
      worker.terminate();
      current = undefined;
      reject(reason);
    };
    worker.onerror = () =>
      stop(new DownloadError("The background worker stopped, or could not be downloaded."));
    signal.addEventListener("abort", () => setTimeout(stop, GRACE_MS, signal.reason));
    // A worker remembers a module that failed to load, so only a new one can try again.
    run(name, input, proxy(report)).then(resolve, (error) =>
      (isDownloadError(error) ? stop : reject)(error),
    );
  }).finally(() => {
    settled = true;
  });
}

export function runJob<Name extends JobName>(
  name: Name,
  input: Input<Name>,
  report: Report,
  signal: AbortSignal,
): Promise<Output<Name>> {
  const turn = queue.then(() => runNow(name, input, report, signal));
  queue = turn.catch(() => undefined);
  return turn as Promise<Output<Name>>;
}
