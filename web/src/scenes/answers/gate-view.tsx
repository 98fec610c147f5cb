import { AnswerGate } from "coverset";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { level, percent, whole } from "../../../../workbench/base/format";
import { Chart } from "../../charts/chart";
import type { Frame } from "../../charts/frame";
import { Curve, Label, Target } from "../../charts/marks";
import {
  asExamples,
  credit,
  divide,
  type GateRule,
  type Question,
  type Setup,
  type settings,
  type Trial,
  tryRule,
} from "../../demos/answers/data";
import type { SceneState } from "../../state/address";
import { SetChips, Verdict } from "../../ui/chips";
import { Closing } from "../../ui/code";
import { Control } from "../../ui/controls";
import { Card, Credit, Legend, Stat, Stats, Warnings } from "../../ui/layout";
import { Ask } from "./ask";
import { example } from "./example";
import { QuestionTable } from "./question-table";

const RULES = { error: "Error rule", set: "Set rule" };

function TradeOff(props: {
  heldOut: Question[];
  trials: Record<GateRule, Trial>;
  setup: Setup;
}): JSX.Element {
  const { heldOut, trials, setup } = props;
  const curve = useMemo(() => AnswerGate.calibrate(asExamples(heldOut)).curve, [heldOut]);
  const known = trials.error.gate.curve;
  const top = Math.max(
    setup.maxError,
    ...[known, curve].map((points) => points[points.length - 1].errorRate),
  );
  const marker = (rule: GateRule, { x, y, width }: Frame): JSX.Element => {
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

export function GateView(props: {
  state: SceneState<typeof settings>;
  rule: GateRule;
}): JSX.Element {
  const { state, rule } = props;
  const setup = state.values;
  const parts = useMemo(() => divide(setup), [setup.n, setup.seed]);
  const trials = { error: tryRule("error", setup, parts), set: tryRule("set", setup, parts) };
  const { gate, decided, answered, wrong, covered } = trials[rule];
  const total = decided.length;
  const unlisted = decided.filter(
    ({ decision }) => decision.set.length === 0 && !decision.unbounded,
  ).length;
  return (
    <>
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
          <QuestionTable
            headings={["Question", "True topic", "Set", "Decision"]}
            rows={decided}
            show={setup.show}
          >
            {({ decision, outcome }) => (
              <>
                <td>
                  <SetChips {...decision} />
                </td>
                <td title={decision.message}>
                  <Verdict decision={decision} wrong={outcome === "wrong"} />
                </td>
              </>
            )}
          </QuestionTable>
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
