// Finds the rows that only add up other rows. Their words vary without end, but not their arithmetic.
import { sum } from "d3-array";
import { finestPlace } from "./numbers";

/** A match must be at least this many times closer than chance would make it. */
const CONVINCING = 1000;
/** What a column that disagrees takes from the evidence of the others. */
const DISSENT = 0.01;
/** A summary is looked for in many places, so it must be more convincing. */
const CONVINCING_SUMMARY = 100 * CONVINCING;
/** How many earlier groups a total of subtotals is tried against, beside the whole table. */
const MOST_GROUPS = 400;
/** How many rows at the end may sum up the table by category, and how many may do so alone. */
const LONGEST_SUMMARY = 40;
const CLOSING_ROWS = 5;

/** One column, read in one direction, with running sums over the rows that are data. */
class Ledger {
  readonly #sums: Float64Array;
  readonly #counts: Int32Array;
  readonly #place: number;

  constructor(readonly values: Float64Array) {
    this.#sums = new Float64Array(values.length + 1);
    this.#counts = new Int32Array(values.length + 1);
    this.#place = finestPlace(values);
  }

  /** Rows come in order. A spreadsheet's sum skips a cell without a number. */
  enter(row: number, isData: boolean): void {
    this.#sums[row + 1] = this.#sums[row] + (isData ? this.values[row] || 0 : 0);
    this.#counts[row + 1] = this.#counts[row] + Number(isData);
  }

  count(from: number, to: number): number {
    return this.#counts[to] - this.#counts[from];
  }

  sum(from: number, to: number): number {
    return this.#sums[to] - this.#sums[from];
  }

  /** How well a row agrees with the average of the data before it, starting at `from`. */
  averages(from: number, row: number): number {
    const value = this.values[row];
    const usualGap = this.values[(from + row) >> 1] - value;
    return this.agreement(value, this.sum(from, row) / this.count(from, row), 1, usualGap);
  }

  /** How many times finer than `size` two numbers agree, or 0 if rounding cannot explain their gap. */
  agreement(value: number, expected: number, terms: number, size = value): number {
    const place = Math.max(this.#place, 1e-9 * Math.abs(value));
    const gap = Math.abs(value - expected);
    if (!(gap <= place * Math.sqrt(terms))) return 0;
    return Math.max(1, Math.abs(size) / Math.max(place, 2 * gap));
  }
}

/** The evidence of all columns. The first must agree, or else half of those with a value. */
function weigh(ledgers: Ledger[], row: number, agreement: (ledger: Ledger) => number): number {
  let [evidence, agreeing, present] = [1, 0, 0];
  for (const ledger of ledgers) {
    if (Number.isNaN(ledger.values[row])) continue;
    const found = agreement(ledger);
    present++;
    if (found === 0) continue;
    agreeing++;
    evidence *= found;
  }
  if (agreeing === 0 || (2 * agreeing < present && agreement(ledgers[0]) === 0)) return 0;
  return agreeing < present ? DISSENT * evidence : evidence;
}

/** Small counts agree too coarsely to convince, but no row of data towers over all before it. */
function towers([{ values }]: Ledger[], from: number, row: number): boolean {
  let terms = 0;
  for (let other = row - 1; other >= from; other--) {
    if (4 * Math.abs(values[other]) >= Math.abs(values[row])) return false;
    if (values[other]) terms++;
  }
  return terms >= 5;
}

/** Marks each row that sums the rows since the start or an earlier total, and an average below it. */
function markRunningTotals(ledgers: Ledger[], isTotal: Uint8Array): void {
  const [lead] = ledgers;
  const starts = [0];
  /** A group of one has a total too, but it could be a mere copy. */
  const copies: number[] = [];
  let found = 0;
  let row = 0;
  let from = 0;
  /** Where the rows of the latest total start. */
  let summed = 0;
  /** The largest row since then. It may be a total that is stale, or that sums the rows below it. */
  let peak = 0;
  const agreement = (ledger: Ledger): number =>
    ledger.agreement(ledger.values[row], ledger.sum(from, row), row - from);
  const enter = (first: number, end: number): void => {
    for (let at = first; at < end; at++)
      for (const ledger of ledgers) ledger.enter(at, !isTotal[at]);
  };
  const differs = (ledger: Ledger): boolean =>
    !Number.isNaN(ledger.values[row]) && agreement(ledger) === 0;
  const sumsFrom = (start: number): boolean => {
    from = start;
    const terms = lead.count(from, row);
    const evidence = terms > 0 ? weigh(ledgers, row, agreement) : 0;
    // One subject's rows share many values, but the total of a single row shares them all.
    if (terms === 1 && ledgers.some(differs)) return false;
    return (
      evidence >= CONVINCING || (evidence > 0 && agreement(lead) > 0 && towers(ledgers, from, row))
    );
  };
  const sumsAfterPeak = (): boolean => {
    from = peak + 1;
    return lead.count(from, row) > 1 && weigh(ledgers, row, agreement) >= CONVINCING_SUMMARY;
  };
  const averages = (ledger: Ledger): number => ledger.averages(summed, row);
  for (; row < isTotal.length; row++) {
    const last = starts.length - 1;
    // A total of subtotals comes soon after the last of them.
    const earliest = found > 0 && row - starts[last] < 3 ? Math.max(0, last - MOST_GROUPS) : last;
    let level = last;
    while (level >= earliest && !sumsFrom(starts[level])) level--;
    if (level < earliest) level = earliest > 0 && sumsFrom(0) ? 0 : -1;
    if (level >= 0 && !isTotal[row]) {
      const isCopy = lead.count(from, row) === 1 || lead.values[row] === lead.values[row - 1];
      if (isCopy) copies.push(row);
      else found++;
      isTotal[row] = 1;
      starts.splice(isCopy ? last + 1 : level + 1, Infinity, row + 1);
      summed = from;
    } else if (!isTotal[row] && peak < row && sumsAfterPeak()) {
      if (towers(ledgers, starts[last], peak)) isTotal[peak] = 1;
      found++;
      isTotal[row] = 1;
      starts.push(row + 1);
      summed = from;
      enter(peak, row);
    } else if (
      found > 0 &&
      row === starts[last] &&
      weigh(ledgers, row, averages) >= CONVINCING_SUMMARY
    ) {
      isTotal[row] = 1;
      starts[last]++;
    }
    if (isTotal[row]) peak = row + 1;
    else if (!(Math.abs(lead.values[peak]) > Math.abs(lead.values[row]))) peak = row;
    enter(row, row + 1);
  }
  if (copies.length <= 2 * found) return;
  for (const copy of copies) isTotal[copy] = 0;
  enter(copies[0], row);
}

/** Marks the rows at the end that average the table, or that add up to it between them. */
function markSummary(ledgers: Ledger[], isTotal: Uint8Array): void {
  const rows = isTotal.length;
  const hasTotals = isTotal.includes(1);
  for (let first = rows - 1; first >= Math.max(rows - LONGEST_SUMMARY, 0.75 * rows); first--) {
    if (isTotal[first]) continue;
    const averages = (ledger: Ledger): number => ledger.averages(0, first);
    // A sum over the whole column takes in its subtotals too.
    const sumsColumn = (ledger: Ledger): number =>
      ledger.agreement(ledger.values[first], sum(ledger.values.subarray(0, first)), first);
    const checks =
      rows - first > CLOSING_ROWS ? [] : hasTotals ? [averages, sumsColumn] : [averages];
    if (checks.some((check) => weigh(ledgers, first, check) >= CONVINCING_SUMMARY))
      isTotal[first] = 1;
    // With a grand total among them, they add up to the table twice.
    for (const times of [1, 2]) {
      const addsUp = (ledger: Ledger): number =>
        ledger.agreement(ledger.sum(first, rows), times * ledger.sum(0, first), rows);
      if (weigh(ledgers, first, addsUp) >= CONVINCING_SUMMARY) isTotal.fill(1, first);
    }
  }
}

/** 1 for each row that is a total, subtotal or average, below its rows or above. The outcome comes first. */
export function findTotals(columns: Float64Array[], rows: number): Uint8Array {
  const isTotal = new Uint8Array(rows);
  const scan = (upwards: boolean): void => {
    const ledgers = columns.map((values) => new Ledger(upwards ? values.toReversed() : values));
    if (upwards) isTotal.reverse();
    markRunningTotals(ledgers, isTotal);
    markSummary(ledgers, isTotal);
    if (upwards) isTotal.reverse();
  };
  scan(false);
  scan(true);
  // A grand total at the end adds up only once the subtotals above their rows are known.
  if (isTotal.includes(1)) scan(false);
  return isTotal;
}
