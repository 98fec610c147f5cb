// What a gate was calibrated for.
import { CoversetError, show } from "../base/error.js";
import { type Fields, refuseOption } from "../base/inputs/fields.js";
import { hashPrompt } from "./prompt-hash.js";

export const NOTE = ["model", "prompt"];

/** A gate travels to browsers, and a prompt may be long or private, so only its hash goes along. */
export interface Note {
  readonly model?: string;
  readonly promptHash?: number;
}

export function readNote(fields: Fields): Note {
  const [model, prompt] = NOTE.map((name) => {
    const text = fields[name];
    return text === undefined || typeof text === "string"
      ? text
      : refuseOption(name, "must be a string", text);
  });
  return { model, promptHash: prompt === undefined ? undefined : hashPrompt(prompt) };
}

/** Refuses a model or a prompt in these options that is not the gate's own. */
export function checkNote({ model, promptHash }: Note, fields: Fields): void {
  const given = readNote(fields);
  const mismatch = (name: string, own: string | false) => {
    const has = own ? `was calibrated for ${own}` : `has no note of its ${name}`;
    return new CoversetError(
      "gate-mismatch",
      `${name}: this gate ${has}, got ${show(fields[name])}. Calibrate it again with this ${name}.`,
    );
  };
  if (given.model !== undefined && given.model !== model)
    throw mismatch("model", model !== undefined && show(model));
  if (given.promptHash !== undefined && given.promptHash !== promptHash) {
    throw mismatch("prompt", promptHash !== undefined && "another prompt");
  }
}
