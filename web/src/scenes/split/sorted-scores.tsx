import type { JSX } from "preact";
import { amount } from "../../../../workbench/base/format";
import { Chart } from "../../charts/chart";
import type { Frame } from "../../charts/frame";
import { Bars, Label } from "../../charts/marks";
import { settings } from "../../demos/split/data";
import { snap } from "../../state/settings";

const KEY_STEPS: Record<string, number> = {
  ArrowRight: -1,
  ArrowUp: -1,
  ArrowLeft: 1,
  ArrowDown: 1,
};

/** A bar for each score, and one more place, at infinity, for the point yet to come. */
export function SortedScores(props: {
  sorted: Float64Array;
  threshold: number;
  rank: number;
  alpha: number;
  unit: string;
  onAlpha(alpha: number): void;
}): JSX.Element {
  const { sorted, threshold, rank, alpha } = props;
  const places = sorted.length + 1;
  const top = 1.12 * sorted[sorted.length - 1];
  const bars = Array.from(sorted, (height, i) => ({ from: i + 0.5, to: i + 1.5, height }));
  const setAlpha = (value: number): void => props.onAlpha(snap(settings.alpha, value));

  const handle = ({ x, y, height }: Frame): JSX.Element => {
    const [left, level] = [x(rank), y(Math.min(threshold, top))];
    return (
      <>
        <Label x={x(places)} y={rank === places ? -18 : -10}>
          ∞
        </Label>
        <path class="threshold" d={`M0,${level}H${left}V${height}`} />
        <Label x={6} y={level + (level < 20 ? 13 : -11)} anchor="start" class="set">
          {`threshold ${amount(threshold)}`}
        </Label>
        <circle
          class="handle"
          cx={left}
          cy={level}
          r={8}
          tabindex={0}
          role="slider"
          aria-label="Threshold"
          aria-valuemin={1}
          aria-valuemax={places}
          aria-valuenow={rank}
          aria-valuetext={`${amount(threshold)}, at a miss rate of ${alpha}`}
          onKeyDown={(event) => {
            if (!(event.key in KEY_STEPS)) return;
            event.preventDefault();
            setAlpha(alpha + KEY_STEPS[event.key] * Math.max(0.01, 1 / places));
          }}
        />
      </>
    );
  };

  return (
    <Chart
      label={`The calibration errors in order. The threshold is ${amount(threshold)}.`}
      height={320}
      x={{
        domain: [0.5, places + 0.5],
        label: "Rank",
        ticks: places < 12 ? bars.map((_, i) => i + 1) : undefined,
        format: String,
      }}
      y={{ domain: [0, top], label: `Error${props.unit && `,${props.unit}`}` }}
      pointer={{ on: "drag", at: (place) => setAlpha(1 - (place - 0.5) / places) }}
      above={handle}
    >
      {(frame) => {
        const left = Math.min(frame.x(places - 0.4), frame.width - 4);
        return (
          <>
            <Bars frame={frame} bars={bars.slice(0, rank)} class="fill-calibration" />
            <Bars frame={frame} bars={bars.slice(rank)} class="fill-calibration faint" />
            <rect x={left} width={frame.width - left} height={frame.height} fill={frame.hatch} />
          </>
        );
      }}
    </Chart>
  );
}
