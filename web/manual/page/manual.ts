import { addCopyButtons, pointCommandsHere } from "./code";
import { setUpSearch } from "./search-dialog";

pointCommandsHere();
addCopyButtons();
setUpSearch();

const contents = document.getElementById("contents") as HTMLElement;
const showCurrent = (): void => {
  const current = contents.querySelector<HTMLElement>("[aria-current]");
  if (current) contents.scrollTop = current.offsetTop - contents.clientHeight / 2;
};
showCurrent();
contents.addEventListener("toggle", showCurrent);
