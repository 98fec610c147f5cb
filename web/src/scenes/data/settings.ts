import { level } from "../../../../workbench/base/format";
import { alpha, range, seed } from "../../state/settings";

export const settings = {
  alpha,
  heldOut: range("Rows held out", 0.25, [0.05, 0.5, 0.05], level),
  seed,
};
