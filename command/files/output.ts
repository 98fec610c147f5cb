// Files to write. Each appears whole or not at all, and never in the place of an input.
import { randomUUID } from "node:crypto";
import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
} from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { TableError } from "../../workbench/table/table";
import { refusal, UsageError } from "../terminal/failure";
import { clearProgress } from "../terminal/progress";
import { print } from "../terminal/streams";
import { STANDARD } from "./input";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const unfinished = new Set<string>();

function removeUnfinished(): void {
  for (const path of unfinished) rmSync(path, { force: true });
}

/** Dies of the same signal, so that the shell sees an interrupt. */
function onSignal(signal: NodeJS.Signals): void {
  clearProgress();
  removeUnfinished();
  listen("off");
  process.kill(process.pid, signal);
}

/** A listener would wait for a long computation to end, so there is one only while a file is open. */
function listen(how: "on" | "off"): void {
  for (const signal of SIGNALS) process[how](signal, onSignal);
  process[how]("exit", removeUnfinished);
}

function statOf(path: string): Stats | undefined {
  try {
    return path === STANDARD ? fstatSync(0) : statSync(path);
  } catch {
    // Reading or writing it will say why.
    return undefined;
  }
}

export class Output {
  /** Where the file ends up. A link stays a link. */
  readonly target: string = STANDARD;
  readonly #existing?: Stats;
  #draft?: string;
  #file?: FileHandle;

  /** Refuses at once what could not be written after the work is done. */
  constructor(
    readonly path: string,
    inputs: (string | undefined)[],
  ) {
    if (path === "") throw new UsageError("The name of a file to write is empty.");
    if (this.isStandard) return;
    const existing = statOf(path);
    const isSame = (other?: Stats): boolean =>
      other !== undefined && other.dev === existing?.dev && other.ino === existing.ino;
    if (existing?.isFile() && inputs.some((input) => input !== undefined && isSame(statOf(input))))
      throw new UsageError(
        `“${path}” is also an input, which would be lost. Write to another file.`,
      );
    if (existing?.isDirectory()) throw new TableError(`Cannot write “${path}”: it is a folder.`);
    this.#existing = existing;
    try {
      this.target = existing?.isFile() ? realpathSync(path) : resolve(path);
      if (existing) accessSync(path, constants.W_OK);
      if (this.#isReplaced) accessSync(dirname(this.target), constants.W_OK);
    } catch (error) {
      throw refusal(`write “${path}”`, error);
    }
  }

  get isStandard(): boolean {
    return this.path === STANDARD;
  }

  /** A device or a named pipe is written to as it is. */
  get #isReplaced(): boolean {
    return this.#existing?.isFile() ?? true;
  }

  async write(content: string | Blob): Promise<void> {
    if (this.isStandard) return print(typeof content === "string" ? content : await content.text());
    try {
      this.#file ??= await this.#open();
      await this.#file.writeFile(
        typeof content === "string" ? content : new Uint8Array(await content.arrayBuffer()),
      );
    } catch (error) {
      throw refusal(`write “${this.path}”`, error);
    }
  }

  async #open(): Promise<FileHandle> {
    if (!this.#isReplaced) return open(this.target, "w");
    this.#draft = join(dirname(this.target), `.coverset-${randomUUID()}.tmp`);
    if (unfinished.size === 0) listen("on");
    unfinished.add(this.#draft);
    // Made at once, so that an interrupt finds it.
    closeSync(openSync(this.#draft, "wx"));
    const file = await open(this.#draft, "r+");
    if (this.#existing) await file.chmod(this.#existing.mode);
    return file;
  }

  /** Puts the files in place, once all of them are written. */
  static async commit(outputs: Output[]): Promise<void> {
    let current = outputs[0];
    try {
      for (current of outputs) await current.#file?.close();
      for (current of outputs) {
        if (current.#draft === undefined) continue;
        renameSync(current.#draft, current.target);
        unfinished.delete(current.#draft);
      }
    } catch (error) {
      throw refusal(`write “${current.path}”`, error);
    }
    if (unfinished.size === 0) listen("off");
  }
}
