// Built once: making a formatter costs far more than using it.
const wholes = new Intl.NumberFormat("en");
const threeDigits = new Intl.NumberFormat("en", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});

export const whole = (value: number): string => wholes.format(Math.round(value));

export const percent = (share: number, digits = 1): string =>
  Number.isNaN(share) ? "–" : `${(100 * share).toFixed(digits)}%`;

/** A level that someone chose, with no needless zeros. */
export const level = (share: number): string => `${Number((100 * share).toFixed(2))}%`;

export function amount(value: number): string {
  if (Number.isNaN(value)) return "–";
  const size = Math.abs(value);
  const extreme = size < Infinity && size > 0 && (size >= 1e9 || size < 1e-4);
  if (extreme) return value.toExponential(2).replace(/^-/, "−");
  return (size >= 1000 ? whole(value) : threeDigits.format(value)).replace(/^-/, "−");
}

export const span = ([low, high]: readonly number[], format = amount): string =>
  `${format(low)} to ${format(high)}`;

export const plural = (count: number, noun: string): string =>
  `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** With enough decimals to tell apart values that lie within `spread` of each other. */
export function precise(value: number, spread: number): string {
  if (!(spread > 1e-6 && Math.abs(value) < 1e15)) return amount(value);
  return value.toFixed(Math.max(0, 2 - Math.floor(Math.log10(spread)))).replace("-", "−");
}

export function fileSize(bytes: number): string {
  const rounded = Number(bytes.toPrecision(2));
  if (rounded < 1000) return plural(rounded, "byte");
  return rounded < 1e6 ? `${rounded / 1e3} KB` : `${rounded / 1e6} MB`;
}
