import { extent } from "d3-array";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { percent, plural, precise, span, whole } from "../../base/format";
import type { Source } from "../../study/files";
import type { Preview, Request, Shown } from "../../study/predict";
import { SetChips, Verdict } from "../../ui/chips";
import { Code } from "../../ui/code";
import { Button } from "../../ui/controls";
import { JobStatus } from "../../ui/job-status";
import { Card, Scroller } from "../../ui/layout";
import { useJob } from "../../worker/use-job";
import { Download } from "./download";
import { FileInput } from "./file-input";
import { UnusableRows } from "./unusable";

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
  if ("labels" in shown) return <SetChips set={shown.labels} />;
  return (
    <>
      <Verdict decision={shown.decision} /> <SetChips {...shown.decision} />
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

export function TakeAway(props: {
  request: Request;
  onNewRows(source?: Source): void;
}): JSX.Element {
  const { request, onNewRows } = props;
  const { plan, newRows } = request;
  const [copied, setCopied] = useState<string>();

  const job = useJob("previewSets", request);
  const preview = job.latest;
  const fitted = plan.mapping.columns.features !== undefined;
  const copy = (text: string): void =>
    void navigator.clipboard?.writeText(text).then(
      () => setCopied(text),
      () => undefined,
    );
  return (
    <>
      <Card title="4. Predict new rows" about={preview && ORIGINS[preview.origin]} columns={6}>
        <FileInput label="new rows" compact onSource={onNewRows} />
        <JobStatus job={job} doing="Predicting" />
        {preview && <FirstSets {...preview} />}
        {preview && <UnusableRows unusable={preview.unusable} what="could not be predicted" />}
        <div class="actions">
          {preview && (
            <Download primary request={{ ...request, what: "sets" }}>
              {`Download ${plural(preview.count, "set")} as CSV`}
            </Download>
          )}
          {newRows && <Button onClick={() => onNewRows()}>Remove the new rows</Button>}
        </div>
      </Card>
      <Card
        title="5. Ship it"
        about={`Install coverset, save this as predict.mjs beside the calibration, and run it with Node.${fitted ? " A fitted forest holds values from your rows." : ""}`}
        columns={6}
      >
        {preview && <Code text={preview.snippet} />}
        {preview && (
          <p class="aside">
            {preview.promise} If your data change over time, that lapses: see{" "}
            <a href="#/drift">Drift</a>.
          </p>
        )}
        <div class="actions">
          <Download primary request={{ ...request, what: "calibration" }}>
            Download calibration.json
          </Download>
          {preview && (
            <Button onClick={() => copy(preview.snippet)}>
              {copied === preview.snippet ? "Copied" : "Copy the code"}
            </Button>
          )}
        </div>
      </Card>
    </>
  );
}
