import { AnomalyDetector } from "coverset";
import { max, sum } from "d3-array";
import { contours } from "d3-contour";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import {
  amount,
  level as asLevel,
  percent,
  plural,
  whole,
} from "../../../../workbench/base/format";
import { Chart } from "../../charts/chart";
import { Bars, Outline, Target } from "../../charts/marks";
import { type Setup, settings, TESTED, X, Y } from "../../demos/anomalies/data";
import { COLUMNS, ROWS, type Scored } from "../../demos/anomalies/detect";
import { times } from "../../samples/random";
import { useSettings } from "../../state/address";
import { Closing } from "../../ui/code";
import { Controls } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card, Intro, Legend, Stat, Stats } from "../../ui/layout";
import { Notice } from "../../ui/notice";
import { useJob } from "../../worker/use-job";
import { example } from "./example";

const BINS = 20;

function PValues({ pValues, faults }: Scored): JSX.Element {
  const [sound, faulty] = [new Array<number>(BINS).fill(0), new Array<number>(BINS).fill(0)];
  pValues.forEach((value, row) => {
    (row < faults ? faulty : sound)[Math.ceil(value * BINS) - 1]++;
  });
  const bars = (heights: number[], bases?: number[]) =>
    times(BINS, (bin) => ({
      from: bin / BINS,
      to: (bin + 1) / BINS,
      height: heights[bin],
      base: bases?.[bin],
    }));
  const top = max(sound, (count, bin) => count + faulty[bin]) ?? 1;
  return (
    <Chart
      label="A histogram of p-values: flat for sound parts, and heaped near 0 for faulty ones."
      height={(width) => Math.min(420, 1.15 * width)}
      x={{ domain: [0, 1], label: "p-value" }}
      y={{ domain: [0, 1.08 * top], label: "Parts" }}
    >
      {(frame) => (
        <>
          <Bars frame={frame} bars={bars(sound)} class="fill-point" />
          <Bars
            frame={frame}
            bars={bars(faulty, sound).filter((bar) => bar.height > 0)}
            class="model"
          />
          <Target frame={frame} y={(TESTED - faults) / BINS} />
        </>
      )}
    </Chart>
  );
}

/** Benjamini-Hochberg flags k parts only if k of them have p-values of at most k × level / TESTED. */
function NoFlags(props: { pValues: Float64Array; smallest: number; level: number }): JSX.Element {
  const { pValues, smallest, level } = props;
  const needed = Math.ceil((TESTED * smallest) / level);
  const strangest = pValues.filter((value) => value < 1.5 * smallest).length;
  return (
    <Notice>
      Nothing is flagged, because no group of parts stands out enough to keep false discoveries
      below {asLevel(level)}. With {whole(1 / smallest - 1)} calibration parts, no p-value can be
      below {amount(smallest)}. Among {whole(TESTED)} new parts, it takes {plural(needed, "part")}{" "}
      that strange to flag any, and the count here is {whole(strangest)}. More sound parts or a
      higher level would lower that bar.
    </Notice>
  );
}

function Results({ scored, setup }: { scored: Scored; setup: Setup }): JSX.Element {
  const { fresh, faults, pValues, field } = scored;
  const { rule, level } = setup;
  const detector = useMemo(() => AnomalyDetector.restore(scored.saved), [scored]);
  useEffect(() => () => detector.dispose(), [detector]);
  const flags = detector.detect({ features: fresh }, { [rule]: level });
  const [found, falseAlarms] = [sum(flags.subarray(0, faults)), sum(flags.subarray(faults))];
  const flagged = found + falseAlarms;
  const cutoff =
    rule === "alpha" ? level : (max(pValues, (value, row) => (flags[row] ? value : 0)) ?? 0);
  const smallest = 1 / (detector.size + 1);
  const rings = contours()
    .size([COLUMNS, ROWS])
    .contour(Array.from(field), cutoff + smallest / 2)
    .coordinates.flat()
    .map((ring) =>
      ring.map(([x, y]) => [
        X[0] + ((X[1] - X[0]) * x) / COLUMNS,
        Y[0] + ((Y[1] - Y[0]) * y) / ROWS,
      ]),
    );
  const points = { x: fresh.map(([x]) => x), y: fresh.map(([, y]) => y) };
  const promised = `; at most ${asLevel(level)} on average`;
  return (
    <>
      <Stats>
        <Stat
          label="Flagged"
          value={whole(flagged)}
          detail={`of ${whole(TESTED)} new parts`}
          tone="miss"
        />
        <Stat
          label="False alarms"
          value={percent(falseAlarms / (TESTED - faults))}
          detail={`of sound parts${rule === "alpha" ? promised : ""}`}
        />
        <Stat
          label="False discoveries"
          value={percent(falseAlarms / Math.max(1, flagged))}
          detail={`of flags${rule === "fdr" ? promised : ""}`}
        />
        <Stat
          label="Faults found"
          value={percent(found / faults)}
          detail="depends on the score; no promise"
        />
      </Stats>
      {rule === "fdr" && flagged === 0 && <NoFlags {...{ pValues, smallest, level }} />}
      <div class="cards">
        <Card
          title="What passes for normal"
          about="A cross without a ring is a false alarm. A ring without a cross is a fault that slipped through."
          columns={8}
        >
          <Chart
            label={`Two measurements of each part. ${flagged} lie outside the normal region.`}
            height={(width) => Math.min(440, 0.6 * width + 60)}
            x={{ domain: X, label: "First measurement" }}
            y={{ domain: Y, label: "Second measurement" }}
            dots={[
              { ...points, kind: "point", where: (row) => !flags[row] },
              { ...points, kind: "miss", where: (row) => flags[row] === 1, radius: 2 },
              { ...points, kind: "ring", where: (row) => row < faults, radius: 5.5 },
            ]}
          >
            {(frame) => <Outline frame={frame} rings={rings} />}
          </Chart>
          <Legend
            items={{
              set: "Not flagged here",
              point: "Passed",
              miss: "Flagged",
              ring: "Truly faulty",
            }}
          />
        </Card>
        <Card
          title="Scores become p-values"
          about="Those of sound parts spread evenly, whatever the score. Faults heap up near 0."
          columns={4}
        >
          <PValues {...scored} />
          <Legend items={{ deferred: "Sound", "size-0": "Faulty", target: "Even spread" }} />
        </Card>
        <Closing example={example(setup)}>
          Both limits hold for any score, but only a good score finds the faults. Mahalanobis
          distance sees an ellipse where the parts form an arch, so it passes the faults beneath it.
        </Closing>
      </div>
    </>
  );
}

export default function AnomaliesScene(): JSX.Element {
  const state = useSettings(settings);
  const { faults, sound, score, seed } = state.values;
  const job = useJob("scoreParts", { faults, sound, score, seed });
  return (
    <>
      <Intro title="Flag the strange, at a known cost" notes={state.notes}>
        Calibrate on simulated parts that are known to be sound. A new part's p-value is the share
        of those that look at least as strange. Flagging small p-values limits the false alarms
        among sound parts. When faults are rare, many flags are still false, so you may rather limit
        the false discoveries among the flags.
      </Intro>
      <Controls state={state} show={["level", "faults", "sound", "rule", "score", "seed"]} />
      <JobStatus job={job} doing="Fitting" />
      {job.latest && <Results scored={job.latest} setup={state.values} />}
    </>
  );
}
