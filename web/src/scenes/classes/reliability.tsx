import { type Reliability, reliabilityCurve, VennAbers } from "coverset";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { amount, level, percent } from "../../../../workbench/base/format";
import { Chart } from "../../charts/chart";
import { Curve } from "../../charts/marks";
import { CLASSES, type Photos } from "../../demos/classes/data";
import { Card, Legend } from "../../ui/layout";
import "./reliability.css";

const OPTIONS = { classes: CLASSES };

function Panel({ title, curve }: { title: string; curve: Reliability }): JSX.Element {
  const { bins, expectedCalibrationError, brierScore } = curve;
  const error = percent(expectedCalibrationError);
  return (
    <div>
      <h3>{title}</h3>
      <p class="key">
        <span>
          Calibration error <b data-stat={`${title}: calibration error`}>{error}</b>
        </span>
        <span>
          Brier score <b data-stat={`${title}: Brier score`}>{amount(brierScore)}</b>
        </span>
      </p>
      <Chart
        label={`${title}: how often the likeliest class is right, against its probability. The two differ by ${error} on average.`}
        height={260}
        x={{ domain: [0.3, 1], label: "Probability of the likeliest class", format: level }}
        y={{ domain: [0, 1], label: "How often it is right", format: level }}
        above={({ x, y }) =>
          bins.map(({ min, predicted, observed, interval }) => (
            <g key={min} class="bin" transform={`translate(${x(predicted)},0)`}>
              <line y1={y(interval[0])} y2={y(interval[1])} />
              <circle cy={y(observed)} r={3.5} />
            </g>
          ))
        }
      >
        {(frame) => (
          <>
            <Curve frame={frame} x={[0, 1]} y={[0, 1]} class="target" />
            <Curve
              frame={frame}
              x={bins.map((bin) => bin.predicted)}
              y={bins.map((bin) => bin.observed)}
              class="trace"
            />
          </>
        )}
      </Chart>
    </div>
  );
}

export function ReliabilityCard(props: { calibration: Photos; heldOut: Photos }): JSX.Element {
  const { calibration, heldOut } = props;
  const [before, after] = useMemo(() => {
    const mended = VennAbers.calibrate(calibration, OPTIONS).predict(heldOut);
    return [heldOut.probabilities, mended.probability].map((probabilities) =>
      reliabilityCurve({ probabilities, y: heldOut.y }, OPTIONS),
    );
  }, [calibration, heldOut]);
  return (
    <Card
      title="Reliability curve"
      about="Of the photos that get 80%, are 80% right? At a confidence of 1× they are. Above it the model claims too much, and below it too little. The sets keep their promise either way, and Venn-Abers mends the probabilities from the same calibration photos."
    >
      <div class="reliability">
        <Panel title="The model's own" curve={before} />
        <Panel title="After Venn-Abers" curve={after} />
      </div>
      <Legend
        items={{ trace: "Held-out photos, with 95% confidence intervals", target: "Honest" }}
      />
    </Card>
  );
}
