// Points go on a canvas: thousands of SVG nodes could not be redrawn within a frame.
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Frame } from "./frame";
import { type MarkKind, markOf, type Pixels, pixelsOf, stamp } from "./stamps";

export interface DotLayer {
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  /** Misses are crosses, so that they differ by more than colour. */
  kind: MarkKind;
  /** Which rows to draw. Default all. */
  where?: (row: number) => boolean;
  radius?: number;
}

/** Points, split by whether their set held them. */
export function outcomes(
  x: ArrayLike<number>,
  y: ArrayLike<number>,
  covered: ArrayLike<number>,
  radius?: number,
): DotLayer[] {
  return [
    { x, y, radius, kind: "point", where: (row) => covered[row] === 1 },
    { x, y, radius, kind: "miss", where: (row) => covered[row] === 0 },
  ];
}

function drawLayer(image: Pixels, frame: Frame, layer: DotLayer, dark: boolean): void {
  const ratio = devicePixelRatio;
  const usual = layer.radius ?? (layer.x.length > 3000 ? 1 : 1.7);
  const radius = frame.width < 400 && usual > 1.5 ? 0.75 * usual : usual;
  const mark = markOf(layer.kind, radius, ratio, dark);
  const [x0, y0] = [ratio * frame.x(0), ratio * frame.y(0)];
  const [dx, dy] = [ratio * frame.x(1) - x0, ratio * frame.y(1) - y0];
  for (let row = 0; row < layer.x.length; row++) {
    if (layer.where && !layer.where(row)) continue;
    // A point beyond the axis stays in sight, on the edge.
    const y = Math.min(image.height - 1, Math.max(1, y0 + dy * layer.y[row]));
    stamp(image, mark, x0 + dx * layer.x[row], y);
  }
}

function useDarkScheme(): boolean {
  const [scheme] = useState(() => matchMedia("(prefers-color-scheme: dark)"));
  const [dark, setDark] = useState(scheme.matches);
  useEffect(() => {
    const follow = (): void => setDark(scheme.matches);
    scheme.addEventListener("change", follow);
    return () => scheme.removeEventListener("change", follow);
  }, [scheme]);
  return dark;
}

export function Dots(props: {
  frame: Frame;
  layers: DotLayer[];
  left: number;
  top: number;
}): JSX.Element {
  const { frame, layers } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const ratio = devicePixelRatio;
  const dark = useDarkScheme();
  const [width, height] = [frame.width, frame.height].map((size) => Math.round(size * ratio));
  const image = useMemo(() => new ImageData(width, height), [width, height]);
  useLayoutEffect(() => {
    image.data.fill(0);
    for (const layer of layers) drawLayer(pixelsOf(image), frame, layer, dark);
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [image, layers, dark]);
  return (
    <canvas
      ref={canvas}
      width={width}
      height={height}
      style={{
        left: `${props.left}px`,
        top: `${props.top}px`,
        width: `${frame.width}px`,
        height: `${frame.height}px`,
      }}
    />
  );
}
