import type { JSX } from "preact";
import type { Job } from "../worker/use-job";
import { Button } from "./controls";
import { Notice } from "./notice";

/** Progress and a way to cancel, or why the job did not finish. */
export function JobStatus({
  job,
  doing,
}: {
  job: Job<unknown>;
  doing: string;
}): JSX.Element | null {
  if (job.status === "failed") {
    return (
      <Notice problem>
        {job.error} {job.passing && <Button onClick={job.retry}>Try again</Button>}
      </Notice>
    );
  }
  if (job.status === "done") return null;
  return (
    <div class={`job ${job.status}`} role="status">
      {job.status === "cancelled" ? (
        <>
          <span>Cancelled.</span>
          <Button onClick={job.retry}>Run again</Button>
        </>
      ) : (
        <>
          <span>{doing}…</span>
          <progress aria-label={doing} value={job.progress} />
          <Button onClick={job.cancel}>Cancel</Button>
        </>
      )}
    </div>
  );
}
