// The methods that apply to each kind of file. The first of each is the one to start from.
import {
  ConformalClassifier,
  CQR,
  CTI,
  type Distribution,
  DistributionalConformal,
  fitClassification,
  fitRegression,
  SplitConformal,
} from "coverset";
import { quantileLevels } from "./classes";
import {
  bandFeed,
  classColumnFeed,
  classificationFeed,
  type Feed,
  ownColumns,
  regressionFeed,
} from "./feeds";
import { Fixed, type SetModel } from "./fixed";
import { GATES } from "./gates";
import type { Inputs } from "./inputs";
import { keptCounters } from "./split";
import { isByClass, type Mapping, TASKS, type TaskName } from "./tasks";
import { trackerOn } from "./tracker";
import type { Context, Method } from "./trained";

/** The fixed methods for one kind of file, and what a tracker would follow if it is dated. */
interface Family {
  methods: Method[];
  feed?: (context: Context) => Feed;
}

/** `shape` gives what both `calibrate` and `predict` take. Groups and clusters are added here. */
function method<Data extends object>(
  name: string,
  about: string,
  shape: (rows: Inputs) => Data,
  calibrate: (data: Data, rows: Inputs, context: Context) => SetModel,
  byClass?: boolean,
): Method {
  const input = (rows: Inputs): Data => ({ ...shape(rows), ...rows.groups });
  const train = (rows: Inputs, context: Context): Fixed =>
    new Fixed(
      calibrate({ ...input(rows), ...rows.clusters }, rows, context),
      input,
      context,
      byClass,
    );
  return { name, about, train };
}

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
  const { y, time, cluster, group, ...roles } = TASKS[task].roles;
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

const CLASS_SCORES = [
  ["LAC", "The smallest sets on average", "lac"],
  ["APS", "Adapts more to hard rows", "aps"],
  ["RAPS", "APS without long tails", "raps"],
  ["SAPS", "Trusts only the top probability", "saps"],
  ["Margin", "Classes close to their best rival", "margin"],
  ["Top-k", "Goes by the classes' order alone", "topk"],
] as const;

/** The first `count` scores, and LAC by class unless the visitor wants them all by class. */
function classVariants(mapping: Mapping, count?: number) {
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
const unlessByClass = (mapping: Mapping, feed: Family["feed"]): Family["feed"] =>
  isByClass(mapping) ? undefined : feed;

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

const withFeatures = (rows: Inputs): { features: object[] } => ({ features: rows.features });

/** A fit finds dates among its features by itself. */
function timeOf(rows: Inputs, { dated }: Context): { time?: Float64Array } {
  const { time, features } = rows.mapping.columns;
  const isDateFeature =
    dated && features.includes(time[0]) && rows.rows.conventions.kinds.get(time[0]) === "date";
  return dated && !isDateFeature ? { time: rows.numbers("time") } : {};
}

const fitOptions = (rows: Inputs, { alpha, seed, report }: Context) => ({
  alpha,
  seed,
  keep: keptCounters(rows),
  onProgress: report,
});

function forRegression(): Family {
  const fits = [
    ["Automatic", "The best on the training rows", {}],
    ["Forest, CQR", "Quantiles of a random forest", { model: "forest", method: "cqr" }],
    [
      "Ridge, split",
      "A straight line, with no shape to its band",
      { model: "ridge", method: "split" },
    ],
  ] as const;
  const methods = fits.map(([name, about, options]) =>
    method(name, about, withFeatures, (data, rows, context) =>
      fitRegression(
        { ...data, ...timeOf(rows, context), y: rows.numbers("y") },
        { ...fitOptions(rows, context), ...options },
      ),
    ),
  );
  return { methods, feed: regressionFeed };
}

function forClassification(mapping: Mapping): Family {
  const methods = classVariants(mapping, 2).map(({ name, about, ...options }) =>
    method(
      name,
      about,
      withFeatures,
      (data, rows, context) =>
        fitClassification(
          { ...data, ...timeOf(rows, context), y: rows.outcomes },
          { ...fitOptions(rows, context), ...options },
        ),
      options.byClass,
    ),
  );
  return { methods, feed: unlessByClass(mapping, classificationFeed) };
}

const FAMILIES: Record<TaskName, (mapping: Mapping) => Family> = {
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
  const { methods, feed } = FAMILIES[mapping.task](mapping);
  return dated && feed ? [...methods, trackerOn(feed)] : methods;
}
