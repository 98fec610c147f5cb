// The parts of some rows that each have the promise, and how many separate cases each holds.
import { range } from "d3-array";
import type { Inputs } from "./inputs";

/** The places among the rows of each group, class, or class in a group. Empty if there are none. */
export function promisedParts(rows: Inputs, byClass: boolean): Map<string, number[]> {
  const { basis } = rows.rows.conventions;
  const { groups } = basis ? { groups: undefined } : rows.groups;
  const classes = byClass ? (rows.outcomes as string[]) : undefined;
  const parts = new Map<string, number[]>();
  if (!basis && !groups && !classes) return parts;
  const names = basis?.names ?? [];
  const inside = basis?.apply(rows.groupRecords).data;
  for (let k = 0; k < rows.chosen.length; k++) {
    const own = inside ? names.filter((_, at) => inside[k * names.length + at]) : [groups?.[k]];
    for (const group of own) {
      const label = classes && `class ${classes[k] || "(unknown)"}`;
      const name = [group, label].filter(Boolean).join(", ");
      if (!parts.has(name)) parts.set(name, []);
      parts.get(name)?.push(k);
    }
  }
  return parts;
}

/** How many separate cases calibrated: in all, and for each part that has the promise. */
export interface Cases {
  all: number;
  parts: [name: string, count: number][];
}

/** Only `share` of the rows calibrated, if the others trained a model. */
export function countCases(
  rows: Inputs,
  clusters: Int32Array | undefined,
  byClass: boolean,
  share = 1,
): Cases {
  const count = (places: number[]): number =>
    Math.round(share * (clusters ? new Set(places.map((k) => clusters[k])).size : places.length));
  return {
    all: count(range(rows.chosen.length)),
    parts: Array.from(promisedParts(rows, byClass), ([name, places]) => [name, count(places)]),
  };
}
