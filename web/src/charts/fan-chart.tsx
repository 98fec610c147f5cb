// A series, and the cone of its forecast. Time is a position: 0 is the first past value, and the
// forecast's first step is at `past.length`.
import { extent, range, ticks } from "d3-array";
import type { JSX } from "preact";
import { Chart, type ChartProps } from "./chart";
import { outcomes } from "./dots";
import { Band, type Bounds, Curve } from "./marks";
import "./fan-chart.css";

type Numbers = ArrayLike<number>;

export interface FanChartProps extends Pick<ChartProps, "label" | "height" | "pointer"> {
  /** The values before the forecast, oldest first and evenly spaced. NaN is a gap. */
  past: Numbers;
  /** The point forecast of each step. */
  center: Numbers;
  /** One for each level, in any order. Where they overlap, the colour deepens. */
  bands: readonly Bounds[];
  /** What happened at each step, or NaN. One that is outside every band is a miss. */
  outcomes?: Numbers;
  /** What to call a position, such as its date. By default, its distance from the last past value. */
  timeAt?: (position: number) => string;
  /** By default, just enough for every finite value. */
  domain?: readonly number[];
  xLabel?: string;
  yLabel?: string;
}

const MARGIN = 0.06;

function domainOf(lists: readonly Numbers[]): number[] {
  const values = lists.flatMap((list) => Array.from(list)).filter(Number.isFinite);
  const [least = 0, most = 1] = extent(values);
  const margin = MARGIN * (most - least || Math.abs(most) || 1);
  return [least - margin, most + margin];
}

export function FanChart(props: FanChartProps): JSX.Element {
  const { past, center, bands, outcomes: actual = [] } = props;
  const now = past.length - 1;
  const end = now + center.length;
  const steps = range(now + 1, end + 1);
  // The cone opens from the last value, which also gives a forecast of one step a shape.
  const tip = Number.isFinite(past[now]) ? past[now] : center[0];
  const cone = [now, ...steps];
  const fromTip = (values: Numbers): number[] => [tip, ...Array.from(values)];
  const covered = Array.from(actual, (y, step) =>
    Number.isFinite(y)
      ? Number(bands.some((b) => !b.empty?.[step] && b.lower[step] <= y && y <= b.upper[step]))
      : Number.NaN,
  );
  const drawn = [past, center, actual, ...bands.flatMap(({ lower, upper }) => [lower, upper])];
  return (
    <Chart
      label={props.label}
      height={props.height}
      pointer={props.pointer}
      x={{
        domain: [Math.min(0, now), end + 0.5],
        ticks: ticks(-now, center.length, 8)
          .filter(Number.isInteger)
          .map((offset) => now + offset),
        format: props.timeAt ?? ((position) => String(position - now)),
        label: props.xLabel,
        sparse: true,
      }}
      y={{ domain: props.domain ?? domainOf(drawn), label: props.yLabel }}
      dots={outcomes(steps, actual, covered, 2.4)}
    >
      {(frame) => (
        <g class="fan">
          {bands.map(({ lower, upper, empty }, level) => (
            <Band
              key={level}
              frame={frame}
              x={cone}
              sets={{
                lower: fromTip(lower),
                upper: fromTip(upper),
                empty: empty && [0, ...Array.from(empty)],
              }}
            />
          ))}
          <path class="event" d={`M${frame.x(now)},0V${frame.height}`} />
          <Curve frame={frame} x={range(past.length)} y={past} class="past" />
          <Curve frame={frame} x={cone} y={fromTip(center)} class="model" />
        </g>
      )}
    </Chart>
  );
}
