// A calibration or a fitted model, which stays as it is once it is made.
import {
  type Basis,
  ClassificationModel,
  ConformalClassifier,
  CQR,
  CTI,
  DistributionalConformal,
  type Interval,
  Intervals,
  LabelSets,
  RegressionModel,
  type Saved,
  SplitConformal,
  type Warning,
} from "coverset";
import { level } from "../base/format";
import { quote } from "../table/table";
import { literal } from "../table/write";
import type { Inputs } from "./inputs";
import { basisCode, OPEN_BASIS } from "./overlap";
import { groupColumns } from "./tasks";
import {
  type AnySets,
  type Context,
  type Predicted,
  type Shown,
  snippetHead,
  type Trained,
} from "./trained";

export interface SetModel {
  predict(data: never): AnySets;
  warnings: Warning[];
  dispose?(): void;
}

const ROWS_IN_SNIPPET = 3;

/** By the names that a snippet imports, since a minified class has lost its own. */
const CLASSES = {
  SplitConformal,
  CQR,
  DistributionalConformal,
  CTI,
  ConformalClassifier,
  RegressionModel,
  ClassificationModel,
};

export const shownInterval = ({ lower, upper, empty }: Interval): Shown => ({
  pieces: empty ? [] : [[lower, upper]],
});

function shownAt(sets: AnySets, index: number): Shown {
  if (sets instanceof Intervals) return shownInterval(sets.at(index));
  if (!(sets instanceof LabelSets)) return { pieces: sets.at(index) as number[][], mayBreak: true };
  const labels = sets.at(index).filter((label) => label !== null);
  return { labels: labels.map(String), other: sets.other[index] === 1 };
}

export function promiseOf({ alpha, dated, calibration }: Context, byClass: boolean): string {
  const { cluster } = calibration.mapping.columns;
  const whose =
    cluster?.length && !dated ? `On a row of a new ${quote(cluster[0])}` : "On new rows";
  const names = groupColumns(calibration.mapping).map(quote);
  const several = ` of ${names.slice(0, -1).join(", ")} and ${names.at(-1)}, though not in each combination of them`;
  const parts = [
    names.length > 0 && `within each group${names.length > 1 ? several : ""}`,
    byClass && "for each true class",
  ].filter(Boolean);
  const within = parts.length > 0 ? `, ${parts.join(names.length > 1 ? ", and " : " and ")}` : "";
  return `${whose} drawn like your file's, a set holds the truth at least ${level(1 - alpha)} of the time on average${within}.`;
}

/** Opens a save of one of those classes. */
export function restoreModel(saved: unknown): SetModel {
  const [, Class = SplitConformal] =
    Object.entries(CLASSES).find(([name]) => name === (saved as Saved | undefined)?.kind) ?? [];
  return (Class as { restore(saved: unknown): unknown }).restore(saved) as SetModel;
}

export class Fixed implements Trained {
  readonly file?: object;

  constructor(
    readonly saved: SetModel,
    /** What `predict` takes for some rows. */
    readonly input: (rows: Inputs) => object,
    readonly promise = "",
    readonly byClass = false,
    basis?: Basis,
  ) {
    this.file = basis && { basis, model: saved };
  }

  get calibrated(): number | undefined {
    const { saved } = this;
    const isFit = saved instanceof RegressionModel || saved instanceof ClassificationModel;
    return isFit ? saved.scores.length : undefined;
  }

  /** The source of what `predict` takes for these rows. */
  inputCode(rows: Inputs): string {
    return literal({ ...this.input(rows), ...(this.file && { basis: basisCode(rows, "  ") }) });
  }

  /** The class whose `restore` opens the save. */
  get className(): string {
    const found = Object.entries(CLASSES).find(([, Class]) => this.saved instanceof Class);
    if (!found) throw new Error("The playground has no name for this model's class.");
    return found[0];
  }

  predict(rows: Inputs): Predicted {
    const sets = this.saved.predict(this.input(rows) as never);
    return {
      at: (index) => shownAt(sets, index),
      judge: () => ({ sets, y: rows.outcomes as never, rows: rows.chosen }),
      warnings: [...this.saved.warnings, ...sets.warnings],
    };
  }

  snippet(all: Inputs): string {
    const rows = all.with(all.chosen.subarray(0, all.has("features") ? 1 : ROWS_IN_SNIPPET));
    const other =
      all.mapping.task === "classification"
        ? "// A null in a set stands for any class that your file never had.\n"
        : "";
    const opening = this.file
      ? `${snippetHead(`Basis, ${this.className}`)}\n${OPEN_BASIS}`
      : snippetHead(this.className);
    return `${opening}
const model = ${this.className}.restore(${this.file ? "saved.model" : "saved"});
const sets = model.predict(${this.inputCode(rows)});
${other}console.log([...sets]);
`;
  }

  dispose(): void {
    this.saved.dispose?.();
  }
}
