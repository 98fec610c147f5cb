// A verb's flags are listed once, for both the parser and the help.
import { parseArgs } from "node:util";
import { UsageError } from "../terminal/failure";
import { blocks, table } from "../terminal/text";

export interface Flag {
  about: string;
  /** What it takes, as the help shows it. A switch takes nothing. */
  value?: string;
  short?: string;
  /** It may be given more than once. */
  many?: boolean;
}

export interface Verb {
  name: string;
  /** Those in brackets may be left out. */
  operands: string[];
  about: string;
  /** Under their headings. */
  flags: Record<string, Record<string, Flag>>;
  epilogue?: string;
  run(flags: Flags): Promise<void>;
}

const EVERYWHERE: Record<string, Flag> = {
  help: { short: "h", about: "Print this help" },
  version: { about: "Print the version" },
};

export class Flags {
  constructor(
    private readonly values: Record<string, unknown>,
    readonly operands: (string | undefined)[],
  ) {}

  has(name: string): boolean {
    return this.values[name] !== undefined;
  }

  list(name: string): string[] {
    return (this.values[name] as string[] | undefined) ?? [];
  }

  text(name: string): string | undefined {
    return this.list(name)[0];
  }

  number(name: string, rule: string, fits: (value: number) => boolean): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (text.trim() !== "" && fits(Number(text))) return Number(text);
    throw new UsageError(`--${name} must be ${rule}, but it is “${text}”.`);
  }

  share(name: string, example: number): number | undefined {
    return this.number(name, `above 0 and below 1, such as ${example}`, (x) => x > 0 && x < 1);
  }

  whole(name: string, least: number, most: number): number | undefined {
    const rule = `a whole number from ${least} to ${most}`;
    return this.number(name, rule, (x) => Number.isInteger(x) && x >= least && x <= most);
  }

  /** What the given word stands for. Case, spaces and punctuation between words do not count. */
  choice<Value>(name: string, choices: Record<string, Value>): Value | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const bare = (word: string): string => word.toLowerCase().replace(/[\s,_-]/g, "") || word;
    const found = Object.keys(choices).find((word) => bare(word) === bare(text));
    if (found !== undefined) return choices[found];
    const words = Object.keys(choices).filter((word) => /\w/.test(word));
    throw new UsageError(`--${name} must be one of ${words.join(", ")}, but it is “${text}”.`);
  }
}

/** "manyQuantiles" and "CTI, by mass" as a flag spells them. */
export const slugOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, "$1-$2")
    .toLowerCase()
    .replace(/\W+/g, "-");

export function parseFlags(verb: Verb, args: string[]): Flags {
  const known: Record<string, Flag> = Object.assign({}, EVERYWHERE, ...Object.values(verb.flags));
  const options = Object.fromEntries(
    Object.entries(known).map(([name, { value, short }]) => [
      name,
      { type: value ? "string" : "boolean", multiple: true, ...(short && { short }) } as const,
    ]),
  );
  const refuse = (problem: string): never => {
    throw new UsageError(`${problem}\nSee coverset ${verb.name} --help.`);
  };
  let parsed: ReturnType<typeof parseArgs>;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    return refuse((error as Error).message.replace(/ To specify a positional.*/s, ""));
  }
  const flags = new Flags(parsed.values, parsed.positionals);
  if (flags.has("help") || flags.has("version")) return flags;
  for (const [name, { value, many }] of Object.entries(known))
    if (value && !many && flags.list(name).length > 1) refuse(`--${name} is given more than once.`);
  const { length } = parsed.positionals;
  if (length > verb.operands.length)
    refuse(`“${parsed.positionals[verb.operands.length]}” is one argument too many.`);
  if (verb.operands[length]?.startsWith("[") === false)
    refuse(`${verb.operands[length]} is missing.`);
  return flags;
}

export function helpFor({ name, operands, about, flags, epilogue }: Verb): string {
  const sections = Object.entries({ ...flags, Other: EVERYWHERE }).map(([heading, own]) => {
    const rows = Object.entries(own).map(([flag, { short, value = "", about }]) => [
      `${short ? `-${short}, ` : ""}--${flag} ${value}`.padEnd(24),
      about,
    ]);
    return `${heading}:\n${table(rows)}`;
  });
  const usage = ["Usage: coverset", name, ...operands, "[flags]"].join(" ");
  return blocks(usage, about, ...sections, epilogue);
}
