// Features that give the target away. A new row will lack them, and its narrow set with them.
import { LinearRegression } from "coverset";
import { ascending, deviation, mean, pairs, rank, shuffler, sum } from "d3-array";
import { randomLcg } from "d3-random";
import { sampleOf } from "../table/numbers";
import { quote } from "../table/table";
import type { Inputs } from "./inputs";

type Value = number | string;

const FEWEST_ROWS = 30;
/** Of the differences between unrelated rows' targets, the share that may be left. */
const LEFT_BY_ONE = 0.01;
const LEFT_BY_A_SUM = 1e-4;
const MOST_SUMMED = 50;

/** How much the target differs between rows that are neighbours in a feature, against any two rows. */
function leftUnexplained(feature: Value[], y: Value[]): number {
  const numeric = typeof y[0] === "number";
  const ranks = numeric ? rank(y as number[]) : y;
  const gap = (a: number, b: number): number =>
    numeric ? Math.abs((ranks[a] as number) - (ranks[b] as number)) : Number(y[a] !== y[b]);
  const order = [...y.keys()]
    .filter((k) => !Number.isNaN(feature[k]))
    .sort((a, b) => ascending(feature[a], feature[b]));
  // Categories have no order, and the edges between classes are no errors.
  const neighbours = pairs(order).filter(
    ([a, b]) => typeof feature[a] === "number" || feature[a] === feature[b],
  );
  if (neighbours.length < y.length / 2) return 1;
  const values = new Set(y).size;
  const unavoidable =
    typeof feature[0] !== "number" ? 0 : numeric ? y.length : Math.min(values - 1, y.length / 10);
  const unrelated = sum(pairs([...y.keys()], gap));
  return (sum(neighbours, ([a, b]) => gap(a, b)) - unavoidable) / unrelated;
}

/** The features that the target is a weighted sum of, as a total is of its parts. */
function findSummands(columns: Value[][], names: string[], y: number[]): string[] {
  const summable = [...columns.keys()].filter((k) => columns[k].every(Number.isFinite));
  if (summable.length < 2 || summable.length > Math.min(MOST_SUMMED, y.length / 3)) return [];
  const scaled = summable.map((k) => {
    const values = columns[k] as number[];
    const [center = 0, spread] = [mean(values), deviation(values) || 1];
    return values.map((value) => (value - center) / spread);
  });
  const features = y.map((_, row) => scaled.map((values) => values[row]));
  const line = LinearRegression.ridge({ features, y }, { penalty: 1e-6 });
  const [fitted, spread = 0] = [line.predict({ features }), deviation(y)];
  const left = deviation(y, (value, row) => value - fitted[row]) ?? 0;
  if (!(left < LEFT_BY_A_SUM * spread)) return [];
  return summable
    .filter((_, at) => Math.abs(line.coefficients[at]) > 1e-3 * spread)
    .map((k) => names[k]);
}

/** A remark for the visitor, if one is due. */
export function findLeaks(all: Inputs): string[] {
  if (all.chosen.length < FEWEST_ROWS) return [];
  const {
    features: names,
    y: [target],
    time,
  } = all.mapping.columns;
  // In a sorted file, rows that tie in a feature would have like targets.
  const sample = shuffler(randomLcg(1))(sampleOf(all.chosen));
  const sampled = (values: ArrayLike<unknown>): Value[] =>
    sample.map((row) => values[row] as Value);
  const [y, columns] = [sampled(all.rows.values.y[0]), all.rows.values.features.map(sampled)];
  let leaks = names.filter(
    (name, k) => !time?.includes(name) && leftUnexplained(columns[k], y) < LEFT_BY_ONE,
  );
  const alone = leaks.length === 1;
  if (leaks.length === 0 && typeof y[0] === "number")
    leaks = findSummands(columns, names, y as number[]);
  if (leaks.length === 0) return [];
  const listed = new Intl.ListFormat("en").format(leaks.slice(0, 4).map(quote));
  return [
    `${listed} ${alone ? "gives" : "give"} ${quote(target)} away almost exactly. Leave out any feature that a new row will not have yet when you need its set.`,
  ];
}
