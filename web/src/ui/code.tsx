// Code on show, and the means to take it away.
import type { ComponentChildren, JSX } from "preact";
import { Button } from "./controls";
import { Card, Scroller } from "./layout";
import { CopyButton, saveFile } from "./take-away";

/** Strings, which stay plain; comments and keywords, which recede; and calls, which stand out. */
const TOKENS =
  /("(?:[^"\\]|\\.)*"|\/\/.*|\b(?:import|from|const|for|of|new|with)\b|\b[A-Z]\w+(?=\.)|\b\w+(?=\())/;

function emphasize(token: string, index: number): ComponentChildren {
  if (index % 2 === 0 || token[0] === '"') return token;
  return /^(\/\/|(import|from|const|for|of|new|with)$)/.test(token) ? (
    <span>{token}</span>
  ) : (
    <b>{token}</b>
  );
}

export function Code({ text }: { text: string }): JSX.Element {
  return (
    <Scroller label="Code">
      <pre>
        <code>{text.split(TOKENS).map(emphasize)}</code>
      </pre>
    </Scroller>
  );
}

/** A scene's own calls. They print its numbers from the rows that `data()` returns. */
export interface Example {
  code: string;
  data(): object;
}

const DATA_NOTE = "// Copy and Save add data(), with this page's rows.";

/** The rows are too many to show, and are written out only when they are asked for. */
function withData({ code, data }: Example): string {
  const plain = (_key: string, value: unknown): unknown =>
    value instanceof Float64Array ? [...value] : value;
  return `${code}\n\nfunction data() {\n  return ${JSON.stringify(data(), plain)};\n}\n`;
}

export function InCode({
  example,
  columns = 5,
}: {
  example: Example;
  columns?: 5 | 8;
}): JSX.Element {
  const save = (): void =>
    saveFile("example.mjs", new Blob([withData(example)], { type: "text/javascript" }));
  return (
    <Card
      title="In code"
      columns={columns}
      actions={
        <>
          <CopyButton text={() => withData(example)} />
          <Button onClick={save}>Save example.mjs</Button>
        </>
      }
    >
      <Code text={`${example.code}\n\n${DATA_NOTE}`} />
    </Card>
  );
}

/** Where a scene's idea can mislead, beside the calls that draw it. */
export function Closing(props: { example: Example; children: ComponentChildren }): JSX.Element {
  return (
    <>
      <Card title="Keep in mind" columns={4}>
        <p class="aside">{props.children}</p>
      </Card>
      <InCode example={props.example} columns={8} />
    </>
  );
}

/** The line of an example that prints a share as the page shows it. */
export const PERCENT = 'const percent = (share) => (100 * share).toFixed(1) + "%";';
