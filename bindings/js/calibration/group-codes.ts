// See cpp/calibration/group_rows.h.
import type { Sized } from "../base/inputs/arrays.js";
import { checkSameUse } from "../base/inputs/fields.js";
import { type LabelIndex, readLabelList } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";

/** The code of each new row's group. Those that calibration lacked are added to `unseen`. */
export function groupCodes(
  groups: LabelIndex | undefined,
  value: unknown,
  like: Sized,
  unseen?: Set<Label>,
): Int32Array | undefined {
  checkSameUse("groups", value, groups !== undefined);
  return groups?.encode(readLabelList(value, "groups", like), "groups", (label) => {
    unseen?.add(label);
    return groups.labels.length;
  });
}
