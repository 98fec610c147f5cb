// Judges every method on the held-out rows.
import { coverageAlong, evaluate, Intervals, type Summary } from "coverset";
import type { Report } from "../base/report";
import { take } from "../base/take";
import { TableError } from "../table/table";
import { drifts } from "./drift";
import { listUnusable, type Unusable } from "./rows";
import { applyTo, openStudy, type Plan, type Study } from "./study";
import type { Judged } from "./trained";

export interface Verdict {
  name: string;
  about: string;
  /** Missing if the method was refused, or if a gate gave no answer to judge. */
  summary?: Summary;
  answerRate?: number;
  /** It is the tracker. */
  tracks?: boolean;
  /** For a dated file: its coverage in each stretch of the held-out rows. */
  overTime?: { min: number; max: number; coverage: number }[];
  error?: string;
  warnings: { message: string }[];
}

export interface Comparison {
  plan: Plan;
  calibrationRows: number;
  heldOutRows: number;
  /** For a dated file: whether its times are dates or plain numbers, and whether its errors change. */
  time?: { calendar: boolean; drifts: boolean };
  /** The file is not dated, but its errors change from its top to its bottom. */
  driftsByRow: boolean;
  unusable: Unusable;
  notes: string[];
  /** The true class of each class column, as the file spells it. */
  labels: string[];
  /** What the last column of the comparison measures. */
  measure: "Mean width" | "Mean labels" | "Answered";
  methods: Verdict[];
  /** The method to use, unless the visitor prefers another. */
  advised?: string;
  /** For quantiles: how the band does as it is. */
  uncalibrated?: Summary;
}

const MOST_NOTES = 6;
const MOST_STRETCHES = 12;
/** Fewer rows would show only noise. */
const ROWS_PER_STRETCH = 30;

function judgeOwnBand({ heldOut }: Study): Summary {
  const [first, second] = [heldOut.numbers("lower"), heldOut.numbers("upper")];
  const lower = first.map((end, row) => Math.min(end, second[row]));
  const upper = first.map((end, row) => Math.max(end, second[row]));
  return evaluate(Intervals.from({ lower, upper }), heldOut.numbers("y"));
}

function measure(study: Study, { sets, y, rows, answerRate }: Judged): Partial<Verdict> {
  if (sets.length === 0) return { answerRate };
  const bins = Math.max(2, Math.min(MOST_STRETCHES, Math.floor(sets.length / ROWS_PER_STRETCH)));
  const times = study.dated && take(study.rows.values.time[0] as Float64Array, rows);
  return {
    answerRate,
    summary: evaluate(sets, y),
    overTime: times ? coverageAlong(sets, y, times, { bins }).strata : undefined,
  };
}

export async function compareMethods(plan: Plan, report?: Report): Promise<Comparison> {
  const study = await openStudy(plan, report);
  const { conventions, notes } = study.rows;
  let drifting: boolean | undefined;
  const methods = study.results.map(({ method: { name, about }, trained, error }): Verdict => {
    if (!trained) return { name, about, error, warnings: [] };
    try {
      const { judge, warnings } = applyTo(trained, study.heldOut);
      const judged = judge();
      drifting ??= drifts(study, trained, judged, plan.alpha);
      return { name, about, warnings, tracks: trained.tracks, ...measure(study, judged) };
    } catch (refusal) {
      if (!(refusal instanceof TableError)) throw refusal;
      return { name, about, error: refusal.message, warnings: [] };
    }
  });
  const working = methods.filter(({ error }) => error === undefined);
  const gated = methods.some(({ answerRate }) => answerRate !== undefined);
  const calendar = conventions.kinds.get(plan.mapping.columns.time?.[0]) !== "number";
  return {
    plan,
    calibrationRows: study.calibration.chosen.length,
    heldOutRows: study.heldOut.chosen.length,
    time: study.dated ? { calendar, drifts: drifting === true } : undefined,
    driftsByRow: !study.dated && drifting === true,
    unusable: listUnusable(study.rows),
    notes: [...new Set(notes)].slice(0, MOST_NOTES),
    labels: study.labels,
    measure: gated ? "Answered" : study.classes.length > 0 ? "Mean labels" : "Mean width",
    methods,
    advised: (working.find(({ tracks }) => tracks && drifting) ?? working[0])?.name,
    uncalibrated: plan.mapping.task === "quantiles" ? judgeOwnBand(study) : undefined,
  };
}
