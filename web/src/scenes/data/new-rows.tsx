import type { JSX } from "preact";
import type { Request } from "../../../../workbench/study/batch";
import type { Source } from "../../../../workbench/study/files";
import { FileInput } from "./file-input";
import { DateOrderChoice, MarkChoice } from "./spelling";
import type { Work, WorkProps } from "./work";

/** What was said of one file of new rows does not hold for the next. */
export const withNewRows = (newRows?: Source): Work => ({
  newRows,
  newMark: undefined,
  newDateOrder: undefined,
});

export function NewRows(
  props: Pick<WorkProps, "change"> & { label: string; request: Request; dated: boolean },
): JSX.Element {
  const { request, change } = props;
  return (
    <>
      <FileInput label={props.label} compact onSource={(source) => change(withNewRows(source))} />
      {request.newRows && (
        <div class="fields">
          <MarkChoice
            label="Decimal mark of the new rows"
            value={request.newMark}
            onChange={(newMark) => change({ newMark })}
          />
          {props.dated && (
            <DateOrderChoice
              label="Order of their dates"
              value={request.newDateOrder}
              onChange={(newDateOrder) => change({ newDateOrder })}
            />
          )}
        </div>
      )}
    </>
  );
}
