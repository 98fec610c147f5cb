import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { level, plural, whole } from "../../base/format";
import { type SceneState, useSettings } from "../../state/address";
import { alpha, choice, range, seed } from "../../state/settings";
import type { Description, Source } from "../../study/files";
import { guessMapping } from "../../study/guess";
import type { Plan } from "../../study/study";
import { checkMapping, type Mapping } from "../../study/tasks";
import { LIMITS } from "../../table/table";
import { Button, Controls } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card, Credit, Intro } from "../../ui/layout";
import { Notice } from "../../ui/notice";
import { useJob } from "../../worker/use-job";
import { ColumnPickers, FirstRows } from "./columns";
import { ByColumn, MethodTable } from "./comparison";
import { Download } from "./download";
import { FileInput, toSource } from "./file-input";
import { samples } from "./samples";
import { TakeAway } from "./take-away";
import { UnusableRows } from "./unusable";

const settings = {
  alpha,
  heldOut: range("Rows held out", 0.25, [0.05, 0.5, 0.05], level),
  mark: choice("Decimal mark", { auto: "As the file shows", point: "1.5", comma: "1,5" }),
  seed,
};

const MARKS = { auto: undefined, point: ".", comma: "," } as const;

interface Work {
  source?: Source;
  credit?: string;
  /** Set once the visitor changes a guess. */
  mapping?: Mapping;
  method?: string;
  newRows?: Source;
}

/** In memory only, so that a look at another scene loses nothing. */
let remembered: Work = {};

function Steps(props: {
  state: SceneState<typeof settings>;
  source: Source;
  description: Description;
  work: Work;
  onWork(work: Work): void;
}): JSX.Element {
  const { state, source, description, work, onWork } = props;
  const guessed = useMemo(() => guessMapping(description.columns), [description]);
  const mapping = work.mapping ?? guessed;
  const objection = checkMapping(mapping);
  const plan: Plan = { ...state.values, mark: MARKS[state.values.mark], source, mapping };
  const job = useJob("compareMethods", objection ? undefined : plan);
  // The later steps follow the plan whose results are on show.
  const comparison = job.latest;
  const working = comparison?.methods.filter(({ error }) => error === undefined) ?? [];
  const method = (working.find(({ name }) => name === work.method) ?? working[0])?.name;
  return (
    <>
      <Card
        title="2. Check the columns"
        about={`These are guesses from the names and values.${mapping.columns.features ? "" : " Use only rows that your model was not trained on."}`}
      >
        <ColumnPickers
          description={description}
          mapping={mapping}
          onChange={(next) => onWork({ ...work, mapping: next })}
        />
        <FirstRows description={description} mapping={mapping} />
        {objection && <Notice problem>{objection}</Notice>}
        <JobStatus job={job} doing="Calibrating" />
        {comparison && comparison.notes.length > 0 && <Notice>{comparison.notes.join(" ")}</Notice>}
        {comparison && (
          <UnusableRows unusable={comparison.unusable} what="could not be used">
            <Download request={{ plan: comparison.plan, method: "", what: "unusable" }}>
              Download them
            </Download>
          </UnusableRows>
        )}
      </Card>
      <Controls state={state} show={["alpha", "heldOut", "mark", "seed"]} />
      {comparison && (
        <div class={job.result ? "cards" : "cards stale"} inert={!job.result}>
          <MethodTable
            comparison={comparison}
            target={1 - comparison.plan.alpha}
            chosen={method}
            onChoose={(name) => onWork({ ...work, method: name })}
          />
          {method && (
            <ByColumn plan={comparison.plan} method={method} columns={description.columns} />
          )}
          {method && (
            <TakeAway
              request={{ plan: comparison.plan, method, newRows: work.newRows }}
              onNewRows={(newRows) => onWork({ ...work, newRows })}
            />
          )}
        </div>
      )}
    </>
  );
}

export default function DataScene(): JSX.Element {
  const state = useSettings(settings);
  const [work, setWork] = useState(remembered);
  useEffect(() => {
    remembered = work;
  }, [work]);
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
  const startAgain = (): void => {
    setWork({});
    state.set({ mark: "auto" });
  };
  return (
    <>
      <Intro title="Calibrate your own file" notes={state.notes}>
        Bring true outcomes with a model's predictions, quantiles, distributions, class
        probabilities or answers, or just with features. Leave with a calibration and the code to
        use it. Your file is read in this tab and goes nowhere else.
      </Intro>
      {source && description ? (
        <>
          <Card
            title={`1. ${source.name}`}
            about={[
              `${plural(description.rows, "row")} and ${plural(description.columns.length, "column")}.`,
              ...description.notes,
            ].join(" ")}
            actions={<Button onClick={startAgain}>Use another file</Button>}
          >
            {work.credit && <Credit>{work.credit}</Credit>}
          </Card>
          <Steps key={source.id} {...{ state, source, description, work }} onWork={setWork} />
        </>
      ) : (
        <Card
          title="1. Give it a table"
          about={`CSV, TSV, JSON or JSON Lines, up to ${whole(LIMITS.rows)} rows and ${LIMITS.bytes / 1e6} MB.`}
        >
          <FileInput label="your table" onSource={(given) => setWork({ source: given })} />
          <JobStatus job={job} doing="Reading" />
          <div class="actions">
            <span class="credit">No file at hand? Try</span>
            {samples.map(({ name, fileName, credit, text }) => (
              <Button
                key={name}
                onClick={async () =>
                  setWork({ source: toSource(fileName, new Blob([await text()])), credit })
                }
              >
                {name}
              </Button>
            ))}
          </div>
        </Card>
      )}
    </>
  );
}
