import { type Question, TableError } from "../../workbench/table/table";
import { oneLine } from "./text";

export const EXIT = { failed: 1, usage: 2, broken: 3 };

/** A flag or an argument is wrong, or one is needed. */
export class UsageError extends Error {}

/** What answers each question that the playground would ask. */
const ANSWERS: Record<Question, string> = {
  mark: "Pass --decimal-mark point or --decimal-mark comma.",
  dateOrder: "Pass --date-order day-first or --date-order month-first.",
  classes: "Pass --classes with the class of each column in order, or --count-from 0 or 1.",
  repeats: "Pass --series COLUMN, --repeats sum or --repeats mean.",
  series: "Pass --series COLUMN when you calibrate.",
  time: "Pass --time COLUMN when you calibrate.",
  key: "Pass --key COLUMN.",
  y: "Pass --truth COLUMN or --kind regression.",
};

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "there is no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission was denied",
  EPERM: "permission was denied",
  EROFS: "the disk is read-only",
  ENOSPC: "the disk is full",
};

/** A refusal by the system, such as of a missing file. Other errors stay as they are. */
export function refusal(doing: string, error: unknown): unknown {
  const { code = "", syscall, message } = error as NodeJS.ErrnoException;
  return syscall ? new TableError(`Cannot ${doing}: ${REASONS[code] ?? message}.`) : error;
}

export function describeFailure(error: unknown): { message: string; code?: number } {
  if (error instanceof UsageError) return { message: error.message, code: EXIT.usage };
  if (error instanceof TableError) {
    const message = oneLine(error.message);
    if (!error.question) return { message };
    return { message: `${message}\n${ANSWERS[error.question]}`, code: EXIT.usage };
  }
  // By name, so that --help need not load the library.
  if (error instanceof Error && error.name === "CoversetError") return { message: error.message };
  return { message: `This is a bug in Coverset.\n${(error as Error)?.stack ?? error}` };
}
