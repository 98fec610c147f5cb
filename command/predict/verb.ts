import { plural } from "../../workbench/base/format";
import type { Opened, SetsRecipe } from "../../workbench/study/recipe";
import { type OwnSave, openCalibration } from "../adopt/open";
import { OWN_SAVE } from "../adopt/recipe";
import { STANDARD } from "../files/input";
import { Output } from "../files/output";
import type { Flags, Verb } from "../options/flags";
import { READING } from "../options/reading";
import { UsageError } from "../terminal/failure";
import { tell } from "../terminal/streams";
import { oneLine } from "../terminal/text";
import { describeUnusable } from "../terminal/unusable";
import { predictCones, predictFuture } from "./cones";
import { predictSets } from "./sets";
import { Writer } from "./writer";

async function run(flags: Flags): Promise<void> {
  const [saved, given] = flags.operands as [string, string?];
  const path = given ?? STANDARD;
  const output = new Output(flags.text("out") ?? STANDARD, [saved, path]);
  const opened = await openCalibration(saved, flags);
  const { content, recipe } = opened;
  if (recipe?.gives === "forecast" && given !== undefined) {
    throw new UsageError(
      "This calibration holds a finished forecast, and takes no new rows. Leave the file out to get that forecast, or calibrate again with the newer values.",
    );
  }
  const writer = new Writer(output, flags.has("json"));
  const remarks = await (recipe?.gives === "forecast"
    ? predictFuture({ content, recipe }, flags, writer)
    : recipe?.gives === "cones"
      ? predictCones({ content, recipe }, path, flags, writer)
      : predictSets(opened as Opened<SetsRecipe> | OwnSave, path, flags, writer));
  await Output.commit([output]);

  const lines = [
    ...[...new Set(remarks)].map(oneLine),
    describeUnusable(writer.unusable, "could not be predicted"),
    !output.isStandard && oneLine(`Wrote ${plural(writer.count, "row")} to ${output.path}.`),
  ].filter(Boolean);
  if (lines.length > 0) await tell(lines.join("\n"));
}

export const verb: Verb = {
  name: "predict",
  operands: ["CALIBRATION", "[NEW_FILE]"],
  about: `Writes each row of NEW_FILE with its set beside it, in the same order. A row that is empty or
cannot be read keeps its place, with the reason. Without NEW_FILE, it reads standard input.
CSV and JSON Lines may be of any length. For a series, it writes the saved forecast.`,
  flags: {
    Output: {
      out: { short: "o", value: "FILE", about: "Where to write (default: standard output)" },
      json: { about: "Write JSON Lines in the place of CSV" },
    },
    Reading: READING,
    "Columns, for a save that your own code wrote": OWN_SAVE,
  },
  run,
};
