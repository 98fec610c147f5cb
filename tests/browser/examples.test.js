import { expect, test } from "vitest";
import { runModule } from "./snippet.js";
import { card, copyCode, download, stat, useSite } from "./support.js";

const open = useSite();

const line = async (page, label) => `${label}: ${await stat(page, label)}`;
const method = async (page, name, size) =>
  `${name}: ${await stat(card(page, name), "Coverage")} at a ${size.toLowerCase()} of ${await stat(card(page, name), size)}`;

/** For each scene, away from its defaults: the lines that its code must print. */
const SCENES = {
  "split?alpha=0.2&data=simulated&n=50": (page) => [
    line(page, "Held-out coverage"),
    line(page, "Band"),
  ],
  "conditional?alpha=0.2&seed=3": (page) =>
    ["Split", "Scaled", "CQR", "Mondrian"].map((name) => method(page, name, "Mean width")),
  "shapes?model=off": (page) => [method(page, "CTI", "Mean length")],
  "classes?score=aps&promise=class": (page) => [
    line(page, "Held-out coverage"),
    line(page, "Mean set size"),
  ],
  "drift?stream=price&step=400": (page) => [line(card(page, "Coverset's default"), "Coverage")],
  "forecasts?alpha=0.2&horizon=6&from=70&series=5": (page) => [
    line(page, "Last step"),
    ...["Calibrated once", "Tracked"].map(async (name) => {
      const label = await card(page, name).getByRole("img").first().getAttribute("aria-label");
      return `${name}: ${/([\d.]+%) at the last/.exec(label)[1]}`;
    }),
  ],
  "answers?rule=set&alpha=0.2": (page) => [line(page, "Answered")],
  "anomalies?rule=fdr&seed=2": (page) => [line(page, "Flagged"), line(page, "False alarms")],
};

test.each(Object.keys(SCENES))(
  "the code of %s runs as copied, and prints the page's numbers",
  async (scene) => {
    const page = await open(`#/${scene}`);
    const code = await copyCode(page);
    expect(runModule(code).split("\n")).toEqual(
      expect.arrayContaining(await Promise.all(SCENES[scene](page))),
    );
    expect(await download(page, "Save example.mjs")).toBe(code);
  },
);
