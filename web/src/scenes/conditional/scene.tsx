import { coverageAlong, coverageByGroup, evaluate } from "coverset";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { amount, level, percent } from "../../../../workbench/base/format";
import { Chart } from "../../charts/chart";
import { CoverageGauge, fallsShort } from "../../charts/coverage-rows";
import { outcomes } from "../../charts/dots";
import { Band, Bars, Target } from "../../charts/marks";
import {
  calibrate,
  type Method,
  NEW,
  OLD,
  type Outputs,
  outputs,
  settings,
  simulate,
} from "../../demos/conditional/data";
import { grid } from "../../samples/random";
import { useSettings } from "../../state/address";
import { Closing } from "../../ui/code";
import { Controls } from "../../ui/controls";
import { Card, Intro, Legend, Stat, Stats, Warnings } from "../../ui/layout";
import { example } from "./example";
import { OverlappingGroups } from "./overlap";

const X = { domain: [0, 10], ticks: [0, 5, 10] };
const ALONG = grid(X.domain, 60);
const POINTS_SHOWN = 900;

function MethodCard(props: {
  method: Method;
  rows: Outputs & { y: number[] };
  alpha: number;
  fan: number;
}): JSX.Element {
  const { method, rows, alpha, fan } = props;
  const target = 1 - alpha;
  const [floor, top] = [target - 0.3, Math.min(1, target + 0.5)];
  const sets = method.predict(rows, alpha);
  const { coverage, meanSize } = evaluate(sets, rows.y);
  const { strata, worst } = coverageAlong(sets, rows.y, rows.x);
  const bars = strata.map((part) => ({
    from: part.min,
    to: part.max,
    base: target,
    height: part.coverage - target,
    short: fallsShort(part, target),
  }));
  const bands = (method.name === "Mondrian" ? [OLD, NEW] : [NEW]).map((group) =>
    method.predict(
      outputs(
        ALONG,
        ALONG.map(() => group),
        fan,
      ),
      alpha,
    ),
  );
  return (
    <Card title={method.name} about={method.about} columns={3}>
      <Stats>
        <Stat label="Coverage" value={percent(coverage)} tone="set" />
        <Stat label="Mean width" value={amount(meanSize)} />
      </Stats>
      <Chart
        label={`The ${method.name} band over held-out points.`}
        height={230}
        x={X}
        y={{ domain: [-4.5, 6], ticks: [-3, 0, 3, 6] }}
        dots={outcomes(rows.x.slice(0, POINTS_SHOWN), rows.y, sets.contains(rows.y), 1.3)}
      >
        {(frame) =>
          bands.map((band, index) => <Band key={index} frame={frame} x={ALONG} sets={band} />)
        }
      </Chart>
      <Chart
        label={`Coverage along x falls as low as ${percent(worst.coverage)}.`}
        height={150}
        x={X}
        y={{
          domain: [floor, top],
          ticks: [floor, target, top].filter(
            (tick) => tick === target || Math.abs(tick - target) > 0.05,
          ),
          format: level,
          label: "Coverage along x",
        }}
      >
        {(frame) => (
          <>
            <Bars frame={frame} bars={bars.filter((bar) => !bar.short)} class="fill-set soft" />
            <Bars frame={frame} bars={bars.filter((bar) => bar.short)} class="fill-miss" />
            <Target frame={frame} y={target} />
          </>
        )}
      </Chart>
      <dl class="by-group">
        {coverageByGroup(sets, rows.y, rows.groups).strata.map((part) => (
          <div key={part.label}>
            <dt>{part.label}</dt>
            <dd data-stat={part.label}>
              <CoverageGauge part={part} target={target} from={Math.max(0, target - 0.4)} />
            </dd>
          </div>
        ))}
      </dl>
      <Warnings of={sets.warnings} />
    </Card>
  );
}

export default function ConditionalScene(): JSX.Element {
  const state = useSettings(settings);
  const { alpha, n, fan, worn, seed } = state.values;
  const { calibration, heldOut } = useMemo(() => simulate(state.values), [n, fan, worn, seed]);
  const methods = useMemo(() => calibrate(calibration), [calibration]);
  return (
    <>
      <Intro
        title={`${level(1 - alpha)} on average is not ${level(1 - alpha)} for everyone`}
        notes={state.notes}
      >
        The plain promise is marginal: it lets a band cover too much here and too little there. In
        these simulated readings the noise grows along x, and one in five comes from an old sensor.
        A better score evens out coverage along x. Only calibrating by group promises it for each
        sensor, and a basis does so for groups that overlap.
      </Intro>
      <Controls state={state} show={["alpha", "n", "fan", "worn", "seed"]} />
      <Legend
        items={{
          set: "Band",
          point: "Covered",
          miss: "Missed, or clearly short of the target",
          target: "Target",
        }}
      />
      <div class="cards">
        {methods.map((method) => (
          <MethodCard key={method.name} method={method} rows={heldOut} alpha={alpha} fan={fan} />
        ))}
        <OverlappingGroups setup={state.values} />
        <Closing example={example(alpha, calibration, heldOut)}>
          No method can promise coverage at every x without assuming more. Scaled and CQR come close
          when the model knows its own noise. Mondrian's promise is exact, but each group needs its
          own points: lower their number to see the old sensor's band become infinite.
        </Closing>
      </div>
    </>
  );
}
