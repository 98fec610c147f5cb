import type { ComponentChildren, JSX } from "preact";
import { plural, whole } from "../../../../workbench/base/format";
import type { Unusable } from "../../../../workbench/study/rows";
import { Scroller } from "../../ui/layout";

const OPEN_UP_TO = 5;

export function UnusableRows(props: {
  unusable: Unusable;
  what: string;
  children?: ComponentChildren;
}): JSX.Element | null {
  const { count, first } = props.unusable;
  if (count === 0) return null;
  return (
    <details class="notice" open={count <= OPEN_UP_TO}>
      <summary>
        {plural(count, "row")} {props.what}
      </summary>
      <Scroller label={`Rows that ${props.what}`}>
        <table>
          <tbody>
            {first.map(({ row, reason }) => (
              <tr key={row}>
                <th scope="row">Row {whole(row)}</th>
                <td class="prose wide">{reason}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      <div class="actions">
        {count > first.length && <span>These are the first {first.length}.</span>}
        {props.children}
      </div>
    </details>
  );
}
