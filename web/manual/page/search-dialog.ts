import type { Found } from "./search";

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function itemOf({ address, page, heading, excerpt }: Found): HTMLElement {
  const title = heading === page ? page : `${page} › ${heading}`;
  const link = element("a", element("b", title), element("span", excerpt));
  link.setAttribute("href", address);
  return element("li", link);
}

export function setUpSearch(): void {
  const dialog = document.querySelector("dialog") as HTMLDialogElement;
  const input = dialog.querySelector("input") as HTMLInputElement;
  const status = dialog.querySelector("[role=status]") as HTMLElement;
  const list = dialog.querySelector("ol") as HTMLElement;

  async function show(): Promise<void> {
    const loaded = await import("./search").catch(() => undefined);
    const query = input.value.trim();
    const found = loaded?.search(query) ?? [];
    list.replaceChildren(...found.map(itemOf));
    if (!loaded) status.textContent = "The search could not be downloaded. Reload the page.";
    else status.textContent = query && found.length === 0 ? `Nothing matches “${query}”.` : "";
  }

  function open(): void {
    dialog.showModal();
    input.select();
    void show();
  }

  document.querySelector(".find")?.addEventListener("click", open);
  addEventListener("keydown", (event) => {
    const isShortcut = event.key === (event.ctrlKey || event.metaKey ? "k" : "/");
    if (dialog.open || !isShortcut) return;
    event.preventDefault();
    open();
  });
  input.addEventListener("input", show);
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || (target as Element).closest("a, button")) dialog.close();
  });
  dialog.addEventListener("keydown", (event) => {
    const stops: HTMLElement[] = [input, ...list.querySelectorAll("a")];
    const at = stops.indexOf(event.target as HTMLElement);
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter" && at === 0) stops[1]?.click();
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  });
}
