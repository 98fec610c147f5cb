// Lays out a cascade's replies as bindings/embind/llm/cascade.cpp reads them.
import { place, refuse } from "../base/error.js";
import { checkLimit } from "../base/inputs/limits.js";
import { readClusters } from "../calibration/conditions.js";
import { readArray, readRow } from "./candidates.js";
import { type Heard, hear, located, sameKind } from "./model-reply.js";
import { withLabel } from "./records.js";

const FIELDS = ["stages", "truth", "cluster"];
export const REPLY_FIELDS = 4;

/** Reading past an array's end is slow. */
const keyOf = ({ ranked }: Heard) => (ranked.length > 0 ? ranked[0].key : undefined);

/** One question's replies from `count` stages, of which some may be missing. */
export function writeReplies(
  replies: readonly (Heard | undefined)[],
  count: number,
  to: Float64Array,
  at = 0,
): Float64Array {
  for (let stage = 0; stage < count; stage++, at += REPLY_FIELDS) {
    const own = replies[stage];
    to[at] = own ? own.confidence : NaN;
    if (!own) continue;
    // Graded replies have no key, and so all count as agreeing.
    const key = keyOf(own);
    let first = 0;
    while (!replies[first] || keyOf(replies[first] as Heard) !== key) first++;
    to[at + 1] = first;
    to[at + 2] = own.correct ? 1 : 0;
    to[at + 3] = own.samples;
  }
  return to;
}

export function readCascadeExamples(value: unknown, count: number) {
  const list = readArray(value, "examples", "{ stages, truth }");
  checkLimit("examples", "values", list.length * count * REPLY_FIELDS);
  const replies = new Float64Array(list.length * count * REPLY_FIELDS);
  const graded: (boolean | undefined)[] = new Array(count);
  const heard: Heard[] = new Array(count);
  let clusters: unknown[] | undefined;
  for (let row = 0; row < list.length; row++) {
    const example = readRow(list[row], "examples", row, FIELDS);
    const { stages, cluster } = example;
    if (!Array.isArray(stages) || stages.length !== count) {
      const rule = `must be an array of ${count} replies, one for each of the costs`;
      if (Array.isArray(stages))
        refuse(place("stages", row), rule, stages.length, "shape-mismatch");
      refuse(place("stages", row), rule, stages);
    }
    let stage = 0;
    try {
      for (; stage < count; stage++) {
        heard[stage] = hear(stages[stage], example);
        graded[stage] = sameKind(heard[stage], graded[stage]);
      }
    } catch (error) {
      throw located(error, "stages", row, stage);
    }
    writeReplies(heard, count, replies, row * count * REPLY_FIELDS);
    clusters = withLabel(clusters, cluster, row, list.length);
  }
  return {
    replies,
    graded: Uint8Array.from(graded, (kind) => Number(kind === true)),
    clusters: readClusters(clusters, { field: "examples", length: list.length }),
  };
}
