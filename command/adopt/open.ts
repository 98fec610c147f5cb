import { type Opened, readCalibration } from "../../workbench/study/recipe";
import { restoring } from "../../workbench/study/reopen";
import { TableError } from "../../workbench/table/table";
import { nameOf, readAll } from "../files/input";
import type { Flags } from "../options/flags";
import { UsageError } from "../terminal/failure";
import { type Needs, needsOf } from "./needs";
import { OWN_SAVE } from "./recipe";

/** A save that the user's own code wrote. Its recipe is made once the new rows are seen. */
export interface OwnSave {
  content: Opened["content"];
  recipe?: undefined;
  needs: Needs;
}

export async function openCalibration(path: string, flags: Flags): Promise<Opened | OwnSave> {
  const text = await (await readAll(path)).text();
  try {
    const { content, recipe } = readCalibration(text);
    if (!recipe) return { content, needs: restoring(() => needsOf(content)) };
    const spare = Object.keys(OWN_SAVE).find((flag) => flags.has(flag));
    if (spare)
      throw new UsageError(`This calibration names its own columns, so leave out --${spare}.`);
    return { content, recipe };
  } catch (error) {
    if (!(error instanceof TableError)) throw error;
    throw new TableError(`Cannot use “${nameOf(path)}” as a calibration. ${error.message}`);
  }
}
