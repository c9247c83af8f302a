// Opens and closes the two side panels: the conversation and the board.

import { scrollToEnd } from "./log.js";

// The style sheet has the same two widths.
const fitsOne = matchMedia("(min-width: 60rem)");
const fitsBoth = matchMedia("(min-width: 78rem)");
const OTHER = { chat: "board", board: "chat" };

const closedByHand = new Set();

export function startPanels() {
  document.querySelector(".masthead").append(document.querySelector("#toggles"));
  for (const name of Object.keys(OTHER)) {
    const close = () => {
      closedByHand.add(name);
      setOpen(name, false);
      toggleOf(name).focus();
    };
    toggleOf(name).onclick = () => {
      if (isOpen(name)) return close();
      closedByHand.delete(name);
      setOpen(name, true);
      document.getElementById(name).focus();
    };
    document.querySelector(`[data-closes="${name}"]`).onclick = close;
    document.getElementById(name).addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.isComposing && !fitsOne.matches) close();
    });
  }
  fitsOne.onchange = uncover;
  fitsBoth.onchange = () => isOpen("board") && setOpen("board", true);
}

export function setOpen(name, open) {
  document.getElementById(name).hidden = !open;
  toggleOf(name).ariaExpanded = String(open);
  if (open && !fitsBoth.matches) setOpen(OTHER[name], false);
  if (open && name === "chat") scrollToEnd();
}

// Opens a panel if that covers nothing, closes nothing, and it has not been closed on purpose.
export function offer(name) {
  const fits = isOpen(OTHER[name]) && name === "chat" ? fitsBoth : fitsOne;
  if (fits.matches && !closedByHand.has(name) && !isOpen(name)) setOpen(name, true);
}

// On a narrow screen the panels lie over the pictures.
export function uncover() {
  if (!fitsOne.matches) for (const name of Object.keys(OTHER)) setOpen(name, false);
}

function isOpen(name) {
  return !document.getElementById(name).hidden;
}

function toggleOf(name) {
  return document.querySelector(`#toggles [aria-controls="${name}"]`);
}
