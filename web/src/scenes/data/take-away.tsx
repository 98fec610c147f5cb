import { extent } from "d3-array";
import type { JSX } from "preact";
import { fileSize, percent, plural, precise, span, whole } from "../../../../workbench/base/format";
import type { Request } from "../../../../workbench/study/batch";
import type { Comparison } from "../../../../workbench/study/compare";
import type { Preview } from "../../../../workbench/study/predict";
import { setPromise } from "../../../../workbench/study/standing";
import type { Shown } from "../../../../workbench/study/trained";
import { SetChips, Verdict } from "../../ui/chips";
import { Code } from "../../ui/code";
import { Button } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card, Scroller, Warnings } from "../../ui/layout";
import { CopyButton } from "../../ui/take-away";
import { useJob } from "../../worker/use-job";
import { Download } from "./download";
import { NewRows, withNewRows } from "./new-rows";
import { UnusableRows } from "./unusable";
import type { WorkProps } from "./work";

const ORIGINS: Record<Preview["origin"], string> = {
  given: "Your new rows.",
  blank: "The rows of your file that have no outcome yet.",
  "held-out": "These are some held-out rows, until you give new ones with the same columns.",
};

function Pieces({ pieces, ends }: { pieces: number[][]; ends: number[] }): JSX.Element {
  if (pieces.length === 0) return <SetChips set={[]} />;
  const [from = 0, to = 1] = extent(ends);
  const at = (value: number): number => Math.min(1, Math.max(0, (value - from) / (to - from || 1)));
  return (
    <div class="pieces">
      <span>
        {pieces.map((piece) => span(piece, (value) => precise(value, to - from))).join(", ")}
      </span>
      <div>
        {pieces.map(([lower, upper]) => (
          <i
            key={lower}
            class={upper - lower === Infinity ? "swatch-unbounded" : undefined}
            style={{ left: percent(at(lower)), width: percent(at(upper) - at(lower)) }}
          />
        ))}
      </div>
    </div>
  );
}

function ShownSet({ shown, ends }: { shown: Shown; ends: number[] }): JSX.Element {
  if ("pieces" in shown) return <Pieces pieces={shown.pieces} ends={ends} />;
  if ("labels" in shown) return <SetChips set={shown.labels} other={shown.other} />;
  return (
    <>
      <Verdict decision={shown.decision} /> {!shown.unnamed && <SetChips {...shown.decision} />}
    </>
  );
}

function FirstSets({ first }: Preview): JSX.Element {
  const ends = first
    .flatMap(({ shown }) => ("pieces" in shown ? shown.pieces.flat() : []))
    .filter(Number.isFinite);
  const known = first[0]?.truth !== undefined;
  return (
    <Scroller label="First sets">
      <table>
        <thead>
          <tr>
            <th scope="col">Row</th>
            {known && <th scope="col">Truth</th>}
            <th scope="col">Set</th>
          </tr>
        </thead>
        <tbody>
          {first.map(({ row, truth, shown }) => (
            <tr key={row}>
              <th scope="row">{whole(row)}</th>
              {known && <td>{truth}</td>}
              <td class="prose widest">
                <ShownSet shown={shown} ends={ends} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

function Promised(props: { promise: string; comparison: Comparison; method: string }): JSX.Element {
  const { promise, comparison, method } = props;
  const { tracks } = comparison.methods.find(({ name }) => name === method) ?? {};
  return (
    <p class="aside">
      {setPromise(promise, comparison, method)}
      {!tracks && (
        <>
          {" "}
          See <a href="#/drift">Drift</a>.
        </>
      )}
    </p>
  );
}

export function TakeAway(
  props: Pick<WorkProps, "change"> & { request: Request; comparison: Comparison; dated: boolean },
): JSX.Element {
  const { request, comparison, change } = props;
  const { plan, method, newRows } = request;
  const job = useJob("previewSets", request);
  const preview = job.latest;
  const { result: bytes } = useJob("calibrationBytes", preview && { plan, method });
  const fitted = plan.mapping.columns.features !== undefined;
  return (
    <>
      <Card title="4. Predict new rows" about={preview && ORIGINS[preview.origin]} columns={6}>
        <NewRows label="new rows" dated={props.dated} {...{ request, change }} />
        <JobStatus job={job} doing="Predicting" />
        {preview && <FirstSets {...preview} />}
        {preview && <Warnings of={preview.remarks} />}
        {preview && <UnusableRows unusable={preview.unusable} what="could not be predicted" />}
        <div class="actions">
          {preview && (
            <Download
              primary
              request={{ ...request, what: "sets" }}
              size={`about ${fileSize(preview.bytes)}`}
            >
              {`Download ${plural(preview.count, "set")} as CSV`}
            </Download>
          )}
          {newRows && <Button onClick={() => change(withNewRows())}>Remove the new rows</Button>}
        </div>
      </Card>
      <Card
        title="5. Ship it"
        about={`Install coverset, save this as predict.mjs beside the calibration, and run it with Node.${fitted ? " A fitted forest holds values from your rows." : ""}`}
        columns={6}
      >
        {preview && <Code text={preview.snippet} />}
        {preview && <Promised promise={preview.promise} {...{ comparison, method }} />}
        <div class="actions">
          <Download
            primary
            request={{ ...request, what: "calibration" }}
            size={bytes ? fileSize(bytes) : undefined}
          >
            Download calibration.json
          </Download>
          {preview && <CopyButton text={() => preview.snippet} />}
        </div>
      </Card>
    </>
  );
}
