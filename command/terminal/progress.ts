// One line that is rewritten as work goes on. Only a terminal gets it.
import type { Report } from "../../workbench/base/report";

const FIRST_AFTER_MS = 300;
const EVERY_MS = 100;
const ERASE = "\r\u001b[K";

let due = FIRST_AFTER_MS;
let shown = false;

export function showProgress(text: string): void {
  if (!process.stderr.isTTY || process.env.TERM === "dumb" || performance.now() < due) return;
  due = performance.now() + EVERY_MS;
  shown = true;
  process.stderr.write(ERASE + text);
}

export function clearProgress(): void {
  if (shown) process.stderr.write(ERASE);
  shown = false;
}

export const progressOf =
  (doing: string): Report =>
  (done) =>
    showProgress(`${doing}… ${Math.floor(100 * done)}%`);
