import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { amount, percent, whole } from "../../../../workbench/base/format";
import type { Breakdown } from "../../../../workbench/study/breakdown";
import type { Comparison } from "../../../../workbench/study/compare";
import type { Profile } from "../../../../workbench/study/profiles";
import type { Plan } from "../../../../workbench/study/study";
import { isClassTask } from "../../../../workbench/study/tasks";
import { quote } from "../../../../workbench/table/table";
import {
  CoverageGauge,
  CoverageRows,
  fallsShort,
  GaugeHeading,
  trackStart,
} from "../../charts/coverage-rows";
import { Button, Select } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card, Legend, Warnings } from "../../ui/layout";
import { useJob } from "../../worker/use-job";
import { ColumnOptions } from "./columns";

export function MethodTable(props: {
  comparison: Comparison;
  chosen: string | undefined;
  onChoose(name: string): void;
}): JSX.Element {
  const { comparison, chosen } = props;
  const { methods, measure } = comparison;
  const target = 1 - comparison.plan.alpha;
  const [known, judged] = [whole(comparison.calibrationRows), whole(comparison.heldOutRows)];
  const split = comparison.time
    ? `Each learns from the earliest ${known} rows and is judged on the latest ${judged}.`
    : `Each learns from ${known} random rows and is judged on the other ${judged}.`;
  const from = trackStart(
    methods.flatMap(({ summary }) => summary ?? []),
    target,
  );
  return (
    <Card
      title="3. Choose a method"
      about={`${split} Coverage varies by chance, so of those that are not clearly short, choose by the last column.`}
      columns={6}
    >
      <table class="methods">
        <thead>
          <tr>
            <th scope="col">Method</th>
            <GaugeHeading from={from} />
            <th scope="col" class="number">
              {measure}
            </th>
          </tr>
        </thead>
        <tbody>
          {methods.map(({ name, about, summary, answerRate, error }) => (
            <tr key={name}>
              <th scope="row">
                <label>
                  <input
                    type="radio"
                    name="method"
                    aria-label={name}
                    checked={name === chosen}
                    disabled={error !== undefined}
                    onChange={() => props.onChoose(name)}
                  />
                  <span>
                    {name}
                    <small>{about}</small>
                  </span>
                </label>
              </th>
              <td class={summary ? undefined : "prose"} data-stat={`${name} coverage`}>
                {summary ? (
                  <CoverageGauge part={summary} target={target} from={from} />
                ) : (
                  (error ?? "It gave no answers.")
                )}
              </td>
              <td class="number" data-stat={`${name} size`}>
                {answerRate === undefined
                  ? amount(summary?.meanSize ?? Number.NaN)
                  : percent(answerRate)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Legend
        items={{ trace: "95% confidence interval", miss: "Clearly short", target: "Target" }}
      />
      {comparison.uncalibrated && (
        <p class="credit">
          Before calibration, your band covers {percent(comparison.uncalibrated.coverage)} of the
          same rows, at a mean width of {amount(comparison.uncalibrated.meanSize)}.
        </p>
      )}
      <Warnings of={methods.find(({ name }) => name === chosen)?.warnings ?? []} />
    </Card>
  );
}

function Parts(props: { heading: string; breakdown: Breakdown; alpha: number }): JSX.Element {
  const { parts, hidden } = props.breakdown;
  return (
    <>
      <CoverageRows heading={props.heading} parts={parts} target={1 - props.alpha} />
      {hidden > 0 && (
        <p class="credit">These are the least covered; {whole(hidden)} more are not shown.</p>
      )}
    </>
  );
}

export function InGroups({ plan, method }: { plan: Plan; method: string }): JSX.Element {
  const job = useJob("coverageInGroups", { plan, method });
  return (
    <Card
      title="Coverage in each group"
      about="Each of these groups has the promise. They overlap, so a held-out row counts once for each of its columns."
    >
      {job.latest && <Parts heading="Group" breakdown={job.latest} alpha={plan.alpha} />}
      <JobStatus job={job} doing="Measuring" />
    </Card>
  );
}

export function ByColumn(props: {
  plan: Plan;
  method: string;
  columns: Profile[];
  promiseForEach(column: string): void;
}): JSX.Element {
  const { plan, method } = props;
  const columns = props.columns.filter(({ responses }) => !responses);
  const { task, columns: roles } = plan.mapping;
  const hasFew = ({ distinct, dated }: Profile): boolean =>
    !dated && distinct > 1 && distinct <= 15;
  const telling =
    columns.find((column) => isClassTask(task) && roles.y.includes(column.name)) ??
    columns.find((column) => !column.numeric && hasFew(column)) ??
    columns.find(({ numeric, counter }) => numeric && !counter);
  const [column, setColumn] = useState((telling ?? columns[0]).name);
  const job = useJob("coverageByColumn", { plan, method, column });
  const isOutcome = roles.y.includes(column);
  // A new row's outcome is unknown, but a set of classes can answer for each class in turn.
  const canPromise = isOutcome
    ? isClassTask(task)
    : columns.some((other) => other.name === column && hasFew(other));
  const isWeak = job.result?.parts.some((part) => fallsShort(part, 1 - plan.alpha));
  return (
    <Card
      title="Look for weak spots"
      about={
        isOutcome && !canPromise
          ? "The promise is an average over all outcomes. It cannot be made for each of them."
          : `The promise is an average. To hold it for each ${isOutcome ? "class" : "group"}, choose its column under “Promise for each”.`
      }
      columns={6}
      actions={
        <Select label="Coverage by" value={column} onChange={setColumn}>
          <ColumnOptions names={columns.map(({ name }) => name)} />
        </Select>
      }
    >
      {job.latest && <Parts heading="Value" breakdown={job.latest} alpha={plan.alpha} />}
      {isWeak && canPromise && !roles.group?.includes(column) && (
        <div class="actions">
          <Button onClick={() => props.promiseForEach(column)}>
            Promise for each {quote(column)}
          </Button>
        </div>
      )}
      <JobStatus job={job} doing="Measuring" />
    </Card>
  );
}
