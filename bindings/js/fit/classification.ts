import { owning } from "../base/handle.js";
import {
  type Fields,
  readBoolean,
  readChoice,
  readFields,
  readOptions,
  readShare,
  refuseOption,
} from "../base/inputs/fields.js";
import { readClassLabels } from "../base/inputs/label-order.js";
import { evenStarts, splitRows } from "../base/inputs/ragged.js";
import type { Label, Labels } from "../base/inputs/types.js";
import type { Restorable, Saved } from "../base/saving.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import type { PredictOptions } from "../calibration/types.js";
import { CLASS_SCORE_OPTIONS } from "../classification/class-score.js";
import { type ClassifierOptions, ConformalClassifier } from "../classification/classifier.js";
import { CLASSIFIERS, Classifier } from "../learners/classifier.js";
import type { Report } from "../learners/progress.js";
import type { Sample } from "../learners/raw-table.js";
import { FOREST_OPTIONS, readTuning } from "../learners/tuning.js";
import { LabelSets } from "../sets/label-sets.js";
import type { Features } from "../tables/cells.js";
import { TableConditions } from "../tables/conditions.js";
import { Examples } from "../tables/examples.js";
import type { FitOptions, TableData } from "../tables/fit-options.js";
import { TABLE_FIELDS } from "../tables/fitted.js";
import { sourcesOfRows, type Unite } from "../tables/gather.js";
import { findStructure } from "../tables/inspect.js";
import { fitBasis, smallGroups } from "../tables/named-basis.js";
import { planTable } from "../tables/plan.js";
import { type Recipe, Routed, routedFromVersion1 } from "../tables/routed.js";
import { CalibratedModel, type Findings, savedFindings } from "./calibrated-model.js";
import {
  absentLabels,
  ClassEngine,
  type ClassModelName,
  type ClassRuns,
  fitNewLabels,
} from "./class-engine.js";
import { CrossClassEngine, refuseWithFolds } from "./cross-class-engine.js";
import { readFoldCount } from "./fold-count.js";

export interface ClassificationOptions extends FitOptions, ClassifierOptions {
  /** Default "auto": the blend of the two that predicts best. */
  model?: "auto" | "forest" | "softmax";
  /** Default "split", which holds some rows out to calibrate. */
  method?: "split";
  /**
   * Whether a set may hold `null`, for any label that the table never had. By default it may if a
   * label occurs only once, unless `classes` lists them all.
   */
  other?: boolean;
}

export interface CrossClassificationOptions
  extends Omit<ClassificationOptions, "method" | "delta" | "basis" | "calibrationShare"> {
  /** Every row both trains and calibrates. The promise is about 1 - 2 alpha. */
  method: "cv+";
  /** Default 5. */
  folds?: number;
}

const PASSED_ON = [...LEVEL_OPTIONS, "byClass", "nonEmpty", ...CLASS_SCORE_OPTIONS];
const OPTIONS = [
  ...PASSED_ON,
  "model",
  "method",
  "folds",
  "basis",
  "classes",
  "other",
  "calibrationShare",
  "degree",
  ...FOREST_OPTIONS,
];

const unite: Unite<LabelSets> = (length, pieces, origin) =>
  LabelSets.union(length, sourcesOfRows(length, pieces), origin);

/** A fitted and calibrated classifier. */
export class ClassificationModel<
  HeldOut = ConformalClassifier<Label | null>,
> extends CalibratedModel<ClassRuns, ConformalClassifier, LabelSets> {
  /** @internal */
  static readonly kind = "ClassificationModel";
  /** The calibration of the model's probabilities, for a new row. "cv+" has none. */
  readonly calibration: HeldOut;
  readonly method: "split" | "cv+";
  readonly #scorer: ConformalClassifier;

  /** @internal */
  constructor(found: Findings, routed: Routed<ClassRuns, ConformalClassifier>) {
    super(found, routed);
    const { engine, calibration } = routed.fresh;
    this.calibration = calibration as HeldOut;
    this.method = calibration ? "split" : "cv+";
    this.#scorer = calibration ?? (engine.ownGauge as ConformalClassifier);
  }

  /** Brings back a save of this class. Give `undefined` as the type for "cv+". */
  declare static restore: (<HeldOut = ConformalClassifier<Label | null>>(
    saved: string | Saved | object,
  ) => ClassificationModel<HeldOut>) &
    typeof Restorable.restore;

  /** @internal */
  static fromState(state: Fields, version: number): ClassificationModel {
    const found = savedFindings(state);
    const routed = Routed.fromState<ClassRuns, ConformalClassifier>(
      version === 1 ? routedFromVersion1(state) : state,
      (saved) => (saved.folds ? CrossClassEngine : ClassEngine).fromState(saved),
    );
    return new ClassificationModel(found, routed);
  }

  get classes(): Label[] {
    return this.#scorer.classes;
  }

  /** What the fit chose. */
  get model(): ClassModelName {
    return this.routed.fresh.engine.model;
  }

  /** `null` in a set stands for any label that is not among `classes`. */
  predict(data: TableData, options?: PredictOptions): LabelSets<Label | null> {
    return this.predictSets(data, options, unite).missingOtherLabels();
  }

  /**
   * For each row, the model's own probability of each of `classes`. What they lack of 1 is the
   * chance of another label. They carry no promise.
   */
  probabilities(data: { features: Features }): Float64Array[] {
    const table = this.readTable(data);
    const count = this.#scorer.classCount;
    const values = this.routed.map(
      table,
      count,
      (engine, rows) => engine.probabilities(rows, count).data,
    );
    return splitRows(values, evenStarts(table.length, count));
  }

  /** The scores of new rows whose label is known. */
  score(data: TableData & { y: Labels }): Float64Array {
    const [table, { y }] = this.readRows(data);
    const { engine } = this.routed.fresh;
    const probabilities = (engine.scored ?? engine).probabilities(table, this.#scorer.classCount);
    return this.#scorer.scoreAnyLabels({ probabilities, y });
  }
}

/** Splits a table, fits a classifier on one part and calibrates it on the other. */
export function fitClassification(
  data: TableData & { y: Labels },
  options?: ClassificationOptions,
): ClassificationModel;
/** Fits a classifier without each fold of a table, and calibrates on every row. */
export function fitClassification(
  data: TableData & { y: Labels },
  options: CrossClassificationOptions,
): ClassificationModel<undefined>;
export function fitClassification(data: unknown, options?: unknown): ClassificationModel<unknown> {
  const fields = readFields(data, "data", TABLE_FIELDS);
  const settings = readOptions(options, OPTIONS);
  const level = readLevel(settings);
  const model = readChoice(settings.model, "model", CLASSIFIERS);
  const method = readChoice(settings.method, "method", ["split", "cv+"]);
  const holdsOut = method === "split";
  const stray = (holdsOut ? ["folds"] : ["delta", "basis", "calibrationShare"]).find(
    (name) => settings[name] !== undefined,
  );
  if (stray) refuseOption(stray, `does not apply to method "${method}"`, settings[stray]);
  if (!holdsOut) refuseWithFolds(fields);
  const tuning = readTuning(settings);
  const examples = Examples.read(fields, settings, (like) =>
    readClassLabels(fields.y, settings.classes, like),
  );
  const { classes, y } = examples.targets;
  const folds = holdsOut ? 0 : readFoldCount(settings.folds, y.length);
  const basis = fitBasis(fields, settings.basis, examples);
  const conditions = new TableConditions(fields, examples.table, basis, level);
  const { units } = findStructure(examples);
  const { rare } = fitNewLabels({ y, clusters: units }, classes.length);
  const other = readBoolean(
    settings.other,
    "other",
    settings.classes === undefined && rare.length > 0,
  );
  const passedOn = {
    ...Object.fromEntries(PASSED_ON.map((name) => [name, settings[name]])),
    classes,
    other,
  };
  // Refuses a bad option before the long fit.
  ConformalClassifier.calibrate({ probabilities: [], y: [] }, passedOn);
  const stranger = `${classes.reduce((longest: string, label) => (`${label}`.length > longest.length ? `${label}` : longest), "")}?`;

  const labelsOf = (codes: Float64Array, unknown: Iterable<number>) => {
    const isNew = new Set(unknown);
    return Array.from(codes, (code) => (isNew.has(code) ? stranger : classes[code]));
  };
  const trainOne = (sample: Sample, report: Report, folds = 0) => {
    const newLabels = other ? fitNewLabels(sample, classes.length) : undefined;
    const own = { ...tuning, folds, branches: plan.branches.length, report };
    return new ClassEngine(Classifier.fit(sample, classes.length, model, own), newLabels);
  };
  const recipe: Recipe<ClassRuns, ConformalClassifier> = {
    train: (sample, report) =>
      holdsOut
        ? trainOne(sample, report)
        : CrossClassEngine.fit(sample, report, {
            folds,
            seed: tuning.seed,
            options: passedOn,
            conditions,
            trainOne,
            labelsOf,
          }),
    calibrate(engine, sample, past) {
      // Had such a row come after the table, its label would have been new.
      const unknown = !other ? [] : past ? absentLabels(past, classes.length) : rare;
      return ConformalClassifier.calibrate(
        {
          probabilities: engine.probabilities(sample.table, classes.length),
          y: labelsOf(sample.y, unknown),
          ...conditions.of(sample.rows),
          clusters: sample.clusters,
        },
        passedOn,
      );
    },
  };
  const share = readShare(settings.calibrationShare, "calibrationShare", 0);
  const plan = planTable(
    examples,
    level,
    { share, holdsOut, seed: tuning.seed },
    conditions.groupSizes(),
  );
  return owning((own) => {
    const routed = own(Routed.fit(examples, plan, recipe, tuning.report));
    const { schema, table } = examples;
    const warnings = [
      ...schema.textWarnings(table.length),
      ...smallGroups(basis, conditions, routed, level.alpha),
    ];
    tuning.report(1);
    return new ClassificationModel({ schema, warnings, basis }, routed);
  });
}
