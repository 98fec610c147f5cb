import type { Basis } from "coverset";
import type { DateOrder } from "../table/dates";
import type { Scale } from "./shares";

export interface Magnitude {
  hasSign: boolean;
  /** The usual size of its numbers as they were read, apart from zeros. */
  size: number;
}

/** How the first file was read. New rows follow it, since a few of them could not show it. */
export interface Conventions {
  /** By column. */
  kinds: Map<string, "number" | "date" | "text">;
  units: Map<string, string>;
  magnitudes: Map<string, Magnitude>;
  /** Of several columns of groups: whether each is cut into bands. */
  banded: Map<string, boolean>;
  /** By role. */
  scales: Map<string, Scale>;
  dateOrder?: DateOrder;
  /** What a true label is called in the sets, where class columns name it otherwise. */
  classOf?(label: string): string | undefined;
  /** The groups of several columns. */
  basis?: Basis;
  /** The only answers that raw responses can give, if they are few. */
  choices?: string[];
}
