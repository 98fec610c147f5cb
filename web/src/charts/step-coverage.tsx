import { range } from "d3-array";
import type { JSX } from "preact";
import { level } from "../../../workbench/base/format";
import { Chart } from "./chart";
import { Bars, Target } from "./marks";

/** The coverage at each step ahead, against what was asked for. A step without outcomes has no bar. */
export function StepCoverage(props: {
  label: string;
  steps: readonly { coverage?: number }[];
  target: number;
  height?: number;
}): JSX.Element {
  const { steps } = props;
  const bars = steps
    .map(({ coverage = Number.NaN }, i) => ({ from: i + 0.5, to: i + 1.5, height: coverage }))
    .filter(({ height }) => height >= 0);
  const stride = Math.ceil(steps.length / 7);
  return (
    <Chart
      label={props.label}
      height={props.height ?? 190}
      x={{
        domain: [0.5, steps.length + 0.5],
        ticks: range(1, steps.length + 1, stride),
        format: String,
        label: "Steps ahead",
      }}
      y={{ domain: [0, 1.02], ticks: [0, 0.5, 1], format: level, label: "Coverage" }}
    >
      {(frame) => (
        <>
          <Bars frame={frame} bars={bars} class="fill-set soft" />
          <Target frame={frame} y={props.target} />
        </>
      )}
    </Chart>
  );
}
