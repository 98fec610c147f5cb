// What a tracker is told of each row, for each kind of file.
import type { ClassificationModel, Intervals, RegressionModel, TrackerOptions } from "coverset";
import { TableError } from "../table/table";
import { literal } from "../table/write";
import { knownClasses } from "./classes";
import { Fixed } from "./fixed";
import type { Inputs } from "./inputs";
import type { Predictor, Steps } from "./trained";

/** The columns of a tracker's history, without the outcomes. */
export type History = Steps["history"];

export interface FeedContext {
  classes: string[];
  first?: Predictor;
}

export interface Feed {
  history(rows: Inputs): History;
  options?: TrackerOptions;
  /** The class that the tracker has for a true one, where they may differ. */
  classOf?(label: string): string;
  /** A model that turns a row into the tracker's step, and the code that makes `step` from `row`. */
  through?: { model: Fixed; code: string };
}

/** The class of a tracker that stands for every label which its model never saw. */
export const OTHER = "(something else)";

function firstModel({ first }: FeedContext): Fixed {
  if (first instanceof Fixed) return first;
  throw new TableError("It builds on the first method, which was refused.");
}

export const ownColumns = (history: Feed["history"]) => (): Feed => ({ history });

export function classColumnFeed({ classes }: FeedContext): Feed {
  return {
    history(rows) {
      const role = rows.has("logits") ? "logits" : "probabilities";
      return { [role]: rows.classScores(role) };
    },
    options: { classes },
  };
}

/** A distribution's calibrated interval is the band that the tracker widens or narrows. */
export function bandFeed(context: FeedContext): Feed {
  const model = firstModel(context);
  return {
    history(rows) {
      const { lower, upper } = model.saved.predict(
        model.input(rows) as never,
      ) as unknown as Intervals;
      return { lower, upper };
    },
    through: {
      model,
      code: "const { lower, upper } = model.predict(row).at(0);\nconst step = { lower, upper };",
    },
  };
}

export function regressionFeed(context: FeedContext): Feed {
  const model = firstModel(context);
  const fitted = model.saved as unknown as RegressionModel;
  return {
    history: ({ features }) => ({ predictions: fitted.predictPoints({ features }) }),
    // An old model tends to be off to one side, so each end follows on its own.
    options: { sides: "equal-tailed" },
    through: {
      model,
      code: "const step = { prediction: model.predictPoints({ features: row.features })[0] };",
    },
  };
}

export function classificationFeed(context: FeedContext): Feed {
  const model = firstModel(context);
  const fitted = model.saved as unknown as ClassificationModel;
  const { classOf } = knownClasses(fitted.classes.map(String));
  const withOther = (known: Float64Array): number[] => [
    ...known,
    Math.max(0, 1 - known.reduce((sum, p) => sum + p)),
  ];
  return {
    history: ({ features }) => ({
      probabilities: fitted.probabilities({ features }).map(withOther),
    }),
    options: { classes: [...fitted.classes, OTHER] },
    classOf: (label) => classOf(label) ?? OTHER,
    through: {
      model,
      code: `const [known] = model.probabilities({ features: row.features });
// The tracker's last class, ${literal(OTHER)}, stands for any that the model never saw.
const step = { probabilities: [...known, Math.max(0, 1 - known.reduce((sum, p) => sum + p))] };`,
    },
  };
}
