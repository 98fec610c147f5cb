import type { ScaleLinear } from "d3-scale";

/** The plotting area, in pixels from its top left corner. */
export interface Frame {
  x: ScaleLinear<number, number>;
  y: ScaleLinear<number, number>;
  width: number;
  height: number;
  /** The paint for what has no bound. */
  hatch: string;
}
