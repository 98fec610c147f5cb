import type { CoverageLaw } from "coverset";
import { max, mean, sum } from "d3-array";
import type { JSX } from "preact";
import { level, percent, plural, span } from "../../../../workbench/base/format";
import { Chart } from "../../charts/chart";
import { Bars, Curve, Target } from "../../charts/marks";
import { times } from "../../samples/random";
import { Legend, Stat, Stats } from "../../ui/layout";

const BINS = 40;
/** With fewer draws than this, the law keeps its size and the bars pile up beneath it. */
const LEAST_SCALE = 40;

export function CoverageHistogram(props: {
  coverages: number[];
  law: CoverageLaw;
  heldOut: number;
  alpha: number;
}): JSX.Element {
  const { coverages, law, heldOut, alpha } = props;
  const from = Math.max(
    0,
    Math.floor(20 * Math.min(law.quantile(0.0005) - 0.01, 1 - alpha - 0.05)) / 20,
  );
  const to = Math.min(1, Math.ceil(20 * (law.quantile(0.9995) + 0.02)) / 20);
  // Bins hold equally many of the counts that can occur, or the bars would look like a comb.
  const last = Math.floor(to * heldOut);
  const size = Math.ceil(((to - from) * heldOut) / BINS);
  const chances = law.coveredCounts(heldOut);
  const bars = times(BINS, (bin) => {
    const end = last + 1 - bin * size;
    const chance = sum(chances.subarray(Math.max(0, end - size), Math.max(0, end)));
    return { from: (end - size - 0.5) / heldOut, to: (end - 0.5) / heldOut, height: 0, chance };
  });
  for (const coverage of coverages) {
    const bin = Math.floor((last - Math.round(coverage * heldOut)) / size);
    bars[Math.max(0, Math.min(BINS - 1, bin))].height++;
  }
  const expected = bars.map(({ chance }) => chance * Math.max(LEAST_SCALE, coverages.length));
  const top = max([...expected, ...bars.map((bar) => bar.height)]) ?? 1;
  return (
    <>
      <Chart
        label="A histogram of each draw's held-out coverage, under the law that it follows."
        height={230}
        x={{ domain: [from, to], label: "Held-out coverage", format: level }}
        y={{
          domain: [0, 1.08 * top],
          label: "Draws",
          format: (count) => (count % 1 ? "" : String(count)),
        }}
      >
        {(frame) => (
          <>
            <Bars frame={frame} bars={bars} class="fill-set" />
            <Curve
              frame={frame}
              x={bars.map((bar) => (bar.from + bar.to) / 2)}
              y={expected}
              class="model"
            />
            <Target frame={frame} x={1 - alpha} />
          </>
        )}
      </Chart>
      <Legend
        items={{
          bar: plural(coverages.length, "draw"),
          model:
            law.rank > law.n
              ? "Always 100%"
              : `Beta(${law.rank}, ${law.n + 1 - law.rank}), as held-out points measure it`,
          target: "Promise",
        }}
      />
      <Stats>
        <Stat
          label="Mean of the draws"
          value={percent(mean(coverages) ?? Number.NaN, 2)}
          tone="set"
        />
        <Stat label="Mean of the law" value={percent(law.mean, 2)} />
        <Stat
          label="The law's middle 90%"
          value={span([law.quantile(0.05), law.quantile(0.95)], (share) => percent(share, 0))}
        />
      </Stats>
    </>
  );
}
