import { coverageByGroup, evaluate } from "coverset";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { amount, percent } from "../../../../workbench/base/format";
import { CoverageRows } from "../../charts/coverage-rows";
import type { Setup } from "../../demos/conditional/data";
import { approaches, DRAWS, drawAll, groupings, inOrder } from "../../demos/conditional/overlap";
import { Card, Stat, Stats } from "../../ui/layout";
import "./overlap.css";

/** Coverage by sensor, by site and along x, under three ways of calibrating. */
export function OverlappingGroups({ setup }: { setup: Setup }): JSX.Element {
  const { alpha, n, fan, worn, seed } = setup;
  const { all, y, columns } = useMemo(() => {
    const draws = drawAll(setup);
    const labels = draws.map(({ fresh }) => groupings(fresh));
    return {
      all: approaches(draws),
      y: draws.flatMap(({ fresh }) => fresh.y),
      columns: labels[0].map((_, column) => labels.flatMap((own) => own[column])),
    };
  }, [n, fan, worn, seed]);
  return (
    <>
      <header class="overlap-heading">
        <h2>Groups that overlap</h2>
        <p>
          Each reading has a sensor, a site and a stretch of x, and all three change its noise. A
          basis keeps the promise for each of these groups without cutting the points into their
          combinations. The promise is an average over calibrations, so these cards pool {DRAWS} of
          them.
        </p>
      </header>
      {all.map(({ name, about, predict }) => {
        const sets = predict(alpha);
        const { coverage, meanSize, unboundedRate } = evaluate(sets, y);
        const parts = columns.flatMap((labels) => {
          const { strata } = coverageByGroup(sets, y, labels);
          return inOrder(labels).flatMap((label) => strata.filter((part) => part.label === label));
        });
        return (
          <Card key={name} title={name} about={about} columns={4}>
            <Stats>
              <Stat label="Coverage" value={percent(coverage)} tone="set" />
              <Stat label="Mean width" value={amount(meanSize)} />
              <Stat
                label="Infinite"
                value={percent(unboundedRate)}
                tone={unboundedRate > 0 ? "miss" : undefined}
              />
            </Stats>
            <CoverageRows
              heading="Group"
              parts={parts}
              target={1 - alpha}
              from={Math.max(0, Math.floor(10 * (0.7 - alpha) + 1e-9) / 10)}
            />
          </Card>
        );
      })}
    </>
  );
}
