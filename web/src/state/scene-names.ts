/** The scenes in their order, by their names in the address. The page opens on the first. */
export const SCENE_NAMES = {
  split: "The band",
  conditional: "For whom",
  shapes: "Shapes",
  classes: "Classes",
  drift: "Drift",
  forecasts: "Forecasts",
  answers: "LLM answers",
  anomalies: "Anomalies",
  data: "Your data",
};

export type SceneId = keyof typeof SCENE_NAMES;

export const SCENE_IDS = Object.keys(SCENE_NAMES) as SceneId[];
