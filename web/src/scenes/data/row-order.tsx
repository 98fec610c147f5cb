import type { JSX } from "preact";
import { NEWEST_FIRST, OLDEST_FIRST } from "../../../../workbench/study/row-order";
import { Button } from "../../ui/controls";
import { Notice } from "../../ui/notice";

/** Only the visitor knows whether a file is in time order, or is just sorted by something else. */
export function RowOrderAdvice({ onChoose }: { onChoose(time: string): void }): JSX.Element {
  return (
    <>
      <Notice>
        The errors change from the top of this file to the bottom. If its rows are in time order,
        later rows will not get the coverage shown below, so say which end is the oldest. If they
        are only sorted by something else, nothing is wrong.
      </Notice>
      <div class="actions">
        <Button onClick={() => onChoose(OLDEST_FIRST)}>The first row is the oldest</Button>
        <Button onClick={() => onChoose(NEWEST_FIRST)}>The last row is the oldest</Button>
      </div>
    </>
  );
}
