// One word at a time, with a row of five choices for each dimension.

import { element, say, startPage, toast } from "./page.js";
import { act, ask, byId, onKey, percent, table } from "./studio.js";

const LEVELS = [-2, -1, 0, 1, 2];
const form = byId("answer");
const rows = byId("dimensions").children;

let word;

function show(answer) {
  word = answer.word;
  byId("word").textContent = word ?? say("annotate.all_done");
  byId("details").replaceChildren(...answer.details.map((line) => element("p", {}, line)));
  byId("dimensions").replaceChildren(...answer.axes.map(drawDimension));
  byId("agreement").replaceChildren(...drawAgreement(answer));
  form.hidden = !word;
  if (answer.saved) toast(answer.saved);
  focusRow(0);
  scrollTo(0, 0);
}

function drawDimension([name, low, high], row) {
  const steps = LEVELS.map((value, index) => {
    const input = { type: "radio", name: `row${row}`, value, required: true };
    const label = value > 0 ? `+${value}` : String(value).replace("-", "−");
    return element("label", {}, element("input", input), label, element("kbd", { ariaHidden: "true" }, String(index + 1)));
  });
  return element(
    "div",
    { className: "scale", role: "radiogroup", ariaLabel: `${name}: ${low} – ${high}` },
    element("strong", {}, name),
    element("span", { className: "low" }, low),
    element("div", { className: "steps" }, ...steps),
    element("span", { className: "high" }, high),
  );
}

function drawAgreement({ shared, agreement }) {
  const key = shared ? "annotate.shared" : "annotate.none_shared";
  const note = element("p", { className: "muted" }, say(key, { count: shared }));
  const titles = ["dimension", "same", "within_one"].map((name) => say(`annotate.${name}`));
  const figures = Object.entries(agreement).map(([name, found]) => [
    say(`words.${name}`),
    percent(found.same),
    percent(found.within_one),
    found.alpha?.toFixed(2) ?? "–",
  ]);
  return shared ? [note, table([...titles, "α"], figures)] : [note];
}

// Past the last row comes the Save button.
function currentRow() {
  if (document.activeElement === byId("save")) return rows.length;
  return Math.max(0, [...rows].findIndex((row) => row.contains(document.activeElement)));
}

function focusRow(index) {
  const row = rows[Math.max(0, index)];
  const input = row?.querySelector(":checked") ?? row?.querySelector("[value='0']");
  (input ?? byId("save")).focus();
}

function pick(step) {
  const row = currentRow();
  if (row === rows.length) return;
  rows[row].querySelectorAll("input")[step - 1].checked = true;
  focusRow(row + 1);
}

const skip = () => act(async () => show(await ask("skip-word", { word })));

startPage();
form.onsubmit = (event) => {
  event.preventDefault();
  const mood = [...new FormData(form).values()].map(Number);
  act(async () => show(await ask("annotate", { word, mood })));
};
byId("skip").onclick = skip;
byId("opening").onsubmit = (event) => {
  event.preventDefault();
  act(async () => {
    show(await ask("word", { word: byId("other").value }));
    event.target.reset();
  });
};
onKey((key) => {
  if (form.hidden) return null;
  if (/^[1-5]$/.test(key)) return () => pick(Number(key));
  if (key === "s") return skip;
  if (!form.contains(document.activeElement)) return null;
  const move = { arrowup: -1, backspace: -1, arrowdown: 1 }[key];
  return move && (() => focusRow(currentRow() + move));
});
act(async () => show(await ask("word")));
