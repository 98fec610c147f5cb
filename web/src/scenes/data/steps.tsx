// Steps 2 to 5, once a file has been read.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { plural } from "../../base/format";
import type { SceneState } from "../../state/address";
import type { Comparison } from "../../study/compare";
import type { Description, Source } from "../../study/files";
import { guessMapping } from "../../study/guess";
import { chooseColumns } from "../../study/remap";
import type { Plan } from "../../study/study";
import { checkMapping, classColumns, type Mapping } from "../../study/tasks";
import { type DecimalMark, quote } from "../../table/table";
import { Button, Controls } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card } from "../../ui/layout";
import { Notice } from "../../ui/notice";
import { useJob } from "../../worker/use-job";
import { ClassMatch } from "./class-match";
import { ColumnPickers, FirstRows } from "./columns";
import { ByColumn, MethodTable } from "./comparison";
import { Download } from "./download";
import { OverTime } from "./over-time";
import { RowOrderAdvice } from "./row-order";
import type { settings } from "./settings";
import { DateOrderChoice, MarkChoice } from "./spelling";
import { TakeAway } from "./take-away";
import { UnusableRows } from "./unusable";
import type { WorkProps } from "./work";

/** A fit on more rows times features than this takes seconds, which a guessed target is not worth. */
const QUICK_CELLS = 20_000;

const localMark: DecimalMark = (1.5).toLocaleString().includes(",") ? "," : ".";

function Results(
  props: WorkProps & { comparison: Comparison; description: Description },
): JSX.Element {
  const { comparison, work, change } = props;
  const { newRows, newMark, newDateOrder } = work;
  const { plan, methods, advised } = comparison;
  const method = methods.find(({ name, error }) => name === work.method && !error)?.name ?? advised;
  const promiseForEach = (column: string): void =>
    change({ mapping: { ...plan.mapping, columns: { ...plan.mapping.columns, group: [column] } } });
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

export function Steps(
  props: WorkProps & {
    state: SceneState<typeof settings>;
    source: Source;
    description: Description;
  },
): JSX.Element {
  const { state, source, description, work, change } = props;
  const guessed = useMemo(() => guessMapping(description.columns), [description]);
  const mapping = work.mapping ?? guessed;
  const { y, features } = mapping.columns;
  const objection = checkMapping(mapping);
  const waits = !objection && !work.confirmed && description.rows * features?.length > QUICK_CELLS;
  const plan: Plan = {
    ...state.values,
    mark: work.mark,
    dateOrder: work.dateOrder,
    source,
    mapping,
  };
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
        <ColumnPickers description={description} mapping={mapping} onChange={remap} />
        <FirstRows description={description} mapping={mapping} />
        <div class="fields">
          <MarkChoice
            label="Decimal mark"
            value={work.mark}
            onChange={(mark) => change({ mark })}
          />
          {description.columns.some(({ yearLast }) => yearLast) && (
            <DateOrderChoice
              label="Order of dates"
              value={work.dateOrder}
              onChange={(dateOrder) => change({ dateOrder })}
            />
          )}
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
