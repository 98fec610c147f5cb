// What a gate says: its promise, its warnings and the reason for each decision.
import { show, type Warning } from "../base/error.js";
import type { Label } from "../base/inputs/types.js";
import type { GateGroup } from "../generated/types.js";
import type { Rule } from "./gate-rule.js";
import type { Reason } from "./gate-types.js";

/** What calibration found. */
export interface Findings {
  labels: readonly Label[] | undefined;
  /** Without labels, there is one. */
  groups: readonly GateGroup[];
  /** The examples were chosen for labelling, and are no random sample. */
  picked: boolean;
  /** How often each example was given, or 1 if copies are only suspected. */
  copies: number | undefined;
  /** The confidence that right and wrong answers all share, if they do. */
  onlyConfidence: number | undefined;
}

export const percent = (share: number) => `${Number((share * 100).toPrecision(12))}%`;
const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** Why a group never answers, and whether more examples would help. */
function whyNever(rule: Rule, { size, needed, missed }: GateGroup): string {
  const examples = count(size, "example");
  const loosen = `raise ${rule.alpha === undefined ? "maxError" : "alpha"}`;
  if (needed < Infinity) {
    const goal =
      rule.alpha === undefined
        ? `certify an error of at most ${percent(rule.maxError)}`
        : `bound the sets at alpha ${rule.alpha}`;
    return `too few examples (${size}) to ${goal}. More would help: collect about ${needed} in all, or ${loosen}.`;
  }
  const cause =
    rule.alpha === undefined && missed < size
      ? `nothing could be certified from ${examples}, because even the most confident answers are not right well over ${percent(1 - rule.maxError)} of the time`
      : `the truth was not a candidate in ${missed} of ${examples}`;
  return `${cause}. More examples are unlikely to help: improve the model or its candidates, or ${loosen}.`;
}

export function promiseOf(rule: Rule, { labels, groups, picked }: Findings): string {
  const size = groups.reduce((total, group) => total + group.size, 0);
  if (groups.every((group) => group.needed > 0)) {
    const why = labels
      ? "no group has the evidence to answer. The warnings say why."
      : whyNever(rule, groups[0]);
    return `This gate always defers: ${why}`;
  }
  const scope = picked
    ? `On questions drawn like those that its ${count(size, "labelled example")} came from`
    : `On questions drawn like its ${count(size, "calibration example")}`;
  const each = labels ? ` in each of its ${count(groups.length, "group")}` : "";
  const sure = rule.delta === undefined ? "" : `, with ${percent(1 - rule.delta)} confidence`;
  if (rule.alpha === undefined) {
    return `${scope}, at most ${percent(rule.maxError)} of the answers that this gate gives${each} are wrong${sure}.`;
  }
  return `${scope}, this gate's set holds the right answer at least ${percent(1 - rule.alpha)} of the time${each}${sure}. That does not limit the share of its answers that are wrong.`;
}

export function warningsOf(rule: Rule, findings: Findings): Warning[] {
  const { labels, groups, onlyConfidence, copies } = findings;
  const warnings: Warning[] = [];
  let size = 0;
  let missed = 0;
  for (const [i, group] of groups.entries()) {
    size += group.size;
    missed += group.missed;
    if (group.needed === 0) continue;
    const hopeless = rule.alpha === undefined ? "not-certified" : "infinite-threshold";
    const who = labels ? `Group ${show(labels[i])}` : "The gate";
    warnings.push({
      code: group.needed < Infinity ? "too-few-points" : hopeless,
      message: `${who} always defers: ${whyNever(rule, group)}`,
    });
  }
  if (missed > size / 2) {
    warnings.push({
      code: "truth-not-a-candidate",
      message: `The truth was not a candidate in ${missed} of ${count(size, "example")}. Check that truths are spelled, and normalized, as the answers are.`,
    });
  }
  if (onlyConfidence !== undefined) {
    warnings.push({
      code: "constant-confidence",
      message: `Nearly every confidence is ${onlyConfidence}, so the gate can only answer all or nothing. Take samples, and WebLLM's log-probabilities, at a temperature above 0.`,
    });
  }
  if (copies !== undefined) {
    const found =
      copies > 1
        ? `Every example was given ${copies} times, so each counts once`
        : "Many examples repeat exactly. The promise holds if they were asked that often, but not if they are copies";
    warnings.push({
      code: "copied-examples",
      message: `${found}. Give the copies of a question the same cluster, or separate questions their own.`,
    });
  }
  return warnings;
}

/** Nothing for the reasons that `explainSize` tells. */
export function explain(reason: Reason, rule: Rule, group: GateGroup): string | undefined {
  switch (reason) {
    case "unseen-group":
      return "Calibration had no examples of this group.";
    case "confident":
      return "The model is confident enough for the gate's promise.";
    case "low-confidence":
      return "The model is not confident enough for the gate's promise.";
    case "small-set":
    case "large-set":
      return undefined;
    case "empty-set":
      return "No candidate is likely enough to be in the set.";
    case "no-answer":
      return "The model gave no usable answer.";
    case "too-few-samples":
      return `The gate was calibrated on ${count(group.minSamples, "sample")} a question. Pass at least as many to fromSamples, and keep the samples field of its candidates.`;
    default:
      return `The gate always defers here: ${whyNever(rule, group)}`;
  }
}

export function explainSize(reason: Reason, rule: Rule, members: number): string {
  return reason === "small-set"
    ? `The set holds only ${count(members, "answer")}.`
    : `The set holds ${members} answers, and the gate allows ${rule.maxSetSize}.`;
}
