import { area, line } from "d3-shape";
import type { JSX } from "preact";
import type { Frame } from "./frame";

type Numbers = ArrayLike<number>;

export interface Bounds {
  lower: Numbers;
  upper: Numbers;
  empty?: Numbers;
}

const rowsOf = (values: Numbers): number[] => Array.from(values, (_, row) => row);

/** The pixel of a value, which for an infinite one is just out of sight. */
export function pixelY({ y, height }: Frame, value: number): number {
  if (Math.abs(value) === Infinity) return value > 0 ? -4 : height + 4;
  return Math.min(3 * height, Math.max(-2 * height, y(value)));
}

export function Curve(props: { frame: Frame; x: Numbers; y: Numbers; class: string }): JSX.Element {
  const { frame, x, y } = props;
  const path = line<number>(
    (row) => frame.x(x[row]),
    (row) => pixelY(frame, y[row]),
  ).defined((row) => !Number.isNaN(y[row]));
  return <path class={props.class} d={path.digits(1)(rowsOf(x)) ?? ""} />;
}

/** Intervals along x. Unbounded ones are hatched, and empty ones are rings on a gap. */
export function Band(props: { frame: Frame; x: Numbers; sets: Bounds }): JSX.Element {
  const { frame, x } = props;
  const { lower, upper, empty } = props.sets;
  const rows = rowsOf(x);
  const bounded = (row: number): boolean => !empty?.[row] && upper[row] - lower[row] < Infinity;
  const shape = area<number>(
    (row) => frame.x(x[row]),
    (row) => pixelY(frame, lower[row]),
    (row) => pixelY(frame, upper[row]),
  )
    .defined(bounded)
    .digits(1);
  const step = (frame.x(x[x.length - 1]) - frame.x(x[0])) / Math.max(1, x.length - 1);
  const stripes = rows
    .filter((row) => upper[row] - lower[row] === Infinity)
    .map((row) => {
      const [top, bottom] = [pixelY(frame, upper[row]), pixelY(frame, lower[row])];
      return `M${frame.x(x[row]) - step / 2},${top}h${step}V${bottom}h${-step}z`;
    });
  return (
    <g>
      <path class="band" d={shape(rows) ?? ""} />
      <path class="edge" d={`${shape.lineY0()(rows) ?? ""}${shape.lineY1()(rows) ?? ""}`} />
      {stripes.length > 0 && <path class="unbounded" d={stripes.join("")} fill={frame.hatch} />}
      {rows
        .filter((row) => empty?.[row])
        .map((row) => (
          <circle key={row} class="empty" cx={frame.x(x[row])} cy={frame.y(lower[row])} r={2.5} />
        ))}
    </g>
  );
}

/** The dashed line of what was asked for. */
export function Target(props: { frame: Frame; x?: number; y?: number }): JSX.Element {
  const { frame, x, y = 0 } = props;
  return x === undefined ? (
    <line class="target" x2={frame.width} y1={frame.y(y)} y2={frame.y(y)} />
  ) : (
    <line class="target" y2={frame.height} x1={frame.x(x)} x2={frame.x(x)} />
  );
}

export interface Bar {
  from: number;
  to: number;
  height: number;
  base?: number;
}

/** Bars as one path, with a gap between them where there is room. */
export function Bars(props: {
  frame: Frame;
  bars: Bar[];
  class: string;
  touching?: boolean;
}): JSX.Element {
  const { frame } = props;
  const outlines = props.bars.map(({ from, to, height, base = 0 }) => {
    const [left, right] = [frame.x(from), frame.x(to)];
    const gap = right - left > 3 && !props.touching ? Math.min(4, 0.1 * (right - left)) : 0;
    const top = pixelY(frame, base + height);
    return `M${left + gap},${frame.y(base)}V${top}H${right - gap}V${frame.y(base)}z`;
  });
  return <path class={props.class} d={outlines.join("")} />;
}

export function Label(props: {
  x: number;
  y: number;
  anchor?: "start" | "middle" | "end";
  class?: string;
  children: string;
}): JSX.Element {
  const { x, y, anchor = "middle" } = props;
  return (
    <text class={`label ${props.class ?? ""}`} x={x} y={y} dy="0.32em" text-anchor={anchor}>
      {props.children}
    </text>
  );
}

/** A set in the plane. A ring inside another is a hole. */
export function Outline(props: {
  frame: Frame;
  rings: readonly (readonly (readonly number[])[])[];
}): JSX.Element {
  const { x, y } = props.frame;
  const path = props.rings.map(
    (ring) =>
      `M${ring.map((point) => `${x(point[0]).toFixed(1)},${y(point[1]).toFixed(1)}`).join("L")}z`,
  );
  return <path class="region" d={path.join("")} />;
}
