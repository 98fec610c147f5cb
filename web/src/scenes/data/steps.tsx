// Steps 2 to 5, once a file has been read.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { plural } from "../../../../workbench/base/format";
import type { Comparison } from "../../../../workbench/study/compare";
import type { Description, Source } from "../../../../workbench/study/files";
import { findSeries } from "../../../../workbench/study/forecast/guess";
import { guessMapping } from "../../../../workbench/study/guess";
import { guessColumns } from "../../../../workbench/study/guess-columns";
import { chooseColumns } from "../../../../workbench/study/remap";
import {
  ALL_TASKS,
  checkMapping,
  classColumns,
  groupColumns,
  isForecast,
  isSlowFit,
  type Mapping,
} from "../../../../workbench/study/tasks";
import { quote } from "../../../../workbench/table/table";
import { Button, Controls } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card } from "../../ui/layout";
import { Notice } from "../../ui/notice";
import { useJob } from "../../worker/use-job";
import { ClassMatch } from "./class-match";
import { ColumnPickers, FirstRows } from "./columns";
import { ByColumn, InGroups, MethodTable } from "./comparison";
import { Download } from "./download";
import { ForecastSteps } from "./forecast-steps";
import { OverTime } from "./over-time";
import { RowOrderAdvice } from "./row-order";
import { localMark, Spellings } from "./spelling";
import { TakeAway } from "./take-away";
import { UnusableRows } from "./unusable";
import type { StepsProps, WorkProps } from "./work";

function Results(
  props: WorkProps & { comparison: Comparison; description: Description },
): JSX.Element {
  const { comparison, work, change } = props;
  const { newRows, newMark, newDateOrder } = work;
  const { plan, methods, advised } = comparison;
  const method = methods.find(({ name, error }) => name === work.method && !error)?.name ?? advised;
  const { task, columns } = plan.mapping;
  const promiseForEach = (column: string): void => {
    const group = [...(ALL_TASKS[task].roles.group.more ? columns.group : []), column];
    change({ mapping: { ...plan.mapping, columns: { ...columns, group } } });
  };
  return (
    <>
      <MethodTable
        comparison={comparison}
        chosen={method}
        onChoose={(name) => change({ method: name })}
      />
      {method && (
        <>
          <ByColumn {...{ plan, method, promiseForEach }} columns={props.description.columns} />
          {groupColumns(plan.mapping).length > 1 && <InGroups {...{ plan, method }} />}
          <OverTime {...{ comparison, method }} />
          <TakeAway
            request={{ plan, method, newRows, newMark, newDateOrder, localMark }}
            dated={props.description.columns.some(({ dated }) => dated)}
            {...{ comparison, change }}
          />
        </>
      )}
    </>
  );
}

/** A file without a model's output may be a series, though it is first read as rows of features. */
function ForecastOffer(props: { series: Mapping; onAccept(): void }): JSX.Element {
  const { task, columns } = props.series;
  const single = task === "series" && columns.y.length === 1;
  return (
    <div class="actions offer">
      <Button primary onClick={props.onAccept}>
        Forecast {single ? quote(columns.y[0]) : "these series"}
      </Button>
      <span class="credit">
        This file runs over time, so the page can forecast its next steps, with a cone around them.
      </span>
    </div>
  );
}

function RowSteps({ state, description, plan, work, change }: StepsProps): JSX.Element {
  const { mapping } = plan;
  const target = work.mapping && mapping.task === "regression" ? mapping.columns.y : undefined;
  const series = useMemo(() => findSeries(description.columns, target), [description, target]);
  const { y, features } = mapping.columns;
  const objection = checkMapping(mapping);
  const waits = !objection && !work.confirmed && isSlowFit(mapping, description.rows);
  const job = useJob("compareMethods", objection || waits ? undefined : plan);
  // The later steps follow the plan whose results are on show.
  const comparison = job.latest;
  const remap = (next: Mapping): void =>
    change({
      mapping: next,
      confirmed: work.confirmed || (features !== undefined && next.columns.y[0] !== y[0]),
    });
  const scoreColumns = classColumns(mapping);
  return (
    <>
      <Card
        title="2. Check the columns"
        about={`These are guesses from the names and values.${features ? "" : " Use only rows that your model was not trained on."}`}
      >
        {features && series && (
          <ForecastOffer series={series} onAccept={() => change({ mapping: series })} />
        )}
        <ColumnPickers description={description} mapping={mapping} onChange={remap} />
        <FirstRows description={description} mapping={mapping} />
        <div class="fields">
          <Spellings {...{ description, work, change }} />
        </div>
        {objection && <Notice problem>{objection}</Notice>}
        {waits && (
          <div class="actions">
            <Button primary onClick={() => change({ confirmed: true })}>
              Fit the models
            </Button>
            <span class="credit">
              A fit on {plural(description.rows, "row")} takes a while, so check first that{" "}
              {quote(y[0])} is what you want to predict.
            </span>
          </div>
        )}
        <JobStatus job={job} doing="Calibrating" />
        {comparison && comparison.notes.length > 0 && <Notice>{comparison.notes.join(" ")}</Notice>}
        {job.result?.driftsByRow && (
          <RowOrderAdvice
            onChoose={(name) => remap(chooseColumns(mapping, "time", [name], description.columns))}
          />
        )}
        {scoreColumns && !objection && (
          <ClassMatch
            columns={scoreColumns}
            labels={description.columns.find(({ name }) => name === y[0])?.labels ?? []}
            matched={mapping.classes ?? comparison?.labels ?? []}
            open={mapping.classes !== undefined || job.status === "failed"}
            onChange={(classes) => change({ mapping: { ...mapping, classes } })}
          />
        )}
        {comparison && (
          <UnusableRows unusable={comparison.unusable} what="could not be used">
            <Download request={{ plan: comparison.plan, method: "", localMark, what: "unusable" }}>
              Download them
            </Download>
          </UnusableRows>
        )}
      </Card>
      <Controls
        state={state}
        show={comparison?.time ? ["alpha", "heldOut"] : ["alpha", "heldOut", "seed"]}
      />
      {comparison && (
        <div class={job.result ? "cards" : "cards stale"} inert={!job.result}>
          <Results {...{ comparison, description, work, change }} />
        </div>
      )}
    </>
  );
}

export function Steps(props: Omit<StepsProps, "plan"> & { source: Source }): JSX.Element {
  const { state, source, description, work } = props;
  const { columns } = description;
  const guessed = useMemo(
    () => (work.task ? guessColumns(work.task, columns) : guessMapping(columns)),
    [columns],
  );
  const { mark, dateOrder, mapping = guessed } = work;
  const View = isForecast(mapping.task) ? ForecastSteps : RowSteps;
  return <View {...props} plan={{ ...state.values, mark, dateOrder, source, mapping }} />;
}
