import type { Label, Summary } from "coverset";
import type { JSX } from "preact";
import { level, percent, whole } from "../../../workbench/base/format";

export type Covered = Pick<Summary, "coverage" | "coverageInterval" | "count">;

/** Short of the target by more than chance explains. */
export const fallsShort = (part: Covered, target: number): boolean =>
  part.coverageInterval[1] < target;

/** A coverage with its confidence interval, on a track from `from` to 100%. */
export function CoverageGauge(props: { part: Covered; target: number; from: number }): JSX.Element {
  const { part, target, from } = props;
  const at = (share: number): string => `${Math.max(0, (100 * (share - from)) / (1 - from))}%`;
  const [low, high] = part.coverageInterval;
  const short = fallsShort(part, target);
  return (
    <div class={short ? "gauge short" : "gauge"}>
      <div
        style={{
          "--target": at(target),
          "--low": at(low),
          "--high": at(high),
          "--at": at(part.coverage),
        }}
      >
        <i />
        <b />
      </div>
      <span>
        {percent(part.coverage)}
        {short && <span class="unseen">, below the target</span>}
      </span>
    </div>
  );
}

/** Where the tracks of these gauges start, so that each has its value in sight. */
export function trackStart(parts: readonly Covered[], target: number): number {
  const least = Math.min(target - 0.15, ...parts.map((part) => part.coverage - 0.05));
  return Math.max(0, Math.floor(10 * least) / 10);
}

export function GaugeHeading({ from }: { from: number }): JSX.Element {
  return (
    <th scope="col">
      Coverage<span class="roomy">, {level(from)}–100%</span>
    </th>
  );
}

export function CoverageRows(props: {
  heading: string;
  parts: readonly (Covered & { label: Label })[];
  target: number;
  from?: number;
}): JSX.Element {
  const { parts, target, from = trackStart(parts, target) } = props;
  return (
    <table class="gauges">
      <thead>
        <tr>
          <th scope="col">{props.heading}</th>
          <GaugeHeading from={from} />
          <th scope="col" class="number">
            Rows
          </th>
        </tr>
      </thead>
      <tbody>
        {parts.map((part) => (
          <tr key={String(part.label)}>
            <th scope="row">{String(part.label)}</th>
            <td class="wide">
              <CoverageGauge part={part} target={target} from={from} />
            </td>
            <td class="number">{whole(part.count)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
