import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { level, percent, whole } from "../../../../workbench/base/format";
import { credit, divideCities, MODELS, type Routed, tryCascade } from "../../demos/answers/cascade";
import type { settings } from "../../demos/answers/data";
import type { SceneState } from "../../state/address";
import { Verdict } from "../../ui/chips";
import { Closing } from "../../ui/code";
import { Control } from "../../ui/controls";
import { Card, Credit, Stat, Stats, Warnings } from "../../ui/layout";
import { Costs, Flow } from "./cascade-bars";
import { cascadeExample } from "./cascade-example";
import { QuestionTable } from "./question-table";

function Said({ row, stage }: { row: Routed; stage: number }): JSX.Element {
  const top = row.asked[stage] ? row.stages[stage][0] : undefined;
  const missing = row.asked[stage] ? "no country" : "not asked";
  return (
    <td class="said" data-model={MODELS[stage]}>
      {top?.answer} <span>{top ? percent(top.probability, 0) : missing}</span>
    </td>
  );
}

export function CascadeView({ state }: { state: SceneState<typeof settings> }): JSX.Element {
  const setup = state.values;
  const cities = useMemo(() => divideCities(setup), [setup.labelled, setup.seed]);
  const { cascade, routed, strategies } = tryCascade(setup, cities);
  const [{ answered, wrong, calls, people }, large] = strategies;
  const total = routed.length;
  const { warnings } = cascade;
  return (
    <>
      <Stats>
        <Stat
          label="Answered"
          value={percent(answered / total)}
          detail={`of ${whole(total)} held-out cities`}
          tone="set"
        />
        <Stat
          label="Wrong answers"
          value={percent(wrong / answered)}
          detail={`${wrong} of the ${answered} given; the limit is ${level(setup.maxError)}`}
          tone="miss"
        />
        <Stat
          label="Large model asked"
          value={percent(routed.filter(({ asked }) => asked[1]).length / total)}
          detail={`at ${setup.largeCost} a call; the small one is free`}
        />
        <Stat
          label="Mean cost"
          value={(calls + people).toFixed(1)}
          detail={`${(large.calls + large.people).toFixed(1)} with a gate on the large model`}
        />
      </Stats>
      <div class="cards">
        <Card
          title="Where the questions go"
          about={warnings.length === 0 && cascade.promise}
          columns={7}
        >
          <Flow routed={routed} />
          <Warnings of={warnings} />
        </Card>
        <Card
          title="What a question costs"
          about="All but the last are held to the same limit on wrong answers."
          columns={5}
        >
          <Costs strategies={strategies} />
        </Card>
        <Card title="Each held-out city" actions={<Control state={state} name="show" />}>
          <QuestionTable
            headings={["City", "Country", ...MODELS, "Decision"]}
            rows={routed}
            show={setup.show}
          >
            {(row) => (
              <>
                <Said row={row} stage={0} />
                <Said row={row} stage={1} />
                <td title={row.decision.message}>
                  <Verdict decision={row.decision} wrong={row.outcome === "wrong"} />
                </td>
              </>
            )}
          </QuestionTable>
        </Card>
        <Closing example={cascadeExample(setup, cities)}>
          The promise is about all the answers together, not those of each model, and a few hundred
          held-out cities can still show more errors by chance. A cascade spends a quarter of its
          examples on learning the routing, so when the large model is cheap, a plain gate on it can
          cost less.
        </Closing>
      </div>
      <Credit>{credit}</Credit>
    </>
  );
}
