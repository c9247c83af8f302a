// Choosing a pair, a round on it, and what was learned.

import { element, say, startPage } from "./page.js";
import * as studio from "./studio.js";

const { act, ask, byId, onClick, onKey, percent, table } = studio;
const VALUES = [1, 2, 3, 4, 5];
const STORED = "round";
const progress = document.querySelector("progress");
const buttons = VALUES.map((value) =>
  element("button", { onclick: onClick(() => answer(value)) }, String(value)),
);

// The pair's key, every question so far with its answer, and the place of the one on show.
// It is stored at each step, so that a reload goes on from there.
let round = JSON.parse(sessionStorage.getItem(STORED));

async function choose(outcome) {
  const { sets, size } = await ask("pairs");
  progress.max = size;
  byId("intro").textContent = outcome?.text ?? say("rate.intro", { count: size });
  byId("best").replaceChildren(...(outcome?.pictures ?? []).map(drawBest));
  byId("sets").replaceChildren(...Object.entries(sets).flatMap(drawSet));
  byId("again").hidden = !(outcome && round.questions.at(-1).picture);
  byId("choosing").hidden = false;
  byId("round").hidden = true;
  byId("again").focus({ preventScroll: true });
  // Fitting may take a moment, and a round need not wait for it.
  ask("spaces").then(
    (spaces) => byId("spaces").replaceChildren(...Object.entries(spaces).flatMap(drawSpace)),
    (error) => byId("spaces").replaceChildren(error.message),
  );
}

function drawBest(picture, index) {
  return element("li", {}, studio.thumbnail(picture, say("rate.result", { number: index + 1 })));
}

function drawSet([name, pairs]) {
  const choices = pairs.flatMap(({ key, label, rated }) => [
    element(
      "button",
      { onclick: onClick(() => act(() => begin(key))) },
      label,
      rated && element("small", { className: "muted" }, String(rated)),
    ),
    name === "own" && drawRemoval(key, label),
  ]);
  return [
    element("h2", {}, say(`rate.set_${name}`)),
    element("div", { className: "pairs" }, ...choices),
  ];
}

function drawRemoval(key, pair) {
  const remove = async () => {
    if (await studio.withdrawWhole(await ask("lesson", { kind: "pair", key }))) await choose();
  };
  const label = say("rate.remove", { pair });
  const properties = { className: "quiet removal", ariaLabel: label, title: label };
  return element("button", { ...properties, onclick: onClick(() => act(remove)) }, "✕");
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

async function begin(pair) {
  const first = await ask("question", { pair });
  if (!first.picture) throw new Error(say("rate.none_left"));
  round = { pair, size: progress.max, questions: [first], at: 0 };
  await show(0);
}

async function show(at) {
  const question = round.questions[at];
  round.at = at;
  sessionStorage.setItem(STORED, JSON.stringify(round));
  byId("picture").src = studio.pictureAddress(question.picture);
  // A picture that has gone can still be skipped.
  await byId("picture").decode().catch(() => {});
  for (const part of ["low", "high", "credit"]) byId(part).textContent = question[part];
  Object.assign(progress, { max: round.size, value: ratedBefore(at) });
  const values = { ...question, number: ratedBefore(at) + 1, count: round.size };
  byId("scale").ariaLabel = say("rate.question", values);
  byId("back").disabled = !at;
  buttons.forEach((button, index) => {
    button.ariaPressed = String(VALUES[index] === question.value);
  });
  if (!byId("round").hidden) return;
  byId("choosing").hidden = true;
  byId("round").hidden = false;
  byId("round").focus();
}

const ratedBefore = (at) => round.questions.slice(0, at).filter(({ value }) => value).length;

function answer(value) {
  act(async () => {
    const { pair, questions, at } = round;
    const { picture } = questions[at];
    const next = await ask("rate", { pair, picture, value }).catch((error) => {
      if (value) throw error;
      return ask("question", { pair });
    });
    questions[at].value = value;
    // After going back, the pictures that followed come again, with their answers.
    questions[at + 1] ??= next;
    const goesOn = questions[at + 1].picture && ratedBefore(at + 1) < round.size;
    await (goesOn ? show(at + 1) : finish());
  });
}

async function finish() {
  sessionStorage.removeItem(STORED);
  await choose(await ask("outcome", { pair: round.pair }));
}

// A stored round's pair may have been removed since.
async function resume() {
  const known = round && (await ask("question", { pair: round.pair }).catch(() => null));
  await (known ? show(round.at) : choose());
}

function goBack() {
  if (round.at) act(() => show(round.at - 1));
}

startPage();
byId("values").append(...buttons);
byId("skip").onclick = onClick(() => answer(null));
byId("back").onclick = goBack;
byId("stop").onclick = () => act(finish);
byId("again").onclick = onClick(() => act(() => begin(round.pair)));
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
act(resume);
