// The first screen: the moods that the library is rich in. Also the progress of indexing.

import { addressOf, drawStrip, drawText, emit } from "./controls.js";
import { element, say } from "./page.js";
import { shape } from "./rows.js";
import { read } from "./server.js";

const POLL_MILLISECONDS = 2000;

const bar = document.querySelector("#indexing");

export async function drawStart() {
  const { summary, notes, moods } = await read("library");
  return element(
    "section",
    { className: "figure start" },
    element("h1", {}, say("web.welcome")),
    element("p", { className: "lead" }, say("web.invitation")),
    drawText(notes, "text notes"),
    moods.length && element("h2", {}, summary),
    element("ul", { className: "tiles" }, ...moods.map(drawMood)),
  );
}

function drawMood({ button, cover }) {
  const image = element("img", { src: addressOf(cover), alt: "", draggable: false });
  const onclick = () => emit(item, "press", button);
  const item = element(
    "li",
    { className: "mood" },
    element("button", { onclick }, image, element("span", {}, button.label)),
    drawStrip(cover.palette, { tabbable: false }),
  );
  item.style.setProperty("--colour", cover.palette[0].hex);
  return shape(item, cover.ratio);
}

// Keeps the bar up to date, and calls `onChange` when the library has become another.
export async function followIndexing(onChange) {
  let known;
  for (;;) {
    const state = document.hidden ? null : await read("indexing").catch(() => null);
    if (state) {
      showProgress(state.progress);
      // While files come in, the first screen is drawn anew only each time that they double.
      const now = state.progress ? `about ${Math.ceil(Math.log2(state.pictures))}` : state.pictures;
      if (known !== undefined && known !== now) onChange();
      known = now;
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}

function showProgress(progress) {
  bar.hidden = !progress;
  if (!progress) return;
  bar.querySelector("label").textContent = progress.line;
  Object.assign(bar.querySelector("progress"), { max: progress.total, value: progress.done });
}
