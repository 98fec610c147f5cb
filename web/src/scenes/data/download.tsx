import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { saveFile } from "../../ui/take-away";
import type { Input } from "../../worker/jobs";
import { useJob } from "../../worker/use-job";

/** Makes the file in the worker when it is asked for, and saves it. */
export function Download(props: {
  request: Input<"exportFile">;
  primary?: boolean;
  size?: string;
  children: string;
}): JSX.Element {
  const [wanted, setWanted] = useState<Input<"exportFile">>();
  const job = useJob("exportFile", wanted);
  useEffect(() => {
    if (!job.result) return;
    saveFile(job.result.name, job.result.blob);
    setWanted(undefined);
  }, [job.result]);
  const start = (): void => {
    setWanted(props.request);
    job.retry();
  };
  return (
    <>
      <Button primary={props.primary} onClick={start}>
        {props.children}
      </Button>
      {props.size && (
        <span class="credit" data-stat={`${props.request.what} size`}>
          {props.size}
        </span>
      )}
      <JobStatus job={job} doing="Writing the file" />
    </>
  );
}
