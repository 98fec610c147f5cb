// A file of any length, as a run of tables with the same columns.
import { DelimitedReader } from "./delimited";
import { isJson, isJsonLines, isPromptfooLines, JsonLinesReader } from "./json";
import { decode, type Hints, isZip, readTable, unwrap } from "./read";
import { type Column, checkLimit, type Table, TableError } from "./table";

/** A file up to this size is read whole. In a longer one, this much settles how it is written. */
export const HEAD_BYTES = 2_000_000;
const PIECE_BYTES = 128_000;
/** Past this, a row is taken for a mistake, such as a quotation mark that is never closed. */
const LONGEST_ROW = 16_000_000;
const [LF, CR] = [10, 13];

export interface Piece {
  table: Table;
  /** Other pieces follow. */
  more: boolean;
}

export interface StreamOptions extends Pick<Hints, "expected"> {
  /** Says, from the first rows of a long file, that it must be read whole after all. */
  needsWhole?(head: Table): boolean;
  /** The sheet to read, given the table of the usual one. */
  pickSheet?(table: Table): string | undefined;
  headBytes?: number;
  pieceBytes?: number;
}

/** Cuts bytes into whole lines, at places that depend on the content and not on how it arrives. */
class Lines {
  #held: Uint8Array = new Uint8Array();
  #ended = false;

  constructor(private readonly source: AsyncIterator<Uint8Array>) {}

  get more(): boolean {
    return this.#held.length > 0 || !this.#ended;
  }

  /** Everything that has arrived, once that is more than `size` bytes or all that there is. */
  async peek(size: number): Promise<Uint8Array> {
    const parts = [this.#held];
    let length = this.#held.length;
    while (length <= size && !this.#ended) {
      const { value, done } = await this.source.next();
      this.#ended = done === true;
      if (!done) length += parts[parts.push(value) - 1].length;
    }
    if (parts.length === 1) return this.#held;
    this.#held = new Uint8Array(length);
    let at = 0;
    for (const part of parts) {
      this.#held.set(part, at);
      at += part.length;
    }
    return this.#held;
  }

  /** How many bytes the lines within `size` take, or the first few if one is longer. */
  async measure(size: number): Promise<number | undefined> {
    for (let reach = size; reach <= LONGEST_ROW; reach *= 2) {
      const bytes = await this.peek(reach);
      if (bytes.length <= reach) return bytes.length;
      const last = bytes.subarray(0, reach).findLastIndex((byte) => byte === LF || byte === CR);
      if (last >= 0) return last + (bytes[last] === CR && bytes[last + 1] === LF ? 2 : 1);
    }
    return undefined;
  }

  take(length: number): Uint8Array {
    const taken = this.#held.subarray(0, length);
    this.#held = this.#held.subarray(length);
    return taken;
  }
}

/** Later JSON records may lack fields of the first, or have others. */
function conform(table: Table, first: Column[]): Table {
  const own = new Map(table.columns.map(({ name, cells }) => [name, cells]));
  const columns = first.map((column) => ({
    ...column,
    cells: own.get(column.name) ?? table.rowNumbers.map(() => ""),
  }));
  return { ...table, columns };
}

/** A workbook, a JSON document and promptfoo's results can only be read whole. */
function readerFor(
  head: string,
  expected?: string[],
): DelimitedReader | JsonLinesReader | undefined {
  if (!isJson(head)) return new DelimitedReader(head, expected);
  return isJsonLines(head) && !isPromptfooLines(head) ? new JsonLinesReader() : undefined;
}

async function readWhole(lines: Lines, { expected, pickSheet }: StreamOptions): Promise<Table> {
  const parts: BlobPart[] = [];
  for (let size = 0; lines.more; ) {
    const part = lines.take((await lines.peek(0)).length);
    size += part.length;
    checkLimit("bytes", size);
    parts.push(part as BlobPart);
  }
  const file = new Blob(parts);
  const table = await readTable(file, undefined, { expected });
  const sheet = pickSheet?.(table);
  return sheet === table.sheets?.chosen ? table : readTable(file, undefined, { expected, sheet });
}

/** Gives a piece for each call of `next`, until one has no `more`. */
export class TableStream {
  readonly #lines: Lines;
  #begun?: { reader: DelimitedReader | JsonLinesReader; columns: Column[] };

  constructor(
    source: AsyncIterable<Uint8Array>,
    private readonly options: StreamOptions = {},
  ) {
    this.#lines = new Lines(source[Symbol.asyncIterator]());
  }

  async next(): Promise<Piece> {
    const lines = this.#lines;
    if (!this.#begun) {
      const head = await this.#readHead();
      return { table: head ?? (await readWhole(lines, this.options)), more: head !== undefined };
    }
    const { reader, columns } = this.#begun;
    const size = await lines.measure(this.options.pieceBytes ?? PIECE_BYTES);
    if (size === undefined)
      throw new TableError(`A line is longer than the limit of ${LONGEST_ROW / 1e6} MB.`);
    const text = decode(lines.take(size));
    const { more } = lines;
    const table = conform(reader.read(text, undefined, more), columns);
    if (reader instanceof DelimitedReader && reader.rest.length > LONGEST_ROW)
      throw reader.badQuote();
    return { table, more };
  }

  /** Undefined if the file is to be read whole. */
  async #readHead(): Promise<Table | undefined> {
    const { headBytes = HEAD_BYTES, expected, needsWhole } = this.options;
    const lines = this.#lines;
    const start = await lines.peek(headBytes);
    const length = start.length > headBytes && !isZip(start) && (await lines.measure(headBytes));
    if (!length) return undefined;
    const text = unwrap(decode((await lines.peek(0)).subarray(0, length)));
    const reader = readerFor(text, expected);
    const head = reader?.read(text, undefined, true);
    if (!reader || !head?.rowNumbers.length || needsWhole?.(head)) return undefined;
    lines.take(length);
    this.#begun = { reader, columns: head.columns.map((column) => ({ ...column, cells: [] })) };
    return head;
  }
}
