import type { ComponentType } from "preact";
import { SCENE_IDS, SCENES, type SceneId } from "../state/scene-names";

export interface SceneEntry {
  id: SceneId;
  name: string;
  /** The address of its page in the manual. */
  page: string;
  load(): Promise<{ default: ComponentType }>;
}

const LOADERS: Record<SceneId, SceneEntry["load"]> = {
  split: () => import("./split/scene"),
  conditional: () => import("./conditional/scene"),
  shapes: () => import("./shapes/scene"),
  classes: () => import("./classes/scene"),
  drift: () => import("./drift/scene"),
  forecasts: () => import("./forecasts/scene"),
  answers: () => import("./answers/scene"),
  anomalies: () => import("./anomalies/scene"),
  data: () => import("./data/scene"),
};

export const scenes: readonly SceneEntry[] = SCENE_IDS.map((id) => ({
  id,
  name: SCENES[id].name,
  page: `manual/${SCENES[id].pages[0]}.html`,
  load: LOADERS[id],
}));
