// Steps 2 to 5 for a file of series or of backtests.
import type { JSX } from "preact";
import type { ForecastChoices } from "../../../../workbench/study/study";
import { checkMapping } from "../../../../workbench/study/tasks";
import { Controls } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card } from "../../ui/layout";
import { Notice } from "../../ui/notice";
import { useJob } from "../../worker/use-job";
import { ColumnPickers, FirstRows } from "./columns";
import { Download } from "./download";
import { ConeChoices, RepeatsChoice } from "./forecast-choices";
import { ForecastResults } from "./forecast-results";
import { localMark, Spellings } from "./spelling";
import { UnusableRows } from "./unusable";
import type { StepsProps } from "./work";

export function ForecastSteps(props: StepsProps): JSX.Element {
  const { state, description, plan, work, change } = props;
  const { mapping } = plan;
  const choices = work.forecast ?? {};
  const fits = mapping.task !== "backtests";
  const objection = checkMapping(mapping);
  const job = useJob("checkForecast", objection ? undefined : { ...plan, forecast: choices });
  const judgement = job.latest;
  const onChange = (changes: ForecastChoices): void =>
    change({ forecast: { ...choices, ...changes } });
  return (
    <>
      <Card
        title="2. Check the columns"
        about={`These are guesses from the names and values. ${fits ? "Each column of values is forecast from its own past. A missing value is a gap, and not a zero." : "A cutoff is the last time that your model knew when it made a forecast."}`}
      >
        <ColumnPickers
          {...{ description, mapping }}
          onChange={(next) => change({ mapping: next })}
        />
        <FirstRows {...{ description, mapping }} />
        <div class="fields">
          <Spellings {...{ description, work, change }} />
          {fits && <RepeatsChoice {...{ choices, onChange }} />}
        </div>
        {objection && <Notice problem>{objection}</Notice>}
        <JobStatus job={job} doing={fits ? "Forecasting" : "Calibrating"} />
        {judgement && judgement.notes.length > 0 && <Notice>{judgement.notes.join(" ")}</Notice>}
        {judgement && (
          <UnusableRows
            unusable={judgement.unusable}
            what={mapping.columns.y.length > 1 ? "could not be used in full" : "could not be used"}
          >
            <Download request={{ plan: judgement.plan, method: "", localMark, what: "unusable" }}>
              Download them
            </Download>
          </UnusableRows>
        )}
      </Card>
      <Controls state={state} show={["alpha", "heldOut"]}>
        <ConeChoices {...{ choices, onChange, fits, judgement }} />
      </Controls>
      {judgement && (
        <div class={job.result ? "cards" : "cards stale"} inert={!job.result}>
          <ForecastResults {...{ judgement, description, work, change }} />
        </div>
      )}
    </>
  );
}
