import type { JSX } from "preact";
import { Button, Select } from "../../ui/controls";
import { ColumnOptions } from "./columns";

const MOST_COLUMNS = 60;

/** Which true class each class column stands for, and the means to correct it. */
export function ClassMatch(props: {
  columns: string[];
  /** The true classes, as the file spells them. */
  labels: string[];
  /** The label of each column. It is empty while the page cannot tell. */
  matched: string[];
  open: boolean;
  onChange(matched: string[] | undefined): void;
}): JSX.Element {
  const { columns, labels, matched, onChange } = props;
  /** A class has one column, so the column that had it takes this one's. */
  const choose = (at: number, label: string): void => {
    const old = columns.map((_, k) => matched[k] ?? "");
    onChange(
      old.map((other, k) => (k === at ? label : label && other === label ? old[at] : other)),
    );
  };
  const options = [...new Set([...labels, ...matched])]
    .filter(Boolean)
    .sort(new Intl.Collator("en", { numeric: true }).compare);
  return (
    <details class="notice" open={props.open}>
      <summary>The class of each column</summary>
      <div class="fields">
        {columns.slice(0, MOST_COLUMNS).map((name, k) => (
          <Select
            key={name}
            label={`Class of ${name}`}
            value={matched[k] ?? ""}
            onChange={(label) => choose(k, label)}
          >
            <option value="">(none in the file)</option>
            <ColumnOptions names={options} />
          </Select>
        ))}
      </div>
      <div class="actions">
        {columns.length > 1 &&
          [0, 1].map((first) => (
            <Button key={first} onClick={() => onChange(columns.map((_, k) => String(first + k)))}>
              Count from {first}
            </Button>
          ))}
        <Button onClick={() => onChange(undefined)}>Guess again</Button>
      </div>
    </details>
  );
}
