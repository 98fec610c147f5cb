import { ConformalClassifier, coverageByClass, evaluate, type Summary } from "coverset";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { amount, level, percent, whole } from "../../../../workbench/base/format";
import { CoverageRows } from "../../charts/coverage-rows";
import { CLASSES, type Setup, settings, simulate } from "../../demos/classes/data";
import { useSettings } from "../../state/address";
import { Closing } from "../../ui/code";
import { Controls } from "../../ui/controls";
import { Card, Intro, Legend, Stat, Stats, Warnings } from "../../ui/layout";
import { example } from "./example";
import { ReliabilityCard } from "./reliability";
import { Simplex } from "./simplex";

const SPECKLE = "The speckle is its random tie-break.";
const ABOUT: Record<Setup["score"], string> = {
  lac: "LAC keeps every class whose probability is high enough. Given honest probabilities and an overall promise, its sets are the smallest on average.",
  aps: `APS adds classes, likeliest first, until they hold enough probability. ${SPECKLE}`,
  raps: `RAPS is APS with a charge for each further class. ${SPECKLE}`,
  saps: `SAPS trusts only the top probability, and the order of the rest. ${SPECKLE}`,
  topk: "Top-k keeps the same number of classes for every photo.",
  margin: "Margin keeps the classes that are close enough to their best rival.",
};

const TOP_K_BY_CLASS =
  "With a promise for each class, each has its own k, and is kept where it ranks that high.";

const TRIAGE = [
  { size: 1, name: "One label", action: "Accept it" },
  { size: 2, name: "Two labels", action: "Ask which" },
  { size: 3, name: "All three", action: "Review" },
  { size: 0, name: "Empty", action: "Review" },
];

function Triage({
  bySize,
  total,
}: {
  bySize: Record<string, Summary>;
  total: number;
}): JSX.Element {
  return (
    <table class="triage">
      <thead>
        <tr>
          <th scope="col">Set</th>
          <th scope="col">Action</th>
          <th scope="col">Share of photos</th>
          <th scope="col" class="number">
            Covered
          </th>
        </tr>
      </thead>
      <tbody>
        {TRIAGE.map(({ size, name, action }) => {
          const { count = 0, coverage = Number.NaN } = bySize[size] ?? {};
          return (
            <tr key={size}>
              <th scope="row">{name}</th>
              <td>{action}</td>
              <td class="wide">
                <div class="share">
                  <div>
                    {count > 0 && (
                      <i class={`size-${size}`} style={{ width: percent(count / total) }} />
                    )}
                  </div>
                  <span data-stat={name}>{percent(count / total)}</span>
                </div>
              </td>
              <td class="number">{percent(coverage)}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

export default function ClassesScene(): JSX.Element {
  const state = useSettings(settings);
  const { alpha, skill, boldness, score, promise, seed } = state.values;
  const { calibration, heldOut } = useMemo(() => simulate(state.values), [skill, boldness, seed]);
  const model = useMemo(
    () =>
      ConformalClassifier.calibrate(calibration, {
        classes: CLASSES,
        score,
        byClass: promise === "class",
      }),
    [calibration, score, promise],
  );
  const sets = model.predict({ probabilities: heldOut.probabilities }, { alpha });
  const report = evaluate(sets, heldOut.y, { groups: Int32Array.from(sets.sizes) });
  const byClass = coverageByClass(sets, heldOut.y);
  return (
    <>
      <Intro title="A shortlist instead of a guess" notes={state.notes}>
        A simulated classifier sorts photos of cats, dogs and rare foxes. Conformal prediction turns
        its probabilities into a set of labels that holds the true one {level(1 - alpha)} of the
        time. Easy photos get one label and hard ones get more, which tells you what to hand to a
        person.
      </Intro>
      <Controls state={state} show={["alpha", "skill", "boldness", "score", "promise", "seed"]} />
      <Stats>
        <Stat
          label="Promised coverage"
          value={level(1 - alpha)}
          detail={promise === "class" ? "for each class" : "over all photos"}
        />
        <Stat
          label="Held-out coverage"
          value={percent(report.coverage)}
          detail={`of ${whole(report.count)} photos`}
          tone="set"
        />
        <Stat label="Mean set size" value={amount(report.meanSize)} detail="labels, out of three" />
        <Stat
          label="Least covered class"
          value={percent(byClass.worst.coverage)}
          detail={String(byClass.worst.label)}
        />
      </Stats>
      <div class="cards">
        <Card
          title="The set for every prediction"
          about={score === "topk" && promise === "class" ? TOP_K_BY_CLASS : ABOUT[score]}
          columns={6}
        >
          <Simplex
            model={model}
            alpha={alpha}
            photos={heldOut}
            covered={sets.contains(heldOut.y)}
          />
          <Legend
            items={{
              "size-0": "Empty",
              "size-1": "1 label",
              "size-2": "2",
              "size-3": "3",
              point: "Covered",
              miss: "Missed",
            }}
          />
          <Warnings of={sets.warnings} />
        </Card>
        <div class="stack columns-6">
          <Card
            title="Coverage by class"
            about={
              promise === "class"
                ? "Each class has its own threshold, so the rare foxes have the same promise as the rest."
                : "An overall promise can be kept at a rare class's expense. Promise each class to see what it costs to protect the foxes."
            }
          >
            <CoverageRows heading="Class" parts={byClass.strata} target={1 - alpha} />
            <Legend
              items={{ trace: "95% confidence interval", miss: "Clearly short", target: "Target" }}
            />
          </Card>
          <Card
            title="Triage by set size"
            about={`${score === "topk" ? "With top-k, the size says little of how hard a photo is." : "The size says how hard a photo is."} The promise is not made for each size.`}
          >
            <Triage bySize={report.groups ?? {}} total={report.count} />
          </Card>
        </div>
        <ReliabilityCard calibration={calibration} heldOut={heldOut} />
        <Closing example={example(state.values, calibration, heldOut)}>
          A set of one label need not be right {level(1 - alpha)} of the time: the promise is an
          average over all sizes. To limit the errors among the answers that you accept, use a gate,
          as in <a href="#/answers">LLM answers</a>.
        </Closing>
      </div>
    </>
  );
}
