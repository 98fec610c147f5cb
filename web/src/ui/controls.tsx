import { bisectCenter } from "d3-array";
import type { ComponentChildren, JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { whole } from "../../../workbench/base/format";
import type { SceneState } from "../state/address";
import { type ChoiceSetting, type NumberSetting, type Settings, snap } from "../state/settings";

interface ControlProps<Setting, Value> {
  setting: Setting;
  value: Value;
  onChange(value: Value): void;
}

function Slider({ setting, value, onChange }: ControlProps<NumberSetting, number>): JSX.Element {
  const id = useId();
  const { stops } = setting;
  const [min, max] = stops ? [0, stops.length - 1] : [setting.min, setting.max];
  const position = stops ? bisectCenter(stops, value) : value;
  const text = (setting.format ?? (stops ? whole : String))(value);
  return (
    <div class="control slider">
      <label for={id}>{setting.label}</label>
      <b aria-hidden="true">{text}</b>
      <input
        id={id}
        type="range"
        min={min}
        max={max}
        step={setting.step}
        value={position}
        aria-valuetext={text}
        style={{ "--filled": `${(100 * (position - min)) / (max - min)}%` }}
        onInput={({ currentTarget: { valueAsNumber: at } }) => onChange(stops ? stops[at] : at)}
      />
    </div>
  );
}

export function Choice({
  setting,
  value,
  onChange,
}: ControlProps<ChoiceSetting, string>): JSX.Element {
  const name = useId();
  return (
    <fieldset class="control">
      <legend>{setting.label}</legend>
      <div class="segments">
        {Object.entries(setting.options).map(([option, text]) => (
          <label key={option}>
            <input
              type="radio"
              name={name}
              checked={option === value}
              onChange={() => onChange(option)}
            />
            <span>{text}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

function Seed({ setting, value, onChange }: ControlProps<NumberSetting, number>): JSX.Element {
  // A scene may redraw between two keys, which would put the old seed back.
  const [typed, setTyped] = useState<string>();
  return (
    <label class="control seed">
      <span>{setting.label}</span>
      <input
        type="number"
        min={setting.min}
        max={setting.max}
        value={typed ?? value}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={(event) => {
          setTyped(undefined);
          onChange(snap(setting, event.currentTarget.valueAsNumber || 0));
        }}
      />
    </label>
  );
}

export function Control<Table extends Settings>(props: {
  state: SceneState<Table>;
  name: keyof Table & string;
}): JSX.Element | null {
  const { table, values, set } = props.state as unknown as SceneState<Settings>;
  const { name } = props;
  const setting = table[name];
  const onChange = (next: string | number): void => set({ [name]: next });
  if (setting.kind === "list") return null;
  if (setting.kind === "choice") {
    return <Choice setting={setting} value={String(values[name])} onChange={onChange} />;
  }
  const Input = name === "seed" ? Seed : Slider;
  return <Input setting={setting} value={Number(values[name])} onChange={onChange} />;
}

/** The controls of the named settings, in one bar. */
export function Controls<Table extends Settings>(props: {
  state: SceneState<Table>;
  show: (keyof Table & string)[];
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="controls">
      {props.show.map((name) => (
        <Control key={name} state={props.state} name={name} />
      ))}
      {props.children}
    </div>
  );
}

export function Select(props: {
  label: string;
  value: string;
  onChange(value: string): void;
  children: ComponentChildren;
}): JSX.Element {
  const id = useId();
  return (
    <div class="control">
      <label for={id}>{props.label}</label>
      <select
        id={id}
        value={props.value}
        onChange={(event) => props.onChange(event.currentTarget.value)}
      >
        {props.children}
      </select>
    </div>
  );
}

export function Button(props: {
  onClick(): void;
  primary?: boolean;
  disabled?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const { primary, ...rest } = props;
  return <button type="button" class={primary ? "primary" : undefined} {...rest} />;
}
