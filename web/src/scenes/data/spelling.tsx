// The controls that settle what a file leaves open.
import type { JSX } from "preact";
import type { Description } from "../../../../workbench/study/files";
import { type DateOrder, hasYearLast } from "../../../../workbench/table/dates";
import type { DecimalMark } from "../../../../workbench/table/table";
import { choice } from "../../state/settings";
import { Choice } from "../../ui/controls";
import type { WorkProps } from "./work";

export const localMark: DecimalMark = (1.5).toLocaleString().includes(",") ? "," : ".";

interface Props<Value> {
  value: Value | undefined;
  onChange(value: Value | undefined): void;
}

function OpenChoice<Value extends string>(
  props: Props<Value> & { label: string; options: Record<Value, string> },
): JSX.Element {
  return (
    <Choice
      setting={choice<string>(props.label, { auto: "As the file shows", ...props.options })}
      value={props.value ?? "auto"}
      onChange={(next) => props.onChange(next === "auto" ? undefined : (next as Value))}
    />
  );
}

export function MarkChoice(props: Props<DecimalMark> & { label: string }): JSX.Element {
  return <OpenChoice {...props} options={{ ".": "1.5", ",": "1,5" }} />;
}

export function DateOrderChoice(props: Props<DateOrder> & { label: string }): JSX.Element {
  return <OpenChoice {...props} options={{ "day-first": "31/12", "month-first": "12/31" }} />;
}

/** Both choices, for the first file. */
export function Spellings(props: WorkProps & { description: Description }): JSX.Element {
  const { description, work, change } = props;
  return (
    <>
      <MarkChoice label="Decimal mark" value={work.mark} onChange={(mark) => change({ mark })} />
      {description.columns.some(({ name, yearLast }) => yearLast || hasYearLast(name)) && (
        <DateOrderChoice
          label="Order of dates"
          value={work.dateOrder}
          onChange={(dateOrder) => change({ dateOrder })}
        />
      )}
    </>
  );
}
