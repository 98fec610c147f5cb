import type { JSX } from "preact";
import { useState } from "preact/hooks";
import {
  amount,
  fileSize,
  level,
  percent,
  plural,
  span,
  whole,
} from "../../../../workbench/base/format";
import type { Request } from "../../../../workbench/study/batch";
import type { Description } from "../../../../workbench/study/files";
import type { ConePreview, Judgement } from "../../../../workbench/study/forecast/report";
import { conePromise } from "../../../../workbench/study/standing";
import { FanChart } from "../../charts/fan-chart";
import { StepCoverage } from "../../charts/step-coverage";
import { Code } from "../../ui/code";
import { Button, Select } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card, Credit, Legend, Stat, Stats, Warnings } from "../../ui/layout";
import { Notice } from "../../ui/notice";
import { CopyButton } from "../../ui/take-away";
import { useJob } from "../../worker/use-job";
import { ColumnOptions } from "./columns";
import { Download } from "./download";
import { NewRows, withNewRows } from "./new-rows";
import { localMark } from "./spelling";
import { UnusableRows } from "./unusable";
import type { WorkProps } from "./work";

const ORIGINS: Record<ConePreview["origin"], string> = {
  future: "",
  given: "Your new forecasts. Without a cutoff, a series' first new row counts as its first step.",
  blank: "The forecasts in your file whose outcomes have not all arrived.",
  "held-out": "This is a held-out backtest, until you give new forecasts with the same columns.",
};

const FEW_CASES = 20;

function Cone({ preview, alpha }: { preview: ConePreview; alpha: number }): JSX.Element {
  const { name, past, center, bands, outcomes, times } = preview;
  const [{ lower, upper }] = bands;
  const boundsAt = (step: number): string => span([lower[step], upper[step]]);
  const last = center.length - 1;
  const levels = `${level(1 - alpha)} cone${bands.length > 1 ? ", and 50% within it" : ""}`;
  return (
    <>
      <FanChart
        label={`The forecast of ${name} is ${boundsAt(0)} at its first step, and ${boundsAt(last)} at its last.`}
        height={300}
        timeAt={(position) => times[position] ?? ""}
        {...{ past, center, bands, outcomes }}
      />
      <Legend
        items={{
          past: past.length > 0 && name,
          model: "Forecast",
          set: levels,
          point: outcomes && "Outcome",
          miss: outcomes && "Miss",
          unbounded: upper.includes(Infinity) && "Unbounded",
        }}
      />
      <Stats>
        <Stat label="First step" value={boundsAt(0)} detail={times[past.length]} />
        {last > 0 && <Stat label="Last step" value={boundsAt(last)} detail={times.at(-1)} />}
      </Stats>
    </>
  );
}

function HeldOut({ judgement: { check, method, plan } }: { judgement: Judgement }): JSX.Element {
  const joint = plan.forecast?.joint;
  const tone = check?.short ? "miss" : undefined;
  return (
    <Card title="4. Check it on held-out outcomes" about={method} columns={6}>
      {check && (
        <>
          <Stats>
            <Stat
              label="Outcomes covered"
              value={percent(check.coverage)}
              detail={`of ${whole(check.outcomes)}`}
              tone={joint ? undefined : tone}
            />
            <Stat
              label="Whole paths covered"
              value={percent(check.pathCoverage)}
              detail={`of ${whole(check.paths)}`}
              tone={joint ? tone : undefined}
            />
            <Stat label="Mean width" value={amount(check.meanWidth)} />
          </Stats>
          <StepCoverage
            label={`Coverage at each of ${plural(check.steps.length, "step")}, which averages ${percent(check.coverage)}.`}
            steps={check.steps}
            target={1 - plan.alpha}
          />
          <Legend items={{ set: "Covered", target: "Target" }} />
          {check.cases < FEW_CASES && (
            <Credit>
              These outcomes make only about {plural(Math.round(check.cases), "separate path")}, so
              chance moves the figures a lot.
            </Credit>
          )}
          {check.unbounded > 0 && (
            <Notice>
              With only the earlier rows, {percent(check.unbounded, 0)} of these bounds were
              infinite, and so could not miss.
            </Notice>
          )}
        </>
      )}
    </Card>
  );
}

function Promised({ judgement }: { judgement: Judgement }): JSX.Element {
  return (
    <p class="aside">
      {conePromise(judgement)} A tracker keeps its promise through change: see{" "}
      <a href="#/drift">Drift</a>.
    </p>
  );
}

export function ForecastResults(
  props: WorkProps & { judgement: Judgement; description: Description },
): JSX.Element {
  const { judgement, description, work, change } = props;
  const { plan } = judgement;
  const takesRows = plan.mapping.task === "backtests";
  const { newRows, newMark, newDateOrder } = takesRows ? work : withNewRows();
  const request: Request = { plan, method: "", newRows, newMark, newDateOrder, localMark };
  const [series, setSeries] = useState<string>();
  const job = useJob("previewCone", { ...request, series });
  const preview = job.latest;
  const { result: bytes } = useJob("calibrationBytes", { plan, method: "" });
  const size = `${whole(judgement.seriesCount)} series, ${plural(judgement.horizon, "step")} ahead.`;
  return (
    <>
      <Card
        title="3. The forecast and its cone"
        about={`${size} ${preview ? (preview.about ?? ORIGINS[preview.origin]) : ""}`}
        actions={
          preview &&
          preview.names.length > 1 && (
            <Select label="Series on show" value={preview.name} onChange={setSeries}>
              <ColumnOptions names={preview.names} />
            </Select>
          )
        }
      >
        {preview && <Cone preview={preview} alpha={plan.alpha} />}
        {preview && <Warnings of={preview.warnings} />}
        {takesRows && (
          <NewRows
            label="new forecasts"
            dated={description.columns.some(({ dated }) => dated)}
            {...{ request, change }}
          />
        )}
        <JobStatus job={job} doing="Drawing" />
        {preview?.unusable && <UnusableRows unusable={preview.unusable} what="got no bounds" />}
        <div class="actions">
          {preview && (
            <Download primary request={{ ...request, what: "sets" }}>
              {`Download ${plural(preview.count, "step")} as CSV`}
            </Download>
          )}
          {newRows && <Button onClick={() => change(withNewRows())}>Remove the new rows</Button>}
        </div>
      </Card>
      <HeldOut judgement={judgement} />
      <Card
        title="5. Ship it"
        about="Install coverset, save this as predict.mjs beside the calibration, and run it with Node."
        columns={6}
      >
        {preview && <Code text={preview.snippet} />}
        <Promised judgement={judgement} />
        <div class="actions">
          <Download
            primary
            request={{ ...request, what: "calibration" }}
            size={bytes ? fileSize(bytes) : undefined}
          >
            Download calibration.json
          </Download>
          {preview && <CopyButton text={() => preview.snippet} />}
        </div>
      </Card>
    </>
  );
}
