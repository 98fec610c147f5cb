import { reliabilityCurve, ThresholdControl, VennAbers } from "coverset";

const data = { scores: [0.2, 0.9], y: [false, true] };
const two = VennAbers.calibrate(data).predict(data);
export const chance: number = two.at(0).probability;
export const lower: Float64Array = two.lower;

const rows = { probabilities: [[0.2, 0.7, 0.1]], y: [1] };
const many = VennAbers.restore(JSON.stringify(VennAbers.calibrate(rows))).predict(rows);
export const chances: number[] = many.at(0).probability;
export const curve = reliabilityCurve({ probabilities: many.probability, y: rows.y });

export const flags: Uint8Array = ThresholdControl.calibrate(data, { recall: 0.9 }).predict(data);
// @ts-expect-error A target is needed.
ThresholdControl.calibrate(data, { delta: 0.1 });
