import { coverageLaw, evaluate } from "coverset";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { amount, level, percent, whole } from "../../../../workbench/base/format";
import { type Axis, Chart } from "../../charts/chart";
import { outcomes } from "../../charts/dots";
import { Band, Curve, Label } from "../../charts/marks";
import { draw, population, type Setup, settings } from "../../demos/split/data";
import { weatherCredit } from "../../samples/credits";
import { grid } from "../../samples/random";
import { useSettings } from "../../state/address";
import { InCode } from "../../ui/code";
import { Button, Controls } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card, Credit, Intro, Legend, Stat, Stats, Warnings } from "../../ui/layout";
import { useJob } from "../../worker/use-job";
import { example } from "./example";
import { CoverageHistogram } from "./histogram";
import { SortedScores } from "./sorted-scores";

const MONTHS: Record<number, string> = {
  0: "Jan",
  59: "Mar",
  120: "May",
  181: "Jul",
  243: "Sep",
  304: "Nov",
};

const VIEWS: Record<Setup["data"], { x: Axis; y: Axis; unit: string }> = {
  weather: {
    x: {
      domain: [-2, 367],
      label: "Day of the year",
      ticks: Object.keys(MONTHS).map(Number),
      format: (day) => MONTHS[day],
    },
    y: { domain: [-12, 42], label: "The day's high, °C" },
    unit: " °C",
  },
  simulated: { x: { domain: [0, 10], label: "x" }, y: { domain: [-3, 6], label: "y" }, unit: "" },
};

export default function SplitScene(): JSX.Element {
  const state = useSettings(settings);
  const { alpha, n, data, model: quality, seed, draws } = state.values;
  const view = VIEWS[data];
  const all = useMemo(() => population(state.values), [data, quality, seed, n]);
  const { calibration, heldOut, model } = useMemo(
    () => draw(all, { n, seed }, draws),
    [all, draws],
  );
  const sorted = useMemo(() => model.scores.sort(), [model]);
  const job = useJob("drawCoverages", draws > 1 ? state.values : undefined);

  const sets = model.predict({ predictions: heldOut.predictions }, { alpha });
  const report = evaluate(sets, heldOut.y);
  const threshold = model.threshold({ alpha });
  const law = useMemo(() => coverageLaw(n, { alpha }), [n, alpha]);
  const { rank } = law;
  const along = grid(view.x.domain, 120);
  const curve = along.map(all.predict);
  const coverages = draws > 1 ? (job.latest ?? []) : [report.coverage];
  const drawMore = (more: number): void =>
    state.set({
      draws: Math.min(settings.draws.max, (draws === 1 && more > 1 ? 0 : draws) + more),
    });

  return (
    <>
      <Intro title="Error bars that keep their promise" notes={state.notes}>
        Take any model. Measure its errors on a few points that it has never seen, and sort them.
        The error {level(1 - alpha)} of the way up gives a band that holds a new point at least{" "}
        {level(1 - alpha)} of the time. A poor model gets a wider band, and the same promise.
      </Intro>
      <Controls state={state} show={["alpha", "n", "data", "model", "seed"]} />
      <Stats>
        <Stat label="Promised coverage" value={level(1 - alpha)} detail="at least, on average" />
        <Stat
          label="Held-out coverage"
          value={percent(report.coverage)}
          detail={`of ${whole(report.count)} points; varies by draw`}
          tone="set"
        />
        <Stat label="Band" value={`± ${amount(threshold)}${view.unit}`} detail="around the model" />
        <Stat
          label="Threshold's rank"
          value={rank > n ? `beyond ${n}` : `${rank} of ${n}`}
          detail="⌈(n + 1)(1 − α)⌉"
          tone="calibration"
        />
      </Stats>
      <div class="cards">
        <Card
          title="Sort the errors"
          about="Drag the threshold to trade width for coverage."
          columns={4}
        >
          <SortedScores
            sorted={sorted}
            threshold={threshold}
            rank={rank}
            alpha={alpha}
            unit={view.unit}
            onAlpha={(next) => state.set({ alpha: next })}
          />
          <Legend items={{ calibration: "A calibration point's error" }} />
        </Card>
        <Card
          title="Draw the band"
          about="It reaches as far as the threshold on each side of the model."
          columns={8}
        >
          <Chart
            label={`The band holds ${percent(report.coverage)} of the held-out points.`}
            height={320}
            x={view.x}
            y={view.y}
            dots={[
              ...outcomes(heldOut.x, heldOut.y, sets.contains(heldOut.y)),
              { ...calibration, kind: "calibration", radius: n > 150 ? 2.2 : 3 },
            ]}
            above={(frame) => (
              <>
                <Curve frame={frame} x={along} y={curve} class="model" />
                {threshold === Infinity && (
                  <Label x={frame.width / 2} y={16} class="set">
                    Too few points: the band is infinite
                  </Label>
                )}
              </>
            )}
          >
            {(frame) => (
              <Band
                frame={frame}
                x={along}
                sets={model.predict({ predictions: curve }, { alpha })}
              />
            )}
          </Chart>
          <Legend
            items={{
              model: "Model",
              [threshold === Infinity ? "unbounded" : "set"]: "Band",
              calibration: "Calibration",
              point: "Covered",
              miss: "Missed",
            }}
          />
          <Warnings of={sets.warnings} />
        </Card>
        <Card
          title="Do it again"
          about="Each draw picks new calibration points. The promise is about their average, and their spread follows a known law."
          columns={7}
          actions={
            <>
              <Button onClick={() => drawMore(1)}>Draw one</Button>
              <Button onClick={() => drawMore(1000)} primary>
                Draw 1,000
              </Button>
              <Button onClick={() => state.set({ draws: 1 })} disabled={draws === 1}>
                Clear
              </Button>
            </>
          }
        >
          <CoverageHistogram coverages={coverages} law={law} heldOut={report.count} alpha={alpha} />
          <JobStatus job={job} doing="Drawing" />
        </Card>
        <InCode example={example(alpha, calibration, heldOut)} />
      </div>
      {data === "weather" && <Credit>{weatherCredit}</Credit>}
    </>
  );
}
