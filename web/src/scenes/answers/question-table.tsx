import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Setup } from "../../demos/answers/data";
import { Button } from "../../ui/controls";
import { Scroller } from "../../ui/layout";

const FIRST_ROWS = 8;

interface Decided {
  question: string;
  truth: string;
  outcome: Exclude<Setup["show"], "all">;
}

/** `children` gives a row's cells after the question and its truth. */
export function QuestionTable<Row extends Decided>(props: {
  headings: string[];
  rows: Row[];
  show: Setup["show"];
  children(row: Row): ComponentChildren;
}): JSX.Element {
  const { show } = props;
  const [all, setAll] = useState(false);
  const rows = props.rows.filter(
    ({ outcome }) =>
      show === "all" || outcome === show || (show === "answered" && outcome === "wrong"),
  );
  if (rows.length === 0) return <p class="credit">There are none.</p>;
  return (
    <>
      <Scroller label="Questions">
        <table class="questions">
          <thead>
            <tr>
              {props.headings.map((heading) => (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, all ? undefined : FIRST_ROWS).map((row) => (
              <tr key={row.question}>
                <td class="prose">{row.question}</td>
                <td class="truth">{row.truth}</td>
                {props.children(row)}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {rows.length > FIRST_ROWS && (
        <div class="actions">
          <Button onClick={() => setAll(!all)}>
            {all ? "Show fewer" : `Show all ${rows.length}`}
          </Button>
        </div>
      )}
    </>
  );
}
