import type { JSX } from "preact";
import { percent, whole } from "../../../../workbench/base/format";
import { MODELS, type Routed, type Strategy } from "../../demos/answers/cascade";
import "./cascade.css";

type Part = "right" | "wrong" | "onward" | "person" | "calls" | "gone";

function Bar(props: {
  name: string;
  value: string;
  detail: string;
  parts: [Part, number][];
}): JSX.Element {
  return (
    <li>
      <p>
        <b>{props.name}</b> <span>{props.detail}</span> <b data-stat={props.name}>{props.value}</b>
      </p>
      <div>
        {props.parts.map(([part, share]) => (
          <i key={part} class={`part-${part}`} style={{ width: percent(share, 2) }} />
        ))}
      </div>
    </li>
  );
}

function Key({ parts }: { parts: Partial<Record<Part, string>> }): JSX.Element {
  return (
    <ul class="legend">
      {Object.entries(parts).map(([part, text]) => (
        <li key={part}>
          <i class={`part-${part}`} />
          {text}
        </li>
      ))}
    </ul>
  );
}

/** Each bar lies under the questions that the one above it left unanswered. */
export function Flow({ routed }: { routed: Routed[] }): JSX.Element {
  const total = routed.length;
  let gone = 0;
  const bars = MODELS.map((name, stage) => {
    const asked = routed.filter((row) => row.asked[stage]);
    const [right, wrong, person] = ["answered", "wrong", "deferred"].map(
      (kind) => asked.filter((row) => row.decision.stage === stage && row.outcome === kind).length,
    );
    const counts: [Part, number][] = [
      ["gone", gone],
      ["right", right],
      ["wrong", wrong],
      ["onward", asked.length - right - wrong - person],
      ["person", person],
    ];
    gone += right + wrong;
    return (
      <Bar
        key={name}
        name={name}
        value={`${whole(asked.length)} asked`}
        detail={asked.length > 0 ? `answers ${whole(right + wrong)}, ${wrong} wrongly` : "skipped"}
        parts={counts.map(([part, count]) => [part, count / total])}
      />
    );
  });
  return (
    <>
      <ul class="cascade-bars tall">
        {bars}
        <Bar
          name="A person"
          value={`${whole(total - gone)} asked`}
          detail=""
          parts={[
            ["gone", gone / total],
            ["person", 1 - gone / total],
          ]}
        />
      </ul>
      <Key
        parts={{
          right: "Right",
          wrong: "Wrong",
          onward: "To the next model",
          person: "To a person",
        }}
      />
    </>
  );
}

export function Costs({ strategies }: { strategies: Strategy[] }): JSX.Element {
  const most = Math.max(...strategies.map(({ calls, people }) => calls + people));
  return (
    <>
      <ul class="cascade-bars">
        {strategies.map(({ name, calls, people, answered, wrong }) => (
          <Bar
            key={name}
            name={name}
            value={(calls + people).toFixed(1)}
            detail={answered > 0 ? `${percent(wrong / answered, 0)} wrong` : ""}
            parts={[
              ["calls", calls / most],
              ["person", people / most],
            ]}
          />
        ))}
      </ul>
      <Key parts={{ calls: "Calls to models", person: "People" }} />
    </>
  );
}
