// The methods that apply to each kind of file. The first of each is the one to start from.
import {
  ConformalClassifier,
  CQR,
  CTI,
  type Distribution,
  DistributionalConformal,
  SplitConformal,
} from "coverset";
import { quantileLevels } from "./classes";
import { classVariants, type Family, method, unlessByClass } from "./family";
import { bandFeed, classColumnFeed, ownColumns } from "./feeds";
import { forClassification, forRegression } from "./fits";
import { GATES } from "./gates";
import type { Inputs } from "./inputs";
import { ALL_TASKS, isForecast, type Mapping, type RowTask } from "./tasks";
import { trackerOn } from "./tracker";
import type { Method } from "./trained";

function forPredictions({ columns }: Mapping): Family {
  const hasScales = columns.scales?.length > 0;
  const shape = (scaled: boolean) => (rows: Inputs) => ({
    predictions: rows.numbers("predictions"),
    ...(scaled && { scales: rows.numbers("scales") }),
  });
  const split = (name: string, about: string, scaled: boolean, sides?: "equal-tailed"): Method =>
    method(name, about, shape(scaled), (data, rows, { alpha }) =>
      SplitConformal.calibrate({ ...data, y: rows.numbers("y") }, { alpha, sides }),
    );
  const methods = [
    ...(hasScales ? [split("Scaled", "Wider where more error is expected", true)] : []),
    split("Split", "The same width on each side", false),
    split("Equal-tailed", "Misses as often above as below", false, "equal-tailed"),
  ];
  return { methods, feed: ownColumns(shape(hasScales)) };
}

function forQuantiles(): Family {
  const shape = (rows: Inputs) => ({ lower: rows.numbers("lower"), upper: rows.numbers("upper") });
  const cqr = (
    name: string,
    about: string,
    options?: { scaled?: boolean; sides?: "equal-tailed" },
  ): Method =>
    method(name, about, shape, (data, rows, { alpha }) =>
      CQR.calibrate({ ...data, y: rows.numbers("y") }, { alpha, ...options }),
    );
  const methods = [
    cqr("CQR", "Moves both ends by the same amount"),
    cqr("Scaled CQR", "Stretches each band in proportion", { scaled: true }),
    cqr("Equal-tailed CQR", "Corrects each end on its own", { sides: "equal-tailed" }),
  ];
  return { methods, feed: ownColumns(shape) };
}

function distributionOf(rows: Inputs): Distribution {
  const { task, columns } = rows.mapping;
  if (task === "ensemble") return { family: "samples", values: rows.lists("values") };
  if (task === "manyQuantiles") {
    const levels = quantileLevels(columns.values);
    const order = [...levels.keys()].sort((a, b) => levels[a] - levels[b]);
    const inOrder = (list: number[]): number[] => order.map((k) => list[k]);
    return {
      family: "quantiles",
      levels: inOrder(levels),
      values: rows.lists("values").map(inOrder),
    };
  }
  // The other tasks and their roles have the names of the package's families and parameters.
  const { y, time, cluster, group, ...roles } = ALL_TASKS[task].roles;
  const parameters = Object.entries(roles).map(([key, role]) => [
    key,
    role.many ? rows.lists(key) : rows.numbers(key),
  ]);
  return { family: task, ...Object.fromEntries(parameters) };
}

function forDistributions(): Family {
  const shape = (rows: Inputs): { distribution: Distribution } => ({
    distribution: distributionOf(rows),
  });
  const cti = (name: string, about: string, score: "density" | "hpd"): Method =>
    method(name, about, shape, (data, rows, { alpha }) =>
      CTI.calibrate({ ...data, y: rows.numbers("y") }, { alpha, score }),
    );
  const methods = [
    method("PIT", "One interval, between two quantiles", shape, (data, rows, { alpha }) =>
      DistributionalConformal.calibrate({ ...data, y: rows.numbers("y") }, { alpha }),
    ),
    cti("CTI", "Wherever the density is high, perhaps in pieces", "density"),
    cti("CTI, by mass", "The densest part of each row's distribution", "hpd"),
  ];
  return { methods, feed: bandFeed };
}

function forClasses(mapping: Mapping): Family {
  const shape = (rows: Inputs) =>
    mapping.task === "logits"
      ? { logits: rows.classScores("logits") }
      : { probabilities: rows.classScores("probabilities") };
  const methods = classVariants(mapping).map(({ name, about, ...options }) =>
    method(
      name,
      about,
      shape,
      (data, rows, { alpha, seed, classes }) =>
        ConformalClassifier.calibrate(
          { ...data, y: rows.outcomes },
          { alpha, seed, classes, ...options },
        ),
      options.byClass,
    ),
  );
  return { methods, feed: unlessByClass(mapping, classColumnFeed) };
}

const forAnswers = (): Family => ({ methods: GATES });

const FAMILIES: Record<RowTask, (mapping: Mapping) => Family> = {
  predictions: forPredictions,
  quantiles: forQuantiles,
  normal: forDistributions,
  logNormal: forDistributions,
  studentT: forDistributions,
  laplace: forDistributions,
  mixture: forDistributions,
  manyQuantiles: forDistributions,
  ensemble: forDistributions,
  probabilities: forClasses,
  logits: forClasses,
  candidates: forAnswers,
  sampled: forAnswers,
  choices: forAnswers,
  graded: forAnswers,
  responses: forAnswers,
  gradedResponses: forAnswers,
  regression: forRegression,
  classification: forClassification,
};

export function methodsFor(mapping: Mapping, dated: boolean): Method[] {
  if (isForecast(mapping.task)) return [];
  const { methods, feed } = FAMILIES[mapping.task](mapping);
  return dated && feed ? [...methods, trackerOn(feed)] : methods;
}
