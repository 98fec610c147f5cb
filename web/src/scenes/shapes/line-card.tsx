import { evaluate, logDensity } from "coverset";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { amount, percent, precise, span } from "../../../../workbench/base/format";
import { Chart } from "../../charts/chart";
import { outcomes } from "../../charts/dots";
import type { Frame } from "../../charts/frame";
import { Bars, Curve, Label, pixelY, Target } from "../../charts/marks";
import {
  EDGES,
  type Forecasts,
  forecast,
  type Method,
  type Sample,
  type Setup,
  Y,
} from "../../demos/shapes/data";
import { grid } from "../../samples/random";
import { Card, Stat, Stats, Warnings } from "../../ui/layout";

export const ALONG = grid([0, 10], 240);
const HEIGHTS = grid(Y, 240);

function piecesOf(method: Method, rows: Forecasts, alpha: number): number[][][] {
  return Array.from(method.predict(rows, alpha), (set) =>
    Array.isArray(set) ? set : set.empty ? [] : [[set.lower, set.upper]],
  );
}

/** Sets in pieces along x, as a thin column for each x with a cap on each piece. */
function Columns({ frame, sets }: { frame: Frame; sets: number[][][] }): JSX.Element {
  const step = frame.width / (ALONG.length - 1);
  const paths = { finite: "", unbounded: "", caps: "" };
  sets.forEach((pieces, column) => {
    const left = (column - 0.5) * step;
    for (const [lower, upper] of pieces) {
      const [bottom, top] = [pixelY(frame, lower), pixelY(frame, upper)];
      paths[upper - lower < Infinity ? "finite" : "unbounded"] +=
        `M${left},${top}h${step}V${bottom}h${-step}z`;
      paths.caps += `M${left},${top}h${step}M${left},${bottom}h${step}`;
    }
  });
  return (
    <>
      <path class="band" d={paths.finite} />
      <path d={paths.unbounded} fill={frame.hatch} />
      <path class="edge" d={paths.caps} />
    </>
  );
}

/** The model's density at one x, with the method's level and the pieces that it cuts. */
function Slice({ method, setup }: { method: Method; setup: Setup }): JSX.Element {
  const here = forecast([setup.x], setup.model);
  const [pieces] = piecesOf(method, here, setup.alpha);
  const level = method.level?.(setup.alpha);
  const binned = here.probabilities[0].flatMap((probability) =>
    new Array<number>(2).fill(probability / (EDGES[1] - EDGES[0])),
  );
  const curve =
    method.name === "R2C"
      ? { x: EDGES.flatMap((edge) => [edge, edge]).slice(1, -1), y: binned }
      : { x: HEIGHTS, y: logDensity(here.distribution, HEIGHTS).map(Math.exp) };
  const top = 1.1 * Math.max(...curve.y);
  const bars = pieces.map(([from, to]) => ({
    from: Math.max(from, Y[0]),
    to: Math.min(to, Y[1]),
    height: top,
  }));
  const text =
    pieces.map((piece) => span(piece, (end) => precise(end, 1))).join(" and ") || "empty";
  return (
    <>
      <Chart
        label={`The model's density at x = ${setup.x}, where the set is ${text}.`}
        height={140}
        x={{ domain: Y, ticks: [-4, 0, 4] }}
        y={{ domain: [0, top], label: `Density of y at x = ${setup.x.toFixed(1)}` }}
      >
        {(frame) => (
          <>
            <Bars frame={frame} bars={bars} class="band" touching />
            <Bars
              frame={frame}
              bars={bars.map((bar) => ({ ...bar, height: top / 25 }))}
              class="fill-set"
              touching
            />
            <Curve frame={frame} {...curve} class="model" />
            {level !== undefined && <Target frame={frame} y={level} />}
            {level !== undefined && (
              <Label x={2} y={frame.y(level) - 9} anchor="start" class="plain">
                level
              </Label>
            )}
          </>
        )}
      </Chart>
      <p class="credit">
        The set here: <b data-stat="Set">{text}</b>
      </p>
    </>
  );
}

export function LineCard(props: {
  method: Method;
  heldOut: Sample;
  along: Forecasts;
  setup: Setup;
  onX(x: number): void;
}): JSX.Element {
  const { method, heldOut, along, setup } = props;
  const { alpha } = setup;
  const { report, dots, columns, warnings } = useMemo(() => {
    const sets = method.predict(heldOut, alpha);
    return {
      report: evaluate(sets, heldOut.y),
      dots: outcomes(heldOut.x, heldOut.y, sets.contains(heldOut.y), 1.3),
      columns: piecesOf(method, along, alpha),
      warnings: sets.warnings,
    };
  }, [method, heldOut, along, alpha]);
  return (
    <Card title={method.name} about={method.about} columns={4}>
      <Stats>
        <Stat label="Coverage" value={percent(report.coverage)} tone="set" />
        <Stat label="Mean length" value={amount(report.meanSize)} />
      </Stats>
      <Chart
        label={`The sets of ${method.name} over data that forks in two.`}
        height={230}
        x={{ domain: [0, 10], ticks: [0, 5, 10] }}
        y={{ domain: Y }}
        dots={dots}
        pointer={{ on: "hover", at: props.onX }}
        above={(frame) => <path class="event" d={`M${frame.x(setup.x)},0V${frame.height}`} />}
      >
        {(frame) => <Columns frame={frame} sets={columns} />}
      </Chart>
      <Slice method={method} setup={setup} />
      <Warnings of={warnings} />
    </Card>
  );
}
