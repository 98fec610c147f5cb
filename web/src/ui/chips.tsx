import type { Decision } from "coverset";
import type { JSX } from "preact";
import { whole } from "../../../workbench/base/format";

const MOST_CHIPS = 12;

export function SetChips({
  set,
  unbounded,
  other,
}: {
  set: readonly string[];
  unbounded?: boolean;
  /** The truth may be a class that the table never had. */
  other?: boolean;
}): JSX.Element {
  return (
    <span class="chips">
      {set.slice(0, MOST_CHIPS).map((label) => (
        <span key={label} class="chip">
          {label}
        </span>
      ))}
      {set.length > MOST_CHIPS && <span>and {whole(set.length - MOST_CHIPS)} more</span>}
      {unbounded && (
        <span class="chip unbounded">{set.length > 0 ? "or anything else" : "anything"}</span>
      )}
      {other && <span class="chip unbounded">or something else</span>}
      {!unbounded && !other && set.length === 0 && <span class="chip empty">empty</span>}
    </span>
  );
}

export function Verdict({
  decision,
  wrong,
}: {
  decision: Pick<Decision, "action">;
  wrong?: boolean;
}): JSX.Element {
  if (decision.action === "defer") return <span class="verdict deferred">Defer</span>;
  return wrong ? (
    <span class="verdict wrong">× Wrong answer</span>
  ) : (
    <span class="verdict answered">Answer</span>
  );
}
