import { useEffect, useMemo, useState } from "preact/hooks";
import { isDownloadError } from "../../../workbench/base/download";
import type { Input, JobName, Output } from "./jobs";
import { runJob } from "./run-job";

interface Outcome {
  status: "running" | "done" | "failed" | "cancelled";
  progress?: number;
  error?: string;
  /** The failure was a download's, so another try may work. */
  passing?: boolean;
}

export interface Job<Result> extends Outcome {
  /** The result for this very input. */
  result: Result | undefined;
  /** The last result for any input, to show while the next one is on its way. */
  latest: Result | undefined;
  cancel(): void;
  retry(): void;
}

/** Runs a job in the worker whenever its input, compared as JSON, changes. */
export function useJob<Name extends JobName>(
  name: Name,
  input: Input<Name> | undefined,
): Job<Output<Name>> {
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<Outcome & { of?: AbortController; latest?: Output<Name> }>({
    status: "running",
  });
  const controller = useMemo(() => new AbortController(), [JSON.stringify(input), attempt]);
  const update = (changes: Outcome & { latest?: Output<Name> }): void => {
    if (controller.signal.aborted) return;
    setState(({ latest }) => ({ latest, ...changes, of: controller }));
  };
  useEffect(() => {
    if (input === undefined) return;
    let finished = false;
    const report = (progress: number): void => {
      if (!finished) update({ status: "running", progress });
    };
    runJob(name, input, report, controller.signal)
      .finally(() => {
        finished = true;
      })
      .then(
        (latest) => update({ status: "done", latest }),
        (error: Error) =>
          update({
            status: "failed",
            error: error.message,
            passing: isDownloadError(error),
            latest: undefined,
          }),
      );
    return () => controller.abort();
  }, [controller]);

  const waiting: Outcome = { status: input === undefined ? "done" : "running" };
  const isCurrent = state.of === controller;
  return {
    ...(isCurrent ? state : waiting),
    result: isCurrent && state.status === "done" ? state.latest : undefined,
    latest: input === undefined ? undefined : state.latest,
    cancel() {
      update({ status: "cancelled", latest: undefined });
      controller.abort();
    },
    retry: () => setAttempt(attempt + 1),
  };
}
