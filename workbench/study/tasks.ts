// What a file can hold, and the part that each of its columns plays.

export interface Role {
  label: string;
  /**
   * "text" may be blank, an "answer" stays as it was typed, and a "feature" is whatever its column
   * is. Each column of a "series" may have its own unit.
   */
  type:
    | "number"
    | "series"
    | "positive"
    | "probability"
    | "label"
    | "yes-no"
    | "text"
    | "answer"
    | "response"
    | "time"
    | "feature";
  /** Column names that suggest it, as `wordsOf` spells them. */
  hint: RegExp;
  many?: boolean;
  optional?: boolean;
  /** It takes further columns one at a time, under this label. */
  more?: string;
  /** A blank cell is no reason to leave the row out. */
  blank?: boolean;
  /** It says how the rows relate to each other, so new rows may go without it. */
  relates?: boolean;
}

export interface Task {
  label: string;
  section: string;
  /** `y` is the outcome, which new rows do not need. */
  roles: { y: Role } & Record<string, Role>;
}

const TRUTH =
  /^(y|y ?(true|test|val|valid|real)|outcome|gold|reference|expected|(true|correct|right|gold|expected) answers?)(\[\d+\])?$|\b(true|truth|actuals?|target|observed|observation|obs|label)\b/;
const MEAN = /^(yhat|ŷ|fit|fitted)$|\b(pred\w*|forecast|estimate|hat|mean|mu|loc|location)\b/;
const SPREAD = /\b(sd|std|stdev|stddev|sigma|scale|spread|uncertainty)\b/;
const PROBABILITY = /^(p|pr|logp)(\b|\d)|\b((log)?prob\w*|softmax|scores?)/;
const CONFIDENCE = /\b(conf|confidence|certainty|(log)?prob\w*|score|(log)?p)\b/;
const ANSWER = /\b(answer|response|output|completion|pred\w*)$/;
/** For a role that is guessed from what a column holds, not from its name. */
const NO_NAME = /^$/;

const y: Role = { label: "True value", type: "number", hint: TRUTH };
const label: Role = {
  label: "True class",
  type: "label",
  hint: new RegExp(`${TRUTH.source}|^(class|category|answer)$`),
};
const truth: Role = {
  label: "Right answer",
  type: "answer",
  hint: new RegExp(`${TRUTH.source}|^correct$`),
  many: true,
};
const grade: Role = {
  label: "Was it right?",
  type: "yes-no",
  hint: /^(is |was )?(correct|right)$/,
};
const response: Role = { label: "Response", type: "response", hint: /./ };
const group: Role = { label: "Promise for each", type: "text", hint: /^group$/, optional: true };
const groups: Role = { ...group, more: "And for each" };
const relation = { hint: NO_NAME, optional: true, relates: true };
const time: Role = { label: "Date or time", type: "time", ...relation };
const cluster: Role = { label: "Rows belong to", type: "text", ...relation };
const mean: Role = { label: "Mean", type: "number", hint: MEAN };
const sd: Role = { label: "Standard deviation", type: "positive", hint: SPREAD };
const location = { ...mean, label: "Location" };
const scale = { ...sd, label: "Scale" };
const probabilities: Role = {
  label: "Probabilities",
  type: "probability",
  hint: PROBABILITY,
  many: true,
};
const features: Role = {
  label: "Features",
  type: "feature",
  hint: NO_NAME,
  many: true,
  blank: true,
};
const several = (name: string, type: Role["type"], hint: RegExp): Role => ({
  label: name,
  type,
  hint,
  many: true,
});

const ANSWERS = "LLM answers";

/** A gate has no basis, so its groups cannot overlap. */
const task = (section: string, name: string, roles: Task["roles"]): Task => ({
  section,
  label: name,
  roles: { ...roles, time, cluster, group: section === ANSWERS ? group : groups },
});

export const TASKS = {
  predictions: task("Numbers", "Predictions", {
    y,
    predictions: { ...mean, label: "Prediction" },
    scales: { ...sd, label: "Expected error", optional: true },
  }),
  quantiles: task("Numbers", "Lower and upper quantiles", {
    y,
    lower: {
      label: "Lower quantile",
      type: "number",
      hint: /\b(lower|low|lo|lwr|lb)\b|^(q|p|quantile) ?(0?[.,]?0?5|10|0[.,]10?|2[.,]5|025)$/,
    },
    upper: {
      label: "Upper quantile",
      type: "number",
      hint: /\b(upper|high|hi|upr|ub)\b|^(q|p|quantile) ?(0[.,])?(9|90|95|97[.,]?5)$/,
    },
  }),
  normal: task("Distributions", "Normal distributions", { y, mean, sd }),
  logNormal: task("Distributions", "Log-normal distributions", {
    y,
    mean: { ...mean, label: "Mean of the log" },
    sd: { ...sd, label: "Its standard deviation" },
  }),
  studentT: task("Distributions", "Student's t distributions", {
    y,
    location,
    scale,
    df: { label: "Degrees of freedom", type: "positive", hint: /^(df|dof|nu|degrees of freedom)$/ },
  }),
  laplace: task("Distributions", "Laplace distributions", { y, location, scale }),
  mixture: task("Distributions", "Gaussian mixtures", {
    y,
    weights: several("Weights", "probability", /^(w|pi|weights?) ?\[?\d/),
    means: several("Means", "number", /^(mu|means?) ?\[?\d/),
    sds: several("Standard deviations", "positive", /^(sds?|stds?|sigmas?) ?\[?\d/),
  }),
  manyQuantiles: task("Distributions", "Many quantiles", {
    y,
    values: several(
      "Quantiles",
      "number",
      /^(q|quantiles?|percentile)[ .]?\d|^(p ?)?0[.,]\d+$|^p ?(0\d|\d\d)$/,
    ),
  }),
  ensemble: task("Distributions", "Ensemble members or draws", {
    y,
    values: several("Members", "number", /^(m|members?|samples?|draws?|ens\w*|\w*fc)[ .]?\[?\d/),
  }),
  probabilities: task("Classes", "Class probabilities", { y: label, probabilities }),
  logits: task("Classes", "Class logits", {
    y: label,
    logits: several("Logits", "number", /\blogit/),
  }),
  candidates: task(ANSWERS, "Answers with confidences", {
    y: truth,
    answers: several("Model's answers", "answer", ANSWER),
    confidences: { ...several("Their confidences", "probability", CONFIDENCE), blank: true },
  }),
  sampled: task(ANSWERS, "Sampled answers", {
    y: truth,
    samples: several(
      "Samples",
      "answer",
      /^(samples?|answers?) ?\[?\d+\]?$|choices\[\d+\]\.message\.content$/,
    ),
  }),
  choices: task(ANSWERS, "A probability for each choice", {
    y: { ...label, label: "Right choice" },
    probabilities,
  }),
  graded: task(ANSWERS, "Confidences, marked right or wrong", {
    y: grade,
    confidence: { label: "Confidence", type: "probability", hint: CONFIDENCE },
    answers: { label: "Model's answer", type: "answer", hint: ANSWER, optional: true },
  }),
  responses: task(ANSWERS, "Raw API responses", {
    y: { ...truth, hint: new RegExp(`${truth.hint.source}|^answer$`) },
    response,
  }),
  gradedResponses: task(ANSWERS, "Raw API responses, marked right or wrong", {
    y: grade,
    response,
  }),
  regression: task("No model yet", "Features, and a number to predict", {
    y: { ...y, label: "Target" },
    features,
  }),
  classification: task("No model yet", "Features, and a class to predict", {
    y: { ...label, label: "Target" },
    features,
  }),
};

const when: Role = { ...time, optional: false };
const values: Role = { ...several("Values to forecast", "series", TRUTH), blank: true };
const series: Role = { ...group, label: "Series", hint: NO_NAME, more: "And by" };
const timeParts: Role = { ...series, label: "Month, day or hour", more: "And its" };
const forecast = (name: string, roles: Task["roles"]): Task => ({
  section: "Forecasts",
  label: name,
  roles: { ...roles, series },
});

/** These give a cone for each series, where the others give a set for each row. */
const FORECASTS = {
  series: forecast("Series, a row for each date", { y: values, time: when, timeParts }),
  seriesInRows: forecast("Series, a column for each date", { y: values }),
  backtests: forecast("Backtests of your own forecasts", {
    y: { ...y, blank: true },
    predictions: { ...mean, label: "Forecast" },
    time: when,
    cutoff: { ...when, label: "Cutoff" },
  }),
};

export const ALL_TASKS = { ...TASKS, ...FORECASTS };

export type RowTask = keyof typeof TASKS;
export type ForecastTask = keyof typeof FORECASTS;
export type TaskName = RowTask | ForecastTask;

export const isForecast = (task: TaskName): task is ForecastTask => task in FORECASTS;

/** The names of the columns that play each role. */
export interface Mapping {
  task: TaskName;
  columns: Record<string, string[]>;
  /** Set once the visitor corrects the match: the true class that each class column stands for. */
  classes?: string[];
}

/** The columns that hold a score for each class, if the task has any. */
export const classColumns = ({ columns }: Mapping): string[] | undefined =>
  columns.probabilities ?? columns.logits;

/** Its sets are sets of classes, so it can keep its promise for each true class. */
export const isClassTask = (task: TaskName): boolean =>
  task === "probabilities" || task === "logits" || task === "classification";

export const isByClass = ({ task, columns }: Mapping): boolean =>
  isClassTask(task) && columns.group?.includes(columns.y[0]);

/** The columns whose groups each get the promise, apart from the true class. */
export const groupColumns = ({ columns }: Mapping): string[] =>
  (columns.group ?? []).filter((name) => name !== columns.y[0]);

const QUICK_CELLS = 20_000;

/** It takes seconds, which a guessed target is not worth. */
export const isSlowFit = ({ columns }: Mapping, rows: number): boolean =>
  rows * columns.features?.length > QUICK_CELLS;

/** What the visitor must still put right, if anything. */
export function checkMapping(mapping: Mapping): string | undefined {
  const { task, columns } = mapping;
  const roles = Object.entries(ALL_TASKS[task].roles);
  const lacking = roles.find(([key, role]) => !role.optional && !columns[key]?.length);
  if (lacking)
    return `Choose ${lacking[1].many ? "the columns" : "a column"} for “${lacking[1].label}”.`;
  const mayHoldOutcome = isByClass(mapping) ? ["y", "group"] : ["y"];
  const leak = roles.find(
    ([key]) =>
      !mayHoldOutcome.includes(key) && columns[key]?.some((name) => columns.y.includes(name)),
  );
  if (leak)
    return `The outcome's column is also in “${leak[1].label}”, which gives the answer away.`;
  const lists = roles.filter(([key, role]) => key !== "y" && role.many);
  if (new Set(lists.map(([key]) => columns[key].length)).size > 1) {
    return `${lists.map(([, role]) => `“${role.label}”`).join(" and ")} need equally many columns.`;
  }
  return undefined;
}
