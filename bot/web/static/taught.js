// All that the host has taught, with a way to withdraw each part.

import { element, say, startPage, toast } from "./page.js";
import { act, ask, byId, onClick, thumbnail, withdrawWhole } from "./studio.js";

async function draw() {
  const { lessons } = await ask("taught");
  const kinds = [...new Set(lessons.map(({ kind }) => kind))];
  byId("intro").textContent = say(lessons.length ? "taught.intro" : "taught.nothing");
  byId("lessons").replaceChildren(
    ...kinds.flatMap((kind) => [
      element("h2", {}, say(`taught.${kind}`)),
      ...lessons.filter((lesson) => lesson.kind === kind).map(drawLesson),
    ]),
  );
}

function drawLesson(lesson) {
  const { kind, key, title, detail, marks } = lesson;
  const all = onClick(() => change(() => withdrawWhole(lesson)));
  const pictures = marks.map(([picture, mark], index) => {
    const label = say("taught.withdraw_mark", { mark, number: index + 1 });
    const onclick = onClick(() => change(() => ask("withdraw", { kind, key, picture })));
    const button = element("button", { onclick, ariaLabel: label, title: label }, `${mark} ✕`);
    return element("li", {}, thumbnail(picture), button);
  });
  return element(
    "article",
    { className: "lesson" },
    element("div", {}, element("h3", {}, title), element("p", { className: "muted" }, detail)),
    element("button", { onclick: all }, say(`taught.withdraw_${kind}`)),
    marks.length && element("ul", { className: "thumbnails" }, ...pictures),
  );
}

// The page is drawn again, so the focus goes to the button that takes the pressed one's place.
function change(work) {
  const buttons = () => [...byId("lessons").querySelectorAll("button")];
  const place = buttons().indexOf(document.activeElement);
  act(async () => {
    if (!(await work())) return;
    await draw();
    toast(say("taught.withdrawn_one"));
    (buttons()[place] ?? document.querySelector("h1")).focus({ preventScroll: true });
  });
}

startPage();
act(draw);
