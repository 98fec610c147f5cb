import { AnswerGate } from "coverset";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { level, percent, whole } from "../../base/format";
import { Chart } from "../../charts/chart";
import type { Frame } from "../../charts/frame";
import { Curve, Label, Target } from "../../charts/marks";
import {
  asExamples,
  credit,
  divide,
  type Question,
  type Setup,
  settings,
  type Trial,
  tryRule,
} from "../../demos/answers/data";
import { useSettings } from "../../state/address";
import { SetChips, Verdict } from "../../ui/chips";
import { Closing } from "../../ui/code";
import { Button, Control, Controls } from "../../ui/controls";
import { Card, Credit, Intro, Legend, Scroller, Stat, Stats, Warnings } from "../../ui/layout";
import { Ask } from "./ask";
import { example } from "./example";

const FIRST_ROWS = 8;
const RULES = { error: "Error rule", set: "Set rule" };

function TradeOff(props: {
  heldOut: Question[];
  trials: Record<Setup["rule"], Trial>;
  setup: Setup;
}): JSX.Element {
  const { heldOut, trials, setup } = props;
  const curve = useMemo(() => AnswerGate.calibrate(asExamples(heldOut)).curve, [heldOut]);
  const known = trials.error.gate.curve;
  const top = Math.max(
    setup.maxError,
    ...[known, curve].map((points) => points[points.length - 1].errorRate),
  );
  const marker = (rule: Setup["rule"], { x, y, width }: Frame): JSX.Element => {
    const { answered, wrong } = trials[rule];
    const [left, up] = [x(answered / heldOut.length), y(wrong / Math.max(1, answered))];
    const chosen = rule === setup.rule;
    const rise = Math.min(up - 6, rule === "error" ? 72 : 22);
    return (
      <g key={rule}>
        <path class="event" d={`M${left},${up}v${-rise}`} />
        <circle class={chosen ? "handle" : "empty"} cx={left} cy={up} r={chosen ? 8 : 5} />
        <Label
          x={left}
          y={up - rise - 9}
          anchor={left < 40 ? "start" : left > width - 40 ? "end" : "middle"}
          class={chosen ? "set" : "plain"}
        >
          {RULES[rule]}
        </Label>
      </g>
    );
  };
  const line = (frame: Frame, points: typeof curve, name: string): JSX.Element => (
    <Curve
      frame={frame}
      x={points.map((point) => point.answerRate)}
      y={points.map((point) => point.errorRate)}
      class={name}
    />
  );
  return (
    <Chart
      label="The share of answers that are wrong rises with the share of questions answered."
      height={300}
      x={{ domain: [0, 1], label: "Questions answered, most confident first", format: level }}
      y={{ domain: [0, 1.15 * top], label: "Answers that are wrong", format: level }}
      above={(frame) => [marker("set", frame), marker("error", frame)]}
    >
      {(frame) => (
        <>
          {setup.rule === "error" && <Target frame={frame} y={setup.maxError} />}
          {line(frame, known, "calibration-trace")}
          {line(frame, curve, "trace")}
        </>
      )}
    </Chart>
  );
}

function Questions({ rows }: { rows: Trial["decided"] }): JSX.Element {
  const [all, setAll] = useState(false);
  if (rows.length === 0) return <p class="credit">There are none.</p>;
  return (
    <>
      <Scroller label="Questions">
        <table class="questions">
          <thead>
            <tr>
              {["Question", "True topic", "Set", "Decision"].map((heading) => (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows
              .slice(0, all ? undefined : FIRST_ROWS)
              .map(({ question, truth, decision, outcome }) => (
                <tr key={question}>
                  <td class="prose">{question}</td>
                  <td class="truth">{truth}</td>
                  <td>
                    <SetChips {...decision} />
                  </td>
                  <td title={decision.message}>
                    <Verdict decision={decision} wrong={outcome === "wrong"} />
                  </td>
                </tr>
              ))}
          </tbody>
        </table>
      </Scroller>
      {rows.length > FIRST_ROWS && (
        <div class="actions">
          <Button onClick={() => setAll(!all)}>
            {all ? "Show fewer" : `Show all ${rows.length}`}
          </Button>
        </div>
      )}
    </>
  );
}

export default function AnswersScene(): JSX.Element {
  const state = useSettings(settings);
  const setup = state.values;
  const { rule, show } = setup;
  const parts = useMemo(() => divide(setup), [setup.n, setup.seed]);
  const trials = { error: tryRule("error", setup, parts), set: tryRule("set", setup, parts) };
  const { gate, decided, answered, wrong, covered } = trials[rule];
  const total = decided.length;
  const unlisted = decided.filter(
    ({ decision }) => decision.set.length === 0 && !decision.unbounded,
  ).length;
  const shown = decided.filter(
    ({ outcome }) =>
      show === "all" || outcome === show || (show === "answered" && outcome === "wrong"),
  );
  return (
    <>
      <Intro title="Answer when it is safe, hand over when it is not" notes={state.notes}>
        A small open embedding model answers “which of twelve topics is this?” for a shop's support
        questions, and is often wrong. A gate lets it answer only when it is sure enough. One rule
        limits the share of wrong answers. The other builds a conformal set, and answers when that
        holds one topic. An LLM's log-probabilities or samples go through the same gate.
      </Intro>
      <Controls
        state={state}
        show={["rule", rule === "error" ? "maxError" : "alpha", "n", "seed"]}
      />
      <Stats>
        <Stat
          label="Answered"
          value={percent(answered / total)}
          detail={`of ${whole(total)} held-out questions`}
          tone="set"
        />
        <Stat
          label="Wrong answers"
          value={percent(wrong / answered)}
          detail={`${wrong} of the ${answered} given`}
          tone="miss"
        />
        <Stat
          label="Deferred"
          value={percent(1 - answered / total)}
          detail={`to a person${unlisted > 0 ? `; ${whole(unlisted)} with an empty set` : answered < total ? ", with a shortlist" : ""}`}
        />
        {rule === "set" ? (
          <Stat
            label="Truth in the set"
            value={percent(covered / total)}
            detail={`promised: ${level(1 - setup.alpha)} on average`}
          />
        ) : (
          <Stat
            label="Confidence needed"
            value={gate.threshold() > 1 ? "out of reach" : percent(gate.threshold())}
            detail="for the gate to answer"
            tone="calibration"
          />
        )}
      </Stats>
      <div class="cards">
        <Card title="More answers, more errors" about={gate.promise} columns={7}>
          <TradeOff heldOut={parts.heldOut} trials={trials} setup={setup} />
          <Legend
            items={{
              trace: "Held-out questions",
              "calibration-trace": "Calibration questions",
              target: rule === "error" && "Limit",
            }}
          />
          <Warnings of={gate.warnings} />
        </Card>
        <Ask gate={gate} />
        <Card title="Each held-out question" actions={<Control state={state} name="show" />}>
          <Questions rows={shown} />
        </Card>
        <Closing example={example(setup, parts)}>
          The set rule promises that its sets hold the truth, and nothing about the answers that it
          gives. Only the error rule limits those. Either holds for one model, one prompt and one
          kind of question: change any, and calibrate again.
        </Closing>
      </div>
      <Credit>{credit}</Credit>
    </>
  );
}
