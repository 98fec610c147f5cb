// The built-in models, for a file that holds only features.
import { fitClassification, fitRegression } from "coverset";
import { classVariants, type Family, method, unlessByClass } from "./family";
import { classificationFeed, regressionFeed } from "./feeds";
import type { Inputs } from "./inputs";
import { columnOptions } from "./split";
import type { Mapping } from "./tasks";
import type { Context } from "./trained";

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
  ...columnOptions(rows),
  onProgress: report,
});

export function forRegression(): Family {
  const fits = [
    ["Automatic", "The best on the training rows", {}],
    ["Forest, CQR", "Quantiles of a random forest", { model: "forest", method: "cqr" }],
    ["Ridge, split", "A straight line, with a plain band", { model: "ridge", method: "split" }],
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

export function forClassification(mapping: Mapping): Family {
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
