import table from "./scenes.json";

/**
 * The scenes in their order, by their names in the address. The page opens on the first. Each of a
 * scene's `pages` in the manual links to it, and it links to the first of them.
 */
export const SCENES = table;

export type SceneId = keyof typeof SCENES;

export const SCENE_IDS = Object.keys(SCENES) as SceneId[];
