import type { Feed, FeedContext } from "./feeds";
import { Fixed, promiseOf, restoreModel, type SetModel } from "./fixed";
import type { Inputs } from "./inputs";
import { isByClass, type Mapping } from "./tasks";
import type { Context, Method } from "./trained";

/** The fixed methods for one kind of file, and what a tracker would follow if it is dated. */
export interface Family {
  methods: Method[];
  feed?: (context: FeedContext) => Feed;
}

/** `shape` gives what both `calibrate` and `predict` take. Groups, a basis and clusters are added here. */
export function method<Data extends object>(
  name: string,
  about: string,
  shape: (rows: Inputs) => Data,
  calibrate: (data: Data, rows: Inputs, context: Context) => SetModel,
  byClass = false,
): Method {
  const input = (rows: Inputs): Data => ({ ...shape(rows), ...rows.conditions });
  const train = (rows: Inputs, context: Context): Fixed =>
    new Fixed(
      calibrate({ ...input(rows), ...rows.clusters }, rows, context),
      input,
      promiseOf(context, byClass),
      byClass,
      rows.rows.conventions.basis,
    );
  const open: Method["open"] = (content) =>
    new Fixed(restoreModel(content.model ?? content), input);
  return { name, about, train, open };
}

const CLASS_SCORES = [
  ["LAC", "The smallest sets on average", "lac"],
  ["APS", "Adapts more to hard rows", "aps"],
  ["RAPS", "APS without long tails", "raps"],
  ["SAPS", "Trusts only the top probability", "saps"],
  ["Margin", "Classes close to their best rival", "margin"],
  ["Top-k", "Goes by the classes' order alone", "topk"],
] as const;

/** The first `count` scores, and LAC by class unless the visitor wants them all by class. */
export function classVariants(mapping: Mapping, count?: number) {
  const byClass = isByClass(mapping);
  const [lac, ...others] = CLASS_SCORES.slice(0, count).map(([name, about, score]) => ({
    name,
    about,
    score,
    byClass,
  }));
  const eachClass = {
    ...lac,
    name: "LAC by class",
    about: "Keeps the promise for each class",
    byClass: true,
  };
  return [...(byClass ? [] : [lac]), eachClass, ...others];
}

/** A tracker keeps no promise for each class. */
export const unlessByClass = (mapping: Mapping, feed: Family["feed"]): Family["feed"] =>
  isByClass(mapping) ? undefined : feed;
