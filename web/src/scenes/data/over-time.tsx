import { min } from "d3-array";
import type { JSX } from "preact";
import { level, percent } from "../../../../workbench/base/format";
import type { Comparison, Verdict } from "../../../../workbench/study/compare";
import { showDate } from "../../../../workbench/table/dates";
import { type Axis, Chart } from "../../charts/chart";
import type { Frame } from "../../charts/frame";
import { Curve, Target } from "../../charts/marks";
import { Card, Legend } from "../../ui/layout";

function timeAxis([from, to]: number[], calendar: boolean): Axis {
  const margin = (to - from) / 12;
  const domain = [from - margin, to + margin];
  if (!calendar) return { domain, format: String };
  const format = (time: number): string => showDate(time, to - from);
  // A phone has room for three dates, or for two with their times of day.
  const places = format(from).includes(" ") ? [0.15, 0.85] : [0.05, 0.5, 0.95];
  return { domain, format, ticks: places.map((share) => from + share * (to - from)) };
}

function Line({ frame, of, style }: { frame: Frame; of?: Verdict; style: string }): JSX.Element {
  const stretches = of?.overTime ?? [];
  const x = stretches.flatMap(({ min, max }) => [min, max]);
  return (
    <Curve
      frame={frame}
      x={x}
      y={stretches.flatMap(({ coverage }) => [coverage, coverage])}
      class={style}
    />
  );
}

/** The chosen method beside its natural rival: the tracker, or for the tracker the first fixed method. */
export function OverTime({
  comparison,
  method,
}: {
  comparison: Comparison;
  method: string;
}): JSX.Element | null {
  const { methods, time, plan } = comparison;
  const chosen = methods.find(({ name }) => name === method);
  const stretches = chosen?.overTime;
  if (!time || !chosen || !stretches) return null;
  const rival = chosen.tracks
    ? methods.find(({ overTime }) => overTime)
    : methods.find(({ tracks }) => tracks);
  const other = rival === chosen ? undefined : rival;
  const target = 1 - plan.alpha;
  const lowest = (verdict?: Verdict): number =>
    min(verdict?.overTime ?? [], ({ coverage }) => coverage) ?? 1;
  const floor = Math.max(0, Math.min(target - 0.2, lowest(chosen) - 0.05, lowest(other) - 0.05));
  const advice = methods.some(({ tracks }) => tracks)
    ? "so the tracker is the default"
    : "so calibrate on recent rows, and often";
  return (
    <Card
      title="Coverage over time"
      about={
        time.drifts
          ? `Your file drifts: its errors change over time, and a fixed calibration cannot keep its promise, ${advice}.`
          : "These are the held-out rows in date order. They show no drift."
      }
    >
      <Chart
        label={`Over time, the coverage of ${method} falls as low as ${percent(lowest(chosen))}.`}
        height={190}
        x={timeAxis([stretches[0].min, stretches[stretches.length - 1].max], time.calendar)}
        y={{ domain: [floor - 0.01, 1.01], format: level }}
      >
        {(frame) => (
          <>
            <Target frame={frame} y={target} />
            <Line frame={frame} of={other} style="model" />
            <Line frame={frame} of={chosen} style="trace" />
          </>
        )}
      </Chart>
      <Legend items={{ trace: method, model: other?.overTime && other.name, target: "Target" }} />
    </Card>
  );
}
