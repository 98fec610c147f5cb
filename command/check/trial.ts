// A saved calibration on labelled rows, reduced to separate cases that hit or miss.
import { ForecastConformal, LabelSets } from "coverset";
import { range, shuffler } from "d3-array";
import { randomLcg } from "d3-random";
import { plural } from "../../workbench/base/format";
import { groupMatcher } from "../../workbench/study/batch";
import { knownClasses } from "../../workbench/study/classes";
import { isNew, readNewRuns } from "../../workbench/study/forecast/new-runs";
import { conesOn } from "../../workbench/study/forecast/run-outlook";
import { alongSteps, separateRuns } from "../../workbench/study/forecast/runs";
import { Inputs } from "../../workbench/study/inputs";
import { promisedParts } from "../../workbench/study/promised";
import {
  type BacktestsRecipe,
  conventionsOf,
  type Opened,
  type SetsRecipe,
} from "../../workbench/study/recipe";
import { reopen } from "../../workbench/study/reopen";
import { firstProblem, type Rows, usableRows } from "../../workbench/study/rows";
import { clustersOf } from "../../workbench/study/split";
import { applyTo } from "../../workbench/study/study";
import { classColumns } from "../../workbench/study/tasks";
import type { Judged } from "../../workbench/study/trained";
import { quote, type Table, TableError } from "../../workbench/table/table";
import { readNew } from "../files/new-rows";
import type { Spelling } from "../options/reading";

export interface Trial {
  rows: Rows;
  /** What a case is: a set, an answer that a gate gave, or a forecast. */
  unit: "set" | "answer" | "forecast";
  /** For each case, 1 if it held the truth. */
  hits: ArrayLike<number>;
  /** How many cases calibrated, unless the promise is a limit on the rate itself. */
  calibrated?: number;
  /** The groups and classes that each have the promise. */
  parts: { name: string; cases: number[]; calibrated?: number }[];
  /** A case can be in several parts. */
  overlapping?: boolean;
  answerRate?: number;
  notes: string[];
}

/** Stands for a true class that no set can hold. */
const NO_CLASS = "(unknown)";

/** The same order each time, which has nothing to do with any outcome. */
export const shuffled = (count: number): number[] => shuffler(randomLcg(1))(range(count));

/** The place of one item for each code. Items that share a code tend to miss together. */
function oneOfEach(codes: ArrayLike<number>): Int32Array {
  const drawn = new Map(
    shuffled(codes.length).map((k) => [Number.isNaN(codes[k]) ? `row ${k}` : codes[k], k]),
  );
  return Int32Array.from(drawn.values()).sort();
}

function needLabelled(count: number, rows: Rows): void {
  if (count === 0)
    throw new TableError(
      `No row has both an outcome and all that the calibration needs.${firstProblem(rows)}`,
    );
}

/** Sets from class columns refuse a class that has no column, which only “something else” holds. */
function hitsOf({ sets, y }: Judged, { mapping, classes }: SetsRecipe): Uint8Array {
  if (!(sets instanceof LabelSets && classColumns(mapping))) return sets.contains(y);
  const truths = y as string[];
  const hits = sets.contains(truths.map((truth) => (truth === NO_CLASS ? classes[0] : truth)));
  return hits.map((hit, k) => (truths[k] === NO_CLASS ? sets.other[k] : hit));
}

export function trySets(opened: Opened<SetsRecipe>, table: Table, spelling: Spelling): Trial {
  const { recipe } = opened;
  const { mapping, byClass } = recipe;
  const { predictor, conventions } = reopen(opened);
  const { classOf } = knownClasses(recipe.classes, recipe.spelling);
  if (recipe.classes.length > 0 && !predictor.tracks)
    conventions.classOf = (label) => classOf(label) ?? NO_CLASS;
  const { rows } = readNew(table, recipe, spelling, { conventions, withOutcomes: "required" });
  groupMatcher(recipe.groups)(rows);
  const all = new Inputs(mapping, rows, usableRows(rows));
  needLabelled(all.chosen.length, rows);

  const notes: string[] = [];
  const strays = recipe.classes.length > 0 ? all.texts("y").filter((y) => !classOf(y)) : [];
  if (strays.length > 0)
    notes.push(
      `The calibration never saw the true class of ${plural(strays.length, "row")}, such as ${quote(strays[0])}.`,
    );
  const [subject] = mapping.columns.cluster ?? [];
  if (subject !== undefined && !all.has("cluster"))
    notes.push(
      `These rows have no column ${quote(subject)}, so each counts as a separate case. If they are not, false alarms are likelier.`,
    );

  // A tracker must hear every row, so its cases are drawn afterwards.
  const clusters = predictor.tracks ? undefined : clustersOf(all);
  const given = clusters ? all.with(oneOfEach(clusters).map((k) => all.chosen[k])) : all;
  const predicted = applyTo(predictor, given);
  const judged = predicted.judge();
  let [cases, hits] = [given.with(judged.rows), hitsOf(judged, recipe)];
  if (predictor.tracks && cases.has("time")) {
    const [places, every] = [oneOfEach(cases.numbers("time")), hits];
    cases = cases.with(places.map((k) => judged.rows[k]));
    hits = Uint8Array.from(places, (k) => every[k]);
  }
  const drawn = predictor.tracks ? cases : given;
  if (drawn.chosen.length < all.chosen.length) {
    const alike = predictor.tracks ? "of one date" : "that are copies, or of one subject,";
    notes.push(
      `Rows ${alike} tend to miss together, so one was drawn from each of ${plural(drawn.chosen.length, "separate case")}.`,
    );
  }
  const isLimit = predictor.tracks || predictor.rule === "error";
  const sizes = new Map(recipe.cases.parts);
  return {
    rows,
    unit: predictor.rule === "error" ? "answer" : "set",
    hits,
    calibrated: isLimit ? undefined : recipe.cases.all,
    parts: Array.from(hits.length > 0 ? promisedParts(cases, byClass) : [], ([name, own]) => ({
      name,
      cases: own,
      calibrated: isLimit ? undefined : (sizes.get(name) ?? 0),
    })),
    overlapping: conventions.basis !== undefined,
    answerRate: judged.answerRate,
    notes: [...notes, ...predicted.warnings.map(({ message }) => message)],
  };
}

/** The steps of a path miss together, so a path counts once: whole, or by one step that is drawn. */
export function tryCones(
  { content, recipe }: Opened<BacktestsRecipe>,
  table: Table,
  spelling: Spelling,
): Trial {
  const model = ForecastConformal.restore(content);
  const latest = new Map(recipe.latest);
  const after = { conventions: conventionsOf(recipe), withOutcomes: "required" as const };
  const { rows } = readNew(table, recipe, spelling, after);
  const wanted = readNewRuns(rows, recipe.mapping, latest, model);
  const runs = separateRuns(
    wanted.runs.filter((run) => isNew(latest, run, 0) && run.y.some(Number.isFinite)),
  );
  if (runs.length === 0)
    throw new TableError(
      `No forecast has an outcome and starts after the backtests.${firstProblem(rows)}`,
    );
  const cones = conesOn(model, { ...wanted, runs });
  const y = alongSteps(cones, runs, "y");
  const draw = randomLcg(1);
  const isInside = (at: number): boolean => cones.lower[at] <= y[at] && y[at] <= cones.upper[at];
  const hits = runs.flatMap((_, k) => {
    const known = range(k * cones.horizon, (k + 1) * cones.horizon).filter(
      (at) => !Number.isNaN(y[at]),
    );
    if (known.length === 0) return [];
    return Number(
      recipe.joint ? known.every(isInside) : isInside(known[Math.floor(draw() * known.length)]),
    );
  });
  const how = recipe.joint ? "whole" : "by one step that was drawn";
  return {
    rows,
    unit: "forecast",
    hits,
    calibrated: recipe.cases,
    parts: [],
    notes: [
      `Each new forecast that shares no outcome with another is judged ${how}. If your series move together, false alarms are likelier.`,
      ...cones.warnings.map(({ message }) => message),
    ],
  };
}
