// The two ways in which something leaves the page.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./controls";

const KEEP_URL_MS = 60_000;
const REPLY_MS = 2500;

export function saveFile(name: string, blob: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(URL.revokeObjectURL, KEEP_URL_MS, link.href);
}

export function CopyButton({ text }: { text(): string }): JSX.Element {
  const [reply, setReply] = useState<string>();
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text());
      setReply("Copied");
    } catch {
      setReply("The browser refused");
    }
    setTimeout(() => setReply(undefined), REPLY_MS);
  };
  return <Button onClick={copy}>{reply ?? "Copy the code"}</Button>;
}
