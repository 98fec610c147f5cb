import { scaleLinear } from "d3-scale";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type DotLayer, Dots } from "./dots";
import type { Frame } from "./frame";

export interface Axis {
  domain: readonly number[];
  label?: string;
  ticks?: readonly number[];
  format?: (value: number) => string;
  /** On the x axis: leave out ticks whose texts would touch, or run off the right edge. */
  sparse?: boolean;
}

export interface ChartProps {
  /** What the chart shows, for people who cannot see it. */
  label: string;
  height: number | ((width: number) => number);
  x: Axis;
  y: Axis;
  /** No axes and no margins for them. */
  bare?: boolean;
  /** Drawn on a canvas, over `children` and under `above`. */
  dots?: DotLayer[];
  children?: (frame: Frame) => ComponentChildren;
  /** Labels and handles, which may reach outside the plotting area. */
  above?: (frame: Frame) => ComponentChildren;
  /** Called with data coordinates as a pointer hovers, or for "drag" only while it is pressed. */
  pointer?: { on: "hover" | "drag"; at(x: number, y: number): void };
}

const SIDEWAYS_PIXELS = 16;
const CHARACTER_PIXELS = 7;
const RIGHT_MARGIN = 17;

function ticksOf(axis: Axis, scale: Frame["x"], count: number): [at: number, text: string][] {
  const format = axis.format ?? scale.tickFormat(count);
  return (axis.ticks ?? scale.ticks(count)).map((tick) => [scale(tick), format(tick)]);
}

function spacedOut(ticks: [at: number, text: string][], width: number): typeof ticks {
  const room = CHARACTER_PIXELS * Math.max(...ticks.map(([, text]) => text.length));
  const gap = ticks.length > 1 ? ticks[1][0] - ticks[0][0] : width;
  const stride = Math.ceil((room + CHARACTER_PIXELS) / gap);
  const inSight = ticks.filter(([at]) => at + room / 2 <= width + RIGHT_MARGIN);
  return inSight.filter((_, i) => (inSight.length - 1 - i) % stride === 0);
}

function Axes({
  frame,
  x,
  y,
  left,
}: {
  frame: Frame;
  x: Axis;
  y: Axis;
  left: number;
}): JSX.Element {
  const { width, height } = frame;
  const across = ticksOf(x, frame.x, Math.max(2, width / 90));
  return (
    <g class="axes">
      {ticksOf(y, frame.y, Math.max(2, height / 55)).map(([at, text]) => (
        <g key={at} transform={`translate(0,${at})`}>
          <line x2={width} />
          <text x={-8} dy="0.32em" text-anchor="end">
            {text}
          </text>
        </g>
      ))}
      <line class="baseline" x2={width} y1={height} y2={height} />
      {(x.sparse ? spacedOut(across, width) : across).map(([at, text]) => (
        <g key={at} transform={`translate(${at},${height})`}>
          <line class="baseline" y2={4} />
          <text y={17} text-anchor="middle">
            {text}
          </text>
        </g>
      ))}
      <text x={width} y={height + 34} text-anchor="end">
        {x.label}
      </text>
      <text x={-left} y={-13}>
        {y.label}
      </text>
    </g>
  );
}

function useWidth(): [{ current: HTMLDivElement | null }, number] {
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = box.current as HTMLDivElement;
    setWidth(element.clientWidth);
    const observer = new ResizeObserver(() =>
      requestAnimationFrame(() => setWidth(element.clientWidth)),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [box, width];
}

export function Chart(props: ChartProps): JSX.Element {
  const { x, y, bare, pointer } = props;
  const [box, outerWidth] = useWidth();
  const id = useId();
  const outerHeight = typeof props.height === "number" ? props.height : props.height(outerWidth);
  const [top, right, bottom, left] = bare
    ? [0, 0, 0, 0]
    : [y.label ? 26 : 10, RIGHT_MARGIN, x.label ? 38 : 22, y.ticks?.length === 0 ? 14 : 42];
  const width = Math.max(1, outerWidth - left - right);
  const height = Math.max(1, outerHeight - top - bottom);
  const frame: Frame = {
    x: scaleLinear(x.domain, [0, width]),
    y: scaleLinear(y.domain, [height, 0]),
    width,
    height,
    hatch: `url(#${id}-hatch)`,
  };
  const touch = useRef({ x: 0, y: 0, sideways: false });
  /** A finger may be scrolling past. It points only once it moves sideways, or taps a chart that hovers. */
  const isPointing = ({ type, pointerType, clientX, clientY }: PointerEvent): boolean => {
    if (pointerType === "mouse") return type !== "pointerup";
    if (type === "pointerdown") touch.current = { x: clientX, y: clientY, sideways: false };
    const [across, down] = [clientX - touch.current.x, clientY - touch.current.y].map(Math.abs);
    touch.current.sideways ||= across > SIDEWAYS_PIXELS && across > 2 * down;
    return touch.current.sideways || (type === "pointerup" && pointer?.on === "hover");
  };
  const follow = (event: PointerEvent): void => {
    const element = box.current as HTMLDivElement;
    if (pointer?.on === "drag") {
      if (event.type === "pointerdown") element.setPointerCapture(event.pointerId);
      if (!element.hasPointerCapture(event.pointerId)) return;
    }
    if (!isPointing(event)) return;
    const corner = element.getBoundingClientRect();
    pointer?.at(
      frame.x
        .copy()
        .clamp(true)
        .invert(event.clientX - corner.left - left),
      frame.y
        .copy()
        .clamp(true)
        .invert(event.clientY - corner.top - top),
    );
  };
  const size = { width: outerWidth, height: outerHeight };
  const shift = `translate(${left},${top})`;
  return (
    <div
      ref={box}
      class={`chart ${pointer?.on ?? ""}`}
      style={{ height: `${outerHeight}px` }}
      onPointerDown={pointer && follow}
      onPointerMove={pointer && follow}
      onPointerUp={pointer && follow}
    >
      {outerWidth > 0 && (
        <>
          <svg {...size} role="img" aria-label={props.label}>
            <pattern
              id={`${id}-hatch`}
              class="hatch"
              width="7"
              height="7"
              patternUnits="userSpaceOnUse"
              patternTransform="rotate(45)"
            >
              <rect width="7" height="7" />
              <line x1="3" x2="3" y2="7" />
            </pattern>
            <g transform={shift}>
              {!bare && <Axes frame={frame} x={x} y={y} left={left} />}
              {/* biome-ignore lint/a11y/noSvgWithoutTitle: it only clips, inside a labelled image */}
              <svg width={width} height={height}>
                {props.children?.(frame)}
              </svg>
            </g>
          </svg>
          {props.dots && <Dots frame={frame} layers={props.dots} left={left} top={top} />}
          {props.above && (
            <svg {...size} class="above" role="presentation">
              <g transform={shift}>{props.above(frame)}</g>
            </svg>
          )}
        </>
      )}
    </div>
  );
}
