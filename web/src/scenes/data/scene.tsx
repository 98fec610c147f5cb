import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { downloading } from "../../../../workbench/base/download";
import { plural, whole } from "../../../../workbench/base/format";
import { LIMITS } from "../../../../workbench/table/table";
import { useSettings } from "../../state/address";
import { Button, Select } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card, Credit, Intro } from "../../ui/layout";
import { Notice } from "../../ui/notice";
import { useJob } from "../../worker/use-job";
import { ColumnOptions } from "./columns";
import { FileInput, toSource } from "./file-input";
import { type Sample, samples } from "./samples";
import { settings } from "./settings";
import { Steps } from "./steps";
import type { Work } from "./work";
import "./data.css";

/** In memory only, so that a look at another scene loses nothing. */
let remembered: Work = {};

function Samples({ start }: { start(work: Work): void }): JSX.Element {
  const [failure, setFailure] = useState<Error>();
  const load = ({ fileName, credit, task, text }: Sample): void =>
    void downloading("The sample", text()).then(
      (content) => start({ source: toSource(fileName, new Blob([content])), credit, task }),
      setFailure,
    );
  return (
    <>
      <div class="actions">
        <span class="credit">No file at hand? Try</span>
        {samples.map((sample) => (
          <Button key={sample.name} onClick={() => load(sample)}>
            {sample.name}
          </Button>
        ))}
      </div>
      {failure && <Notice problem>{failure.message} Then reload the page.</Notice>}
    </>
  );
}

export default function DataScene(): JSX.Element {
  const state = useSettings(settings);
  const [work, setWork] = useState(remembered);
  const start = (next: Work): void => {
    remembered = next;
    setWork(next);
  };
  const change = (changes: Work): void => start({ ...remembered, ...changes });
  useEffect(() => {
    // Left alone, a file that misses its box would make the browser leave the page.
    const ignore = (event: DragEvent): void => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    };
    const listening = new AbortController();
    addEventListener("dragover", ignore, { signal: listening.signal });
    addEventListener("drop", ignore, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  const { source } = work;
  const job = useJob("describeFile", source);
  const description = job.result;
  const sheets = description?.sheets;
  return (
    <>
      <Intro title="Calibrate your own file" notes={state.notes}>
        Bring true outcomes with a model's predictions, quantiles, distributions, class
        probabilities, answers or backtests, or just with features or dates. Leave with a
        calibration and the code to use it. Your file is read in this tab and goes nowhere else.
      </Intro>
      {source && description ? (
        <>
          <Card
            title={`1. ${source.name}`}
            about={[
              `${plural(description.rows, "row")} and ${plural(description.columns.length, "column")}.`,
              ...description.notes,
            ].join(" ")}
            actions={
              <>
                {sheets && sheets.names.length > 1 && (
                  <Select
                    label={description.log ? "Provider and prompt" : "Sheet"}
                    value={sheets.chosen}
                    onChange={(sheet) =>
                      start({ source: { ...toSource(source.name, source.file), sheet } })
                    }
                  >
                    <ColumnOptions names={sheets.names} />
                  </Select>
                )}
                <Button onClick={() => start({})}>Use another file</Button>
              </>
            }
          >
            {work.credit && <Credit>{work.credit}</Credit>}
            {description.log === "batch" && !source.labels && (
              <Notice>
                A batch's output has no right answers. Unless you have added them to its lines, give
                a second file with a custom_id and the right answer for each request.
              </Notice>
            )}
            {description.log === "batch" && (
              <FileInput
                label="the right answers"
                compact
                onSource={(labels) =>
                  start({ source: { ...toSource(source.name, source.file), labels } })
                }
              />
            )}
          </Card>
          <Steps key={source.id} {...{ state, source, description, work, change }} />
        </>
      ) : (
        <Card
          title="1. Give it a table"
          about={`CSV, TSV, xlsx, JSON or JSON Lines, up to ${whole(LIMITS.rows)} rows and ${LIMITS.bytes / 1e6} MB.`}
        >
          <FileInput label="your table" onSource={(given) => start({ source: given })} />
          <JobStatus job={job} doing="Reading" />
          <Samples start={start} />
        </Card>
      )}
    </>
  );
}
