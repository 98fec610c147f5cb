import type { ForecastModel } from "coverset";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { amount, level, percent, span } from "../../../../workbench/base/format";
import { FanChart } from "../../charts/fan-chart";
import { StepCoverage } from "../../charts/step-coverage";
import {
  fitAt,
  originAt,
  outcomesFrom,
  SAMPLES,
  type Sample,
  type Setup,
  settings,
} from "../../demos/forecasts/data";
import type { Judged, Verdict } from "../../demos/forecasts/judge";
import { useSettings } from "../../state/address";
import { Closing } from "../../ui/code";
import { Controls, Select } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card, Credit, Intro, Legend, Stat, Stats, Warnings } from "../../ui/layout";
import { useJob } from "../../worker/use-job";
import { example } from "./example";

/** The past values that are drawn. */
const SHOWN = 42;
const INNER_ALPHA = 0.5;

const withGaps = (values: (number | null)[]): number[] => values.map((y) => y ?? Number.NaN);
const tenths = (value: number): string =>
  (Number.isFinite(value) ? value.toFixed(1) : amount(value)).replace("-", "−");

function FanCard(props: {
  sample: Sample;
  fit: ForecastModel;
  origin: number;
  setup: Setup;
  onSeries(series: number): void;
}): JSX.Element {
  const { sample, fit, origin, setup } = props;
  const { alpha, series, horizon } = setup;
  const cones = fit.predict({ alpha });
  const cone = cones.at(series);
  const outcomes = withGaps(outcomesFrom(sample, origin, horizon)[series]);
  const known = outcomes.filter(Number.isFinite).length;
  const inside = outcomes.filter((y, i) => cone.lower[i] <= y && y <= cone.upper[i]).length;
  const spanAt = (step: number): string => span([cone.lower[step], cone.upper[step]], tenths);
  const name = sample.names[series];
  const period = fit.periods[series];
  return (
    <Card
      title="One forecast"
      about={`It has seen nothing after the dotted line. The darker band is for ${level(1 - INNER_ALPHA)}.`}
      actions={
        sample.names.length > 1 && (
          <Select
            label="Series"
            value={String(series)}
            onChange={(value) => props.onSeries(Number(value))}
          >
            {sample.names.map((text, i) => (
              <option key={text} value={i}>
                {text}
              </option>
            ))}
          </Select>
        )
      }
    >
      <Stats>
        <Stat label="Next step" value={spanAt(0)} detail={sample.timeAt(origin)} tone="set" />
        <Stat
          label="Last step"
          value={spanAt(horizon - 1)}
          detail={sample.timeAt(origin + horizon - 1)}
          tone="set"
        />
        <Stat
          label="Inside the cone"
          value={known > 0 ? `${inside} of ${known}` : "–"}
          detail={known > 0 ? "outcomes of this forecast" : "the data end here"}
          tone={inside < known ? "miss" : undefined}
        />
        <Stat label="Season found" value={period > 1 ? `${period} steps` : "none"} />
      </Stats>
      <Warnings of={cones.warnings} />
      <FanChart
        label={`${name}, with a ${level(1 - alpha)} cone from ${sample.timeAt(origin)}. It holds ${inside} of ${known} outcomes.`}
        height={(width) => Math.min(340, 0.4 * width + 140)}
        past={withGaps(sample.y[series].slice(origin - SHOWN, origin))}
        center={cone.center}
        bands={[cone, fit.predict({ alpha: INNER_ALPHA }).at(series)]}
        outcomes={outcomes}
        timeAt={(position) => sample.timeAt(origin - SHOWN + position)}
        yLabel={sample.label}
      />
      <Legend
        items={{
          past: "Past",
          model: "Forecast",
          set: `${level(1 - alpha)} cone`,
          point: "Covered",
          miss: "Missed",
        }}
      />
    </Card>
  );
}

function VerdictCard(props: {
  title: string;
  about: string;
  verdict: Verdict;
  alpha: number;
}): JSX.Element {
  const { title, verdict, alpha } = props;
  const { steps } = verdict;
  const [first, last] = [steps[0], steps[steps.length - 1]].map((step) => percent(step.coverage));
  return (
    <Card title={title} about={props.about} columns={4}>
      <Stats>
        <Stat label="Coverage" value={percent(verdict.coverage)} tone="set" />
        <Stat label="Whole paths" value={percent(verdict.paths, 0)} />
        <Stat label="Mean width" value={amount(verdict.meanWidth)} />
      </Stats>
      <StepCoverage
        label={`${title}: coverage is ${first} at the first step, and ${last} at the last.`}
        steps={steps}
        target={1 - alpha}
      />
      <Warnings of={verdict.warnings} />
    </Card>
  );
}

function Verdicts({ asked, fits, pooled, tracked }: Judged): JSX.Element {
  const { alpha } = asked;
  const { refitEvery, plainForecast } = SAMPLES[asked.data];
  return (
    <>
      <VerdictCard
        title="Built-in forecasts"
        about={`fitForecast draws the cone above. Here it is fitted afresh every ${refitEvery} steps.`}
        verdict={fits}
        alpha={alpha}
      />
      <VerdictCard
        title="Calibrated once"
        about={`ForecastConformal, around your own forecast: here, ${plainForecast}.`}
        verdict={pooled}
        alpha={alpha}
      />
      <VerdictCard
        title="Tracked"
        about="AdaptiveConformal, around that same forecast. Its promise is always for each step."
        verdict={tracked}
        alpha={alpha}
      />
    </>
  );
}

export default function ForecastsScene(): JSX.Element {
  const state = useSettings(settings);
  const { alpha, data, horizon, from, promise } = state.values;
  const sample = SAMPLES[data];
  const setup = { ...state.values, series: Math.min(state.values.series, sample.y.length - 1) };
  const origin = originAt(sample, from);
  const fit = useMemo(() => fitAt(setup, origin), [data, horizon, promise, origin]);
  const job = useJob("judgeForecasts", { alpha, data, horizon, from, promise });
  const dated = { ...settings.from, format: (at: number) => sample.timeAt(originAt(sample, at)) };
  return (
    <>
      <Intro title="A cone is a claim about every step" notes={state.notes}>
        Forecast the past as if it were the future, and the errors show how wide each step ahead
        must be. Series of any size can pool their errors, so a short history is enough.{" "}
        {sample.story}
      </Intro>
      <Controls
        state={{ ...state, table: { ...settings, from: dated } }}
        show={["alpha", "horizon", "from", "data", "promise"]}
      />
      <div class="cards">
        <FanCard {...{ sample, fit, origin, setup }} onSeries={(series) => state.set({ series })} />
      </div>
      <div class="key">
        <span data-stat="Judged">
          Every forecast from {sample.timeAt(sample.first)} to {sample.timeAt(origin)}, by step
        </span>
        <Legend items={{ target: "Target" }} />
      </div>
      <JobStatus job={job} doing="Backtesting" />
      <div class="cards">
        {job.latest && <Verdicts {...job.latest} />}
        <Closing example={example(setup)}>
          Pooling assumes that scaled errors to come are like those of the backtests, and a
          recession or a quickening trend breaks that. Only a tracker promises more, and only in the
          long run: a far step hears of its misses late, and takes hundreds of outcomes to make up
          for them.
        </Closing>
      </div>
      <Credit>{sample.credit}</Credit>
    </>
  );
}
