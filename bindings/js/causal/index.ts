export { effectiveSampleSize, type ShiftOptions, ShiftWeights } from "./shift-weights.js";
export {
  type Counterfactuals,
  type PotentialOutcomes,
  TreatmentEffects,
  type TreatmentOptions,
} from "./treatment-effects.js";
export type { ObservedUnits, Units } from "./units.js";
