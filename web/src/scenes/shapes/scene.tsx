import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { amount, percent } from "../../../../workbench/base/format";
import { Chart } from "../../charts/chart";
import { outcomes } from "../../charts/dots";
import { Outline } from "../../charts/marks";
import { calibrate, forecast, settings, simulate } from "../../demos/shapes/data";
import { calibratePlane, type PlaneSet, REACH } from "../../demos/shapes/plane-data";
import { useSettings } from "../../state/address";
import { snap } from "../../state/settings";
import { Closing } from "../../ui/code";
import { Control, Controls } from "../../ui/controls";
import { Card, Intro, Legend, Stat, Stats } from "../../ui/layout";
import { example } from "./example";
import { ALONG, LineCard } from "./line-card";

const SQUARE = { domain: [-REACH, REACH], ticks: [-3, 0, 3] };

function PlaneCard({ set, points }: { set: PlaneSet; points: number[][] }): JSX.Element {
  return (
    <Card title={set.name} about={set.about} columns={4}>
      <Stats>
        <Stat label="Coverage" value={percent(set.coverage)} tone="set" />
        <Stat label="Area" value={amount(set.area)} />
      </Stats>
      <Chart
        label={`${set.name}: a set in the plane, over held-out points.`}
        height={(width) => Math.min(380, width - 27)}
        x={SQUARE}
        y={SQUARE}
        dots={outcomes(
          points.map(([x]) => x),
          points.map(([, y]) => y),
          set.covered,
          1.3,
        )}
      >
        {(frame) => <Outline frame={frame} rings={set.rings} />}
      </Chart>
    </Card>
  );
}

export default function ShapesScene(): JSX.Element {
  const state = useSettings(settings);
  const setup = state.values;
  const { alpha, model, cloud, seed } = setup;
  const { calibration, heldOut } = useMemo(() => simulate(setup), [model, seed]);
  const methods = useMemo(() => calibrate(calibration), [calibration]);
  const along = useMemo(() => forecast(ALONG, model), [model]);
  const plane = useMemo(() => calibratePlane(setup), [cloud, seed]);
  const planeCards = useMemo(
    () =>
      plane
        .setsAt(alpha)
        .map((set) => <PlaneCard key={set.name} set={set} points={plane.heldOut.y} />),
    [plane, alpha],
  );
  const onX = (x: number): void => state.set({ x: snap(settings.x, x) });
  return (
    <>
      <Intro title="A set need not be an interval" notes={state.notes}>
        This simulated outcome goes one of two ways, and an interval wastes its length on the gap. A
        model that predicts a whole distribution can give a set in pieces, with the same coverage.
        Point at a chart to see how each method cuts the density.
      </Intro>
      <Controls state={state} show={["alpha", "x", "model", "seed"]} />
      <Legend items={{ set: "Set", point: "Covered", miss: "Missed", model: "Model's density" }} />
      <div class="cards">
        {methods.map((method) => (
          <LineCard key={method.name} {...{ method, heldOut, along, setup, onX }} />
        ))}
      </div>
      <div class="part">
        <div>
          <h2>Two targets at once</h2>
          <p>
            Each set holds both coordinates together. One that fits the shape of the errors needs
            less room.
          </p>
        </div>
        <Control state={state} name="cloud" />
      </div>
      <div class="cards">
        {planeCards}
        <Closing example={example(alpha, calibration, heldOut)}>
          The model's density need not be right, because calibration keeps the coverage. An
          overconfident one still has its peaks in the right places, so its sets barely change. One
          that is off target needs longer sets.
        </Closing>
      </div>
    </>
  );
}
