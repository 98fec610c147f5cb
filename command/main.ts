// The `coverset` command. Each verb loads on first use.
import { readFileSync } from "node:fs";
import { helpFor, parseFlags, type Verb } from "./options/flags";
import { describeFailure, EXIT, UsageError } from "./terminal/failure";
import { clearProgress } from "./terminal/progress";
import { print, quitOnClosedPipe, tell } from "./terminal/streams";

const VERBS: Record<string, () => Promise<{ verb: Verb }>> = {
  calibrate: () => import("./calibrate/verb"),
  predict: () => import("./predict/verb"),
  check: () => import("./check/verb"),
  playground: () => import("./playground/verb"),
};

const HELP = `Coverset turns a model's past errors into intervals, sets of labels or decisions to
defer, which hold the truth with the probability that you choose.

Usage:
  coverset calibrate FILE                  Compare methods on a file, and save a calibration
  coverset predict CALIBRATION [NEW_FILE]  Write a set for each new row
  coverset check CALIBRATION [NEW_FILE]    Test the promise on newly labelled rows
  coverset playground                      Serve the playground and the manual on this machine

  coverset VERB --help                     List the flags of a verb
  coverset --version                       Print the version

Exit codes: 0 on success, 1 if a file cannot be used, 2 if a flag is wrong or is needed,
and 3 if check finds that the promise no longer holds.
`;

function version(): string {
  const manifest = new URL("../../package.json", import.meta.url);
  return JSON.parse(readFileSync(manifest, "utf8")).version;
}

async function run([name, ...args]: string[]): Promise<void> {
  if (name === undefined) throw new UsageError(`Say what to do.\n\n${HELP}`);
  if (["--version", "-v", "-V"].includes(name)) return print(`${version()}\n`);
  if (["help", "--help", "-h"].includes(name))
    return Object.hasOwn(VERBS, args[0]) ? run([args[0], "--help"]) : print(HELP);
  if (!Object.hasOwn(VERBS, name)) {
    throw new UsageError(
      `“${name}” is not a verb. Use calibrate, predict, check or playground, or see coverset --help.`,
    );
  }
  const { verb } = await VERBS[name]();
  const flags = parseFlags(verb, args);
  if (flags.has("help")) return print(helpFor(verb));
  if (flags.has("version")) return run(["--version"]);
  await verb.run(flags);
}

quitOnClosedPipe();
try {
  await run(process.argv.slice(2));
} catch (error) {
  clearProgress();
  const { message, code = EXIT.failed } = describeFailure(error);
  process.exitCode = code;
  await tell(`coverset: ${message}`);
  // Standard input may still be open.
  process.exit();
}
