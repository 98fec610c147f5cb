import type { JSX } from "preact";
import { settings } from "../../demos/answers/data";
import { useSettings } from "../../state/address";
import { Controls } from "../../ui/controls";
import { Intro } from "../../ui/layout";
import { CascadeView } from "./cascade-view";
import { GateView } from "./gate-view";

const CONTROLS = {
  cascade: ["maxError", "largeCost", "deferCost", "labelled"],
  error: ["maxError", "n"],
  set: ["alpha", "n"],
} as const;

const CASCADE =
  "Two small language models were asked which country a city is in, and both make things up. A cascade asks the smaller one first, the larger one only if it must, and then a person. One promise covers every answer that it gives, at the least cost that it can find. The other two rules gate a single model, which you can question yourself.";
const GATE =
  "A small open embedding model answers “which of twelve topics is this?” for a shop's support questions, and is often wrong. A gate lets it answer only when it is sure enough. One rule limits the share of wrong answers. The other builds a conformal set, and answers when that holds one topic. An LLM's log-probabilities or samples go through the same gate.";

export default function AnswersScene(): JSX.Element {
  const state = useSettings(settings);
  const { rule } = state.values;
  return (
    <>
      <Intro title="Answer when it is safe, hand over when it is not" notes={state.notes}>
        {rule === "cascade" ? CASCADE : GATE}
      </Intro>
      <Controls state={state} show={["rule", ...CONTROLS[rule], "seed"]} />
      {rule === "cascade" ? <CascadeView state={state} /> : <GateView state={state} rule={rule} />}
    </>
  );
}
