export { effectiveSampleSize, type ShiftOptions, ShiftWeights } from "./shift-weights.js";
export {
  type Counterfactuals,
  type ObservedUnits,
  type PotentialOutcomes,
  TreatmentEffects,
  type TreatmentOptions,
  type Units,
} from "./treatment-effects.js";
