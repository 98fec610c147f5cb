import { groups } from "d3-array";
import type { JSX } from "preact";
import type { Description } from "../../../../workbench/study/files";
import { chooseColumns, chooseTask } from "../../../../workbench/study/remap";
import { ROW_ORDERS } from "../../../../workbench/study/row-order";
import {
  ALL_TASKS,
  type Mapping,
  type Role,
  type TaskName,
} from "../../../../workbench/study/tasks";
import { Button, Select } from "../../ui/controls";
import { Scroller } from "../../ui/layout";

const PREVIEW_COLUMNS = 40;

export function ColumnOptions({ names }: { names: string[] }): JSX.Element {
  return (
    <>
      {names.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </>
  );
}

function RolePicker(props: {
  role: Role;
  names: string[];
  chosen: string[];
  onChange(chosen: string[]): void;
}): JSX.Element {
  const { role, names, chosen, onChange } = props;
  if (!role.many) {
    const options = role.type === "time" ? [...names, ...ROW_ORDERS] : names;
    const slots = role.more ? [...chosen, ""] : [chosen[0] ?? ""];
    return (
      <>
        {slots.map((current, slot) => (
          <Select
            key={slot}
            label={slot > 0 && role.more ? role.more : role.label}
            value={current}
            onChange={(name) => onChange(slots.with(slot, name).filter(Boolean))}
          >
            <option value="">{role.optional ? "(none)" : "(choose)"}</option>
            <ColumnOptions
              names={options.filter((name) => name === current || !slots.includes(name))}
            />
          </Select>
        ))}
      </>
    );
  }
  const picked = new Set(chosen);
  return (
    <fieldset class="control picks">
      <legend>{role.label}</legend>
      <div>
        {names.map((name) => (
          <label key={name}>
            <input
              type="checkbox"
              checked={picked.has(name)}
              onChange={() =>
                onChange(names.filter((other) => picked.has(other) !== (other === name)))
              }
            />
            <span>{name}</span>
          </label>
        ))}
        {names.length > 12 && (
          <Button onClick={() => onChange(chosen.length > 0 ? [] : names)}>
            {chosen.length > 0 ? "None" : "All"}
          </Button>
        )}
      </div>
    </fieldset>
  );
}

export function ColumnPickers(props: {
  description: Description;
  mapping: Mapping;
  onChange(mapping: Mapping): void;
}): JSX.Element {
  const { description, mapping, onChange } = props;
  const names = description.columns.map(({ name }) => name);
  return (
    <div class="fields">
      <Select
        label="The file holds"
        value={mapping.task}
        onChange={(task) => onChange(chooseTask(mapping, task as TaskName, description.columns))}
      >
        {groups(Object.entries(ALL_TASKS), ([, task]) => task.section).map(([section, tasks]) => (
          <optgroup key={section} label={section}>
            {tasks.map(([name, task]) => (
              <option key={name} value={name}>
                {task.label}
              </option>
            ))}
          </optgroup>
        ))}
      </Select>
      {Object.entries(ALL_TASKS[mapping.task].roles)
        .sort(([, a], [, b]) => Number(a.many ?? false) - Number(b.many ?? false))
        .map(([key, role]) => (
          <RolePicker
            key={key}
            role={role}
            names={names}
            chosen={mapping.columns[key] ?? []}
            onChange={(chosen) =>
              onChange(chooseColumns(mapping, key, chosen, description.columns))
            }
          />
        ))}
    </div>
  );
}

export function FirstRows({
  description,
  mapping,
}: {
  description: Description;
  mapping: Mapping;
}): JSX.Element {
  const used = new Set(Object.values(mapping.columns).flat());
  const columns = description.columns.slice(0, PREVIEW_COLUMNS);
  return (
    <Scroller label="First rows">
      <table class="preview">
        <thead>
          <tr>
            {columns.map(({ name }) => (
              <th key={name} scope="col" class={used.has(name) ? "used" : undefined}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {description.firstRows.map((cells, row) => (
            <tr key={row}>
              {columns.map(({ name }, k) => (
                <td key={name} class={used.has(name) ? "used" : undefined}>
                  {cells[k]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
