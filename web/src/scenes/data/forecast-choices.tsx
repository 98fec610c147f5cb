import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Judgement } from "../../../../workbench/study/forecast/report";
import type { ForecastChoices } from "../../../../workbench/study/study";
import { choice } from "../../state/settings";
import { Choice } from "../../ui/controls";

const MOST_STEPS = 1000;

const COVER = choice("Cover", { steps: "Each step", path: "The whole path" });
const FLOOR = choice("Values can be", { any: "Any number", positive: "Never below 0" });
const REPEATS = choice("Rows of one time", { ask: "Must agree", sum: "Add up", mean: "Average" });

interface Props {
  choices: ForecastChoices;
  onChange(changes: ForecastChoices): void;
}

/** A number of steps. Left empty, it goes back to the page's own choice. */
function StepCount(props: {
  label: string;
  value: number | undefined;
  onChange(value: number | undefined): void;
}): JSX.Element {
  // A result may arrive between two keys, which would put the old number back.
  const [typed, setTyped] = useState<string>();
  return (
    <label class="control seed">
      <span>{props.label}</span>
      <input
        type="number"
        min={1}
        max={MOST_STEPS}
        placeholder="auto"
        value={typed ?? props.value ?? ""}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={({ currentTarget: { valueAsNumber: count } }) => {
          setTyped(undefined);
          props.onChange(Math.min(MOST_STEPS, Math.max(1, Math.round(count))) || undefined);
        }}
      />
    </label>
  );
}

export function RepeatsChoice({ choices, onChange }: Props): JSX.Element {
  return (
    <Choice
      setting={REPEATS}
      value={choices.repeats ?? "ask"}
      onChange={(next) =>
        onChange({ repeats: next === "sum" || next === "mean" ? next : undefined })
      }
    />
  );
}

export function ConeChoices(props: Props & { fits: boolean; judgement?: Judgement }): JSX.Element {
  const { choices, onChange, judgement } = props;
  return (
    <>
      {props.fits && (
        <>
          <StepCount
            label="Steps ahead"
            value={choices.horizon ?? judgement?.horizon}
            onChange={(horizon) => onChange({ horizon })}
          />
          <StepCount
            label="Season"
            value={choices.period}
            onChange={(period) => onChange({ period })}
          />
        </>
      )}
      <Choice
        setting={COVER}
        value={choices.joint ? "path" : "steps"}
        onChange={(next) => onChange({ joint: next === "path" })}
      />
      {(judgement?.positive || choices.neverNegative) && (
        <Choice
          setting={FLOOR}
          value={choices.neverNegative ? "positive" : "any"}
          onChange={(next) => onChange({ neverNegative: next === "positive" })}
        />
      )}
    </>
  );
}
