// Standard output has results, and standard error has everything that is said about them.
import { clearProgress } from "./progress";
import { harmless } from "./text";

function send(stream: NodeJS.WriteStream, text: string): Promise<void> {
  if (stream.isTTY) clearProgress();
  // Even a pipe may end in a terminal.
  return new Promise((resolve) =>
    stream.write(harmless(text), (error) => {
      if (error) onError(stream, error);
      resolve();
    }),
  );
}

/** A reader such as `head` has had all that it wants. Any other failure loses results. */
function onError(stream: NodeJS.WriteStream, error: NodeJS.ErrnoException): void {
  if (stream === process.stderr) return;
  if (error.code === "EPIPE" || error.code === "ECONNRESET") process.exit();
  process.stderr.write(`coverset: Cannot write to standard output: ${error.message}\n`);
  process.exit(1);
}

export function quitOnClosedPipe(): void {
  for (const stream of [process.stdout, process.stderr])
    stream.on("error", (error) => onError(stream, error));
}

export const print = (text: string): Promise<void> => send(process.stdout, text);

export const tell = (line: string): Promise<void> => send(process.stderr, `${line.trimEnd()}\n`);

/** JSON has no infinity, so an unbounded figure is null. */
export const printJson = (value: object): Promise<void> =>
  print(`${JSON.stringify(value, null, 2)}\n`);
