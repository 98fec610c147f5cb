/** Where `npm start` serves the manual, and so what the commands in the Markdown say. */
const USUAL_ADDRESS = "http://localhost:4173/manual/";
const REPLY_MS = 2500;

/** Makes the commands download their files from wherever this copy of the manual is. */
export function pointCommandsHere(): void {
  // Readers paste these into a shell, so nothing in the path may mean anything there.
  const folder = new URL(".", location.href).pathname.replace(
    /[^\w/%.~-]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  for (const code of document.querySelectorAll("pre code")) {
    const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const text = texts.currentNode as Text;
      if (text.data.includes(USUAL_ADDRESS))
        text.data = text.data.replaceAll(USUAL_ADDRESS, location.origin + folder);
    }
  }
}

export function addCopyButtons(): void {
  for (const block of document.querySelectorAll(".code")) {
    const button = document.createElement("button");
    button.textContent = "Copy";
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(block.querySelector("code")?.textContent ?? "");
        button.textContent = "Copied";
      } catch {
        button.textContent = "The browser refused";
      }
      setTimeout(() => button.replaceChildren("Copy"), REPLY_MS);
    });
    block.prepend(button);
  }
}
