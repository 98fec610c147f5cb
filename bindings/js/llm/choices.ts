// A question's choices: where a text spells one, and which of them a token can mean.
import { CoversetError, place, show } from "../base/error.js";
import { refuseOption } from "../base/inputs/fields.js";
import { readArray } from "./candidates.js";
import { HAS_WORD } from "./reply/words.js";

const MOST_CHOICES = 1000;
const REMEMBERED_TOKENS = 1000;
/** Spaces (also as SentencePiece and GPT-2 write them), brackets, quotes and Markdown. */
const WRAPPING = /[\s▁ġ"'`“”‘’*_()[\]{},:;=!?.。]/;
/** A token may also hold the edge of a tag or of a formula. */
const EDGE = /[<>/$\\]/;
/** Words that open sentences. As tokens they seldom begin a longer word, such as "Theft". */
const OPENERS = /^(i|an?|the|this|it|in|as|to|no|so|we)$/;

/** A text in lower case and with plain forms of spaces and signs. Every character keeps its place. */
export function fold(text: string): string {
  if (!/[\u00a0-\uffff]/.test(text)) return text.toLowerCase();
  return text
    .replace(/[İ\uff01-\uff5e]/g, (wide) => wide.normalize("NFKD")[0])
    .replace(/[\u00a0\u200b\u202f\u3000]/g, " ")
    .toLowerCase();
}

/** A folded text without its wrapping. One of signs alone, such as "<=", keeps them all. */
export function bare(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && WRAPPING.test(text[start]) && !opensDecimal(text, start)) start++;
  while (end > start && WRAPPING.test(text[end - 1])) end--;
  return HAS_WORD.test(text) ? text.slice(start, end) : text.trim();
}

const opensDecimal = (text: string, at: number) => /^\.\d/.test(text.slice(at, at + 2));

/** Some servers lose the spaces inside a choice, so tokens are compared without them. */
const squeeze = (text: string) => text.replace(/[\s▁ġ]+/g, "");

const nameOf = (choice: unknown) => (Number.isSafeInteger(choice) ? String(choice) : choice);

/** One way to write a choice: with its own punctuation, as in "Why?", or without. */
interface Form {
  choice: number;
  text: string;
}

let latest: Choices | undefined;

export class Choices {
  readonly names: string[] = [];
  /** Each name as a folded text spells it. */
  readonly spellings: string[] = [];
  /** The top of the scale, if the choices are numbers. */
  readonly largest: number;
  readonly #forms: Form[] = [];
  readonly #keys: string[];
  readonly #meanings = new Map<string, number>();

  /** An app asks with the same choices again and again, and meets the same few tokens. */
  static of(value: unknown, field = "choices"): Choices {
    const list = readArray(value, field, "strings or integers");
    if (
      latest?.names.length !== list.length ||
      latest.names.some((name, i) => name !== nameOf(list[i]))
    ) {
      latest = new Choices(list, field);
    }
    return latest;
  }

  private constructor(list: readonly unknown[], field: string) {
    if (list.length === 0 || list.length > MOST_CHOICES) {
      refuseOption(field, `must list 1 to ${MOST_CHOICES} choices`, list.length);
    }
    const rows = new Map<string, number>();
    for (let row = 0; row < list.length; row++) {
      const name = nameOf(list[row]);
      if (typeof name !== "string" || !name.trim()) {
        refuseOption(place(field, row), "must be an integer or a string that is not blank", name);
      }
      const spelling = bare(fold(name));
      const twin = rows.get(squeeze(spelling));
      if (twin !== undefined) {
        throw new CoversetError(
          "ambiguous-choices",
          `${place(field, row)}: must differ from ${show(this.names[twin])} in more than case, spaces and punctuation, got ${show(name)}`,
        );
      }
      rows.set(squeeze(spelling), row);
      this.names.push(name);
      this.spellings.push(spelling);
      for (const text of new Set([spelling, fold(name).trim()]))
        this.#forms.push({ choice: row, text });
    }
    this.#forms.sort((a, b) => b.text.length - a.text.length);
    this.#keys = [...rows.keys()];
    this.largest = Math.max(...this.spellings.map(Number).filter(Number.isFinite));
  }

  /** The longest choice that a folded text spells from this offset on. */
  at(text: string, offset: number): Form | undefined {
    return this.#forms.find((form) => text.startsWith(form.text, offset));
  }

  /** Whether another choice starts as this one does, as "10" does with "1". */
  canGrow(choice: number): boolean {
    return this.#keys.some((key, i) => i !== choice && key.startsWith(this.#keys[choice]));
  }

  /** Whether any choice starts with this text. */
  isBegun(text: string): boolean {
    const begun = squeeze(fold(text));
    return this.#keys.some((key) => key.startsWith(begun));
  }

  /** The one choice that a text is or begins, or -1 if it can mean none or several. */
  meantBy(token: string): number {
    let meaning = this.#meanings.get(token);
    if (meaning === undefined) {
      if (this.#meanings.size === REMEMBERED_TOKENS) this.#meanings.clear();
      meaning = this.#meaning(fold(token));
      this.#meanings.set(token, meaning);
    }
    return meaning;
  }

  /** The same for bytes that end inside a character. */
  meantByBytes(bytes: readonly number[]): number {
    const start = bytes.findIndex((byte) => !WRAPPING.test(String.fromCharCode(byte)));
    if (start < 0 || bytes[bytes.length - 1] < 0x80) return -1;
    const encoder = new TextEncoder();
    return only(this.names, (name) => {
      const own = encoder.encode(name);
      return bytes.every((byte, i) => i < start || byte === own[i - start]);
    });
  }

  #meaning(text: string): number {
    const wraps = (at: number) => WRAPPING.test(text[at]) || EDGE.test(text[at]);
    for (let start = 0; start < text.length; start++) {
      const begun = squeeze(text.slice(start));
      if (begun !== "" && !/\s$/.test(text) && this.isBegun(begun)) {
        const choice = only(this.#keys, (key) => key.startsWith(begun));
        const inWord = /^\p{L}/u.test(this.spellings[choice]?.slice(begun.length) ?? "");
        return inWord && OPENERS.test(begun) ? -1 : choice;
      }
      // Closing marks show that the choice ends here.
      for (let end = text.length - 1; end > start && wraps(end); end--) {
        const choice = this.#keys.indexOf(squeeze(text.slice(start, end)));
        if (choice >= 0) return choice;
      }
      if (!wraps(start) || opensDecimal(text, start)) break;
    }
    return -1;
  }
}

/** The index of the only item that passes, or -1. */
function only(items: readonly string[], passes: (item: string) => boolean): number {
  const first = items.findIndex(passes);
  return first === items.findLastIndex(passes) ? first : -1;
}
