// Choosing a pair, a round on it, and what was learned.

import { element, say, startPage } from "./page.js";
import { act, ask, byId, onKey, percent, table } from "./studio.js";

const VALUES = [1, 2, 3, 4, 5];
const progress = document.querySelector("progress");
const buttons = VALUES.map((value) =>
  element("button", { onclick: () => answer(value) }, String(value)),
);

let pair;
let question;
let earlier = [];

async function choose(outcome) {
  const { sets, size } = await ask("pairs");
  progress.max = size;
  byId("intro").textContent = outcome ?? say("rate.intro", { count: size });
  byId("sets").replaceChildren(...Object.entries(sets).flatMap(drawSet));
  byId("again").hidden = !(outcome && question.picture);
  byId("choosing").hidden = false;
  byId("round").hidden = true;
  byId("again").focus();
  // Fitting may take a moment, and a round need not wait for it.
  ask("spaces").then(
    (spaces) => byId("spaces").replaceChildren(...Object.entries(spaces).flatMap(drawSpace)),
    (error) => byId("spaces").replaceChildren(error.message),
  );
}

function drawSet([name, pairs]) {
  const choices = pairs.map(({ key, label, rated }) =>
    element(
      "button",
      { onclick: () => act(() => begin(key)) },
      label,
      rated && element("small", { className: "muted" }, String(rated)),
    ),
  );
  return [
    element("h2", {}, say(`rate.set_${name}`)),
    element("div", { className: "pairs" }, ...choices),
  ];
}

function drawSpace([title, { factors, explained, pairs }]) {
  const titles = [say("rate.pair"), say("rate.pictures"), say("rate.in_searches"), "r"];
  const rows = pairs.map((line) => [
    line.pair,
    String(line.pictures),
    say(`rate.${line.state}`),
    line.r?.toFixed(2),
  ]);
  const summary = [element("h2", {}, say(title)), table(titles, rows)];
  if (!factors) return summary;
  const numbers = Array.from({ length: factors }, (_, index) => `F${index + 1}`);
  const weights = pairs
    .filter((line) => line.loadings.length)
    .map((line) => [line.pair, ...line.loadings.map((loading) => loading.toFixed(2))]);
  const note = say("rate.factors", { count: factors, share: percent(explained) });
  return [
    ...summary,
    element("p", { className: "muted" }, say("rate.about_r")),
    element(
      "details",
      {},
      element("summary", {}, say("rate.details")),
      table([say("rate.pair"), ...numbers], weights),
      element("p", { className: "muted" }, note),
    ),
  ];
}

async function begin(key) {
  const first = await ask("question", { pair: key });
  if (!first.picture) throw new Error(say("rate.none_left"));
  pair = key;
  earlier = [];
  await show(first);
  byId("choosing").hidden = true;
  byId("round").hidden = false;
  byId("round").focus();
}

async function show(next) {
  question = next;
  byId("picture").src = `${location.origin}/pictures/${next.picture}`;
  // A picture that has gone can still be skipped.
  await byId("picture").decode().catch(() => {});
  for (const part of ["low", "high", "credit"]) byId(part).textContent = next[part];
  progress.value = rated();
  const values = { ...next, number: rated() + 1, count: progress.max };
  byId("scale").ariaLabel = say("rate.question", values);
  byId("back").disabled = !earlier.length;
  buttons.forEach((button, index) => (button.ariaPressed = String(VALUES[index] === next.value)));
}

const rated = () => earlier.filter(({ value }) => value).length;

function answer(value) {
  act(async () => {
    const { picture } = question;
    const next = await ask("rate", { pair, picture, value }).catch((error) => {
      if (value) throw error;
      return ask("question", { pair });
    });
    earlier.push({ ...question, value });
    question = next;
    await (next.picture && rated() < progress.max ? show(next) : finish());
  });
}

async function finish() {
  await choose((await ask("outcome", { pair })).text);
}

function goBack() {
  if (earlier.length) act(() => show(earlier.pop()));
}

startPage();
byId("values").append(...buttons);
byId("skip").onclick = () => answer(null);
byId("back").onclick = goBack;
byId("stop").onclick = () => act(finish);
byId("again").onclick = () => act(() => begin(pair));
byId("adding").onsubmit = (event) => {
  event.preventDefault();
  act(async () => {
    await begin((await ask("add-pair", { pair: byId("pair").value })).key);
    event.target.reset();
  });
};
onKey((key) => {
  if (byId("round").hidden) return null;
  if (VALUES.includes(Number(key))) return () => answer(Number(key));
  return { s: () => answer(null), backspace: goBack, escape: () => act(finish) }[key];
});
act(choose);
