import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Source } from "../../../../workbench/study/files";
import { Button } from "../../ui/controls";

let sourcesMade = 0;

export const toSource = (name: string, file: Blob): Source => ({ id: ++sourcesMade, name, file });

/** Takes a table by drop, by picking a file, or as pasted or typed text. */
export function FileInput(props: {
  label: string;
  compact?: boolean;
  onSource(source: Source): void;
}): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState("");
  const [hovering, setHovering] = useState(false);
  const giveFile = (file: File | undefined): void =>
    file && props.onSource(toSource(file.name, file));
  const giveText = (text: string): void =>
    props.onSource(toSource("Pasted text", new Blob([text])));
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: dropping is a shortcut for the button inside
    <div
      class={`drop${hovering ? " hovering" : ""}${props.compact ? " compact" : ""}`}
      onDragOver={(event) => {
        event.preventDefault();
        setHovering(true);
      }}
      onDragLeave={() => setHovering(false)}
      onDrop={(event) => {
        event.preventDefault();
        setHovering(false);
        giveFile(event.dataTransfer?.files[0]);
      }}
    >
      <div class="actions">
        <Button primary={!props.compact} onClick={() => picker.current?.click()}>
          Choose a file
        </Button>
        <span>or drop {props.label} here</span>
      </div>
      <input
        ref={picker}
        type="file"
        hidden
        aria-label={`File of ${props.label}`}
        onChange={({ currentTarget }) => {
          giveFile(currentTarget.files?.[0]);
          currentTarget.value = "";
        }}
      />
      <textarea
        aria-label={`Paste ${props.label}`}
        placeholder="…or paste rows, with their header"
        rows={props.compact && !typed ? 1 : 3}
        spellcheck={false}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onPaste={(event) => {
          // A whole table is read at once: a large one would freeze a text box.
          const text = event.clipboardData?.getData("text") ?? "";
          if (typed !== "" || !text.trim().includes("\n")) return;
          event.preventDefault();
          giveText(text);
        }}
      />
      {typed !== "" && <Button onClick={() => giveText(typed)}>Read this text</Button>}
    </div>
  );
}
