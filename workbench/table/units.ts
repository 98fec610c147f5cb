// Amounts such as "7024 EUR", "USD 12", "$5" and "3.5 kg".
const CURRENCIES = Intl.supportedValuesOf("currency").join("|");
/** Only a currency can come first: "P001" and "site 3" are names. */
const BEFORE = new RegExp(`^([-−(]?) ?(${CURRENCIES}|[A-Z]{0,2}\\p{Sc}) ?(?=[-−(.,\\d])`, "u");
const AFTER = /(?<=[\d)])\s?(\p{Sc}|[\p{L}°℃][\p{L}\p{Sc}°²³/. ]{0,11}[23]?)$/u;
const EXPONENT = /^e\d$/i;
const LONGEST = 60;

/** A cell's unit, or "", and what is left of the cell without it. */
export function splitUnit(cell: string): { amount: string; unit: string } {
  const text = cell.length > LONGEST ? "" : cell.replace(/\s+/g, " ").trim();
  const [prefix = "", sign = "", before = ""] = BEFORE.exec(text) ?? [];
  const [suffix = "", after = ""] = AFTER.exec(text) ?? [];
  if (!(before || after) || EXPONENT.test(after)) return { amount: cell, unit: "" };
  return {
    amount: sign + text.slice(prefix.length, text.length - suffix.length),
    unit: before + after,
  };
}

/** "EUR", "eur" and "€" are one unit, and so are "day" and "days". */
const SYMBOLS: Record<string, string> = { "€": "eur", $: "usd", us$: "usd", "£": "gbp" };

function unitKey(unit: string): string {
  const lower = unit.toLowerCase();
  return Object.hasOwn(SYMBOLS, lower) ? SYMBOLS[lower] : lower.replace(/(?<=..)s?\.?$/, "");
}

/** Beside "1.2k", a bare 950 is not in thousands. Beside "12 kg", it is in kilograms. */
const MULTIPLE = /^\p{Sc}?(k|K|M|B|mn|bn|Mio\.?|Tsd\.?)$/u;

export function sameUnit(first: string, second: string): boolean {
  if (first === second) return true;
  return first && second ? unitKey(first) === unitKey(second) : !MULTIPLE.test(first || second);
}
