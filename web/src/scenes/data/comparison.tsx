import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { amount, percent, whole } from "../../base/format";
import { CoverageGauge, CoverageRows, GaugeHeading, trackStart } from "../../charts/coverage-rows";
import type { Comparison } from "../../study/compare";
import type { Profile } from "../../study/files";
import type { Plan } from "../../study/study";
import { Select } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card, Legend, Warnings } from "../../ui/layout";
import { useJob } from "../../worker/use-job";
import { ColumnOptions } from "./columns";

export function MethodTable(props: {
  comparison: Comparison;
  target: number;
  chosen: string | undefined;
  onChoose(name: string): void;
}): JSX.Element {
  const { comparison, target, chosen } = props;
  const { methods, measure } = comparison;
  const from = trackStart(
    methods.flatMap(({ summary }) => summary ?? []),
    target,
  );
  return (
    <Card
      title="3. Choose a method"
      about={`Each learns from ${whole(comparison.calibrationRows)} random rows and is judged on the other ${whole(comparison.heldOutRows)}. Coverage varies by chance, so choose by the last column.`}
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

export function ByColumn({
  plan,
  method,
  columns,
}: {
  plan: Plan;
  method: string;
  columns: Profile[];
}): JSX.Element {
  const telling = columns.find(
    (column) => !column.numeric && column.distinct > 1 && column.distinct <= 15,
  );
  const [column, setColumn] = useState(
    (telling ?? columns.find(({ numeric }) => numeric) ?? columns[0]).name,
  );
  const job = useJob("coverageByColumn", { plan, method, column });
  return (
    <Card
      title="Look for weak spots"
      about="To hold the promise in each group, choose its column under “Promise for each”."
      columns={6}
      actions={
        <Select label="Coverage by" value={column} onChange={setColumn}>
          <ColumnOptions names={columns.map(({ name }) => name)} />
        </Select>
      }
    >
      {job.latest && (
        <CoverageRows heading="Value" parts={job.latest.parts} target={1 - plan.alpha} />
      )}
      {job.latest && job.latest.hidden > 0 && (
        <p class="credit">
          These are the least covered; {whole(job.latest.hidden)} more are not shown.
        </p>
      )}
      <JobStatus job={job} doing="Measuring" />
    </Card>
  );
}
