import { evaluate } from "coverset";
import { cumsum, min } from "d3-array";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { amount, level, percent, whole } from "../../../../workbench/base/format";
import { type Axis, Chart } from "../../charts/chart";
import { outcomes } from "../../charts/dots";
import type { Frame } from "../../charts/frame";
import { Band, Curve, Label, Target } from "../../charts/marks";
import {
  DELTA,
  makeStream,
  type Run,
  run,
  type Stream,
  settings,
  WARM_UP,
} from "../../demos/drift/data";
import { useSettings } from "../../state/address";
import { InCode } from "../../ui/code";
import { Button, Controls } from "../../ui/controls";
import { Card, Credit, Intro, Legend, Stat, Stats } from "../../ui/layout";
import { example } from "./example";

const WINDOW = 50;
const STEP_MS = 30;
const ALARM_LEVEL = Math.log(1 / DELTA);

function timeAxis({ y, real }: Stream): Axis {
  const domain = [-3, y.length + 3];
  if (!real) return { domain, format: whole };
  const year = (step: number): string => real.dates[step].slice(0, 4);
  const ticks = [...y.keys()].filter((step) => step > 0 && year(step) !== year(step - 1));
  return { domain, ticks, format: year };
}

function Shifts({ frame, at }: { frame: Frame; at: readonly number[] }): JSX.Element {
  return (
    <path class="event" d={at.map((step) => `M${frame.x(step)},0V${frame.height}`).join("")} />
  );
}

interface Shared {
  stream: Stream;
  result: Run;
  shifts: readonly number[];
}

function MethodCard(props: Shared & { method: Run["methods"][0] }): JSX.Element {
  const { stream, shifts, method } = props;
  const { y } = props.result;
  const { sets } = method;
  const report = evaluate(sets, y);
  const steps = [...y.keys()];
  const covered = sets.contains(y);
  const hits = cumsum([0, ...covered]);
  const rolling = steps.map((step) => (hits[step + 1] - hits[step + 1 - WINDOW]) / WINDOW);
  return (
    <Card title={method.name} about={method.about} columns={4}>
      <Stats>
        <Stat label="Coverage" value={percent(report.coverage)} tone="set" />
        <Stat label="Mean width" value={amount(report.meanSize)} />
        <Stat label={`Worst ${WINDOW} steps`} value={percent(min(rolling) ?? Number.NaN, 0)} />
      </Stats>
      <Chart
        label={`The intervals of ${method.name} over time.`}
        height={230}
        x={timeAxis(stream)}
        y={{ domain: stream.domain, label: stream.label }}
        dots={outcomes(steps, y, covered, 1.3)}
      >
        {(frame) => (
          <>
            <Band frame={frame} x={steps} sets={sets} />
            <Shifts frame={frame} at={shifts} />
          </>
        )}
      </Chart>
      <Chart
        label={`The rolling coverage of ${method.name}.`}
        height={140}
        x={timeAxis(stream)}
        y={{
          domain: [-0.02, 1.02],
          ticks: [0, 0.5, 1],
          format: level,
          label: `Coverage of the last ${WINDOW} steps`,
        }}
      >
        {(frame) => (
          <>
            <Shifts frame={frame} at={shifts} />
            <Target frame={frame} y={1 - sets.alpha} />
            <Curve frame={frame} x={steps} y={rolling} class="trace" />
          </>
        )}
      </Chart>
    </Card>
  );
}

function AlarmCard({ stream, result: { alarm, evidence }, shifts }: Shared): JSX.Element {
  const when = (step?: number): string =>
    step === undefined ? "–" : (stream.real?.dates[step] ?? `step ${whole(step)}`);
  const domain = [-ALARM_LEVEL, 3 * ALARM_LEVEL];

  return (
    <Card
      title="Has the fixed calibration gone stale?"
      about={`The alarm bets against the stream staying as it was. On a stream that never changes, it rings with a chance of at most ${level(DELTA)}.`}
      columns={7}
    >
      <Stats>
        <Stat
          label="Alarm"
          value={alarm.alarm ? when(alarm.alarmAt) : "quiet"}
          tone={alarm.alarm ? "miss" : undefined}
        />
        <Stat label="The change began near" value={when(alarm.changeAt)} />
      </Stats>
      <Chart
        label="The evidence of a change over time."
        height={205}
        x={timeAxis(stream)}
        y={{ domain, label: "Log evidence" }}
      >
        {(frame) => (
          <>
            <Shifts frame={frame} at={shifts} />
            <Target frame={frame} y={ALARM_LEVEL} />
            <Label x={frame.width} y={frame.y(ALARM_LEVEL) - 10} anchor="end" class="plain">
              rings here
            </Label>
            <Curve frame={frame} x={[...evidence.keys()]} y={evidence} class="model" />
            {alarm.alarmAt !== undefined && (
              <circle
                class="fill-miss"
                cx={frame.x(alarm.alarmAt)}
                cy={frame.y(ALARM_LEVEL)}
                r={5}
              />
            )}
          </>
        )}
      </Chart>
    </Card>
  );
}

export default function DriftScene(): JSX.Element {
  const state = useSettings(settings);
  const { alpha, stream: name, seed } = state.values;
  const [playing, setPlaying] = useState(false);
  const stream = useMemo(() => makeStream(state.values), [name, seed, state.values.shifts]);
  const step = Math.min(state.values.step, stream.y.length);
  const ended = step === stream.y.length;
  const result = run(stream, step, alpha);
  const shifts = stream.real ? [] : state.values.shifts.filter((at) => at <= step);
  useEffect(() => {
    if (ended) setPlaying(false);
    if (!playing || ended) return;
    const timer = setTimeout(
      () => state.set({ step: Math.min(step + 2, stream.y.length) }),
      STEP_MS,
    );
    return () => clearTimeout(timer);
  }, [playing, step, ended]);

  const replay = (): void => {
    state.set({ step: 1 });
    setPlaying(true);
  };
  const restart = (): void => {
    state.set({ shifts: [] });
    replay();
  };
  return (
    <>
      <Intro title="When the world moves, move with it" notes={state.notes}>
        A fixed calibration assumes that tomorrow is like the past, and fails quietly when it is
        not. A tracker learns from each outcome and keeps its long-run coverage whatever the data
        do. Each method here starts from the same {WARM_UP} past errors. {stream.real?.story}
      </Intro>
      <Controls
        state={state}
        show={stream.real ? ["alpha", "stream"] : ["alpha", "stream", "seed"]}
      >
        <div class="actions">
          <Button primary onClick={ended ? replay : () => setPlaying(!playing)}>
            {ended ? "Replay" : playing ? "Pause" : "Play"}
          </Button>
          <Button onClick={() => state.set({ step: step + 1 })} disabled={ended}>
            Step
          </Button>
          <Button
            onClick={() => state.set({ shifts: [...shifts, step], step: step + 1 })}
            disabled={ended || stream.real !== undefined}
          >
            {shifts.length % 2 === 0 ? "Shift now" : "Shift back"}
          </Button>
          <Button onClick={restart}>Restart</Button>
        </div>
      </Controls>
      <div class="key">
        <Legend
          items={{
            set: "Interval",
            unbounded: "Infinite",
            empty: "Empty",
            point: "Covered",
            miss: "Missed",
            target: "Target",
            event: !stream.real && "Shift",
          }}
        />
        <span data-stat="Step">
          Step {whole(step)} of {whole(stream.y.length)}
        </span>
      </div>
      <div class="cards">
        {result.methods.map((method) => (
          <MethodCard key={method.name} {...{ stream, result, shifts, method }} />
        ))}
        <AlarmCard {...{ stream, result, shifts }} />
        <InCode example={example(alpha, stream.warmUp, result.y)} />
      </div>
      {stream.real && <Credit>{stream.real.credit}</Credit>}
    </>
  );
}
