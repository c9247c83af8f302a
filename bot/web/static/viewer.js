// One picture, large, with its details. Arrow keys and swipes lead to its neighbours.

import { currentBoard } from "./board.js";
import { addressOf, drawButton, drawRows, drawText, emit } from "./controls.js";
import { element, say } from "./page.js";
import { drawPalette } from "./palettes.js";
import { exchange } from "./server.js";
import { loadMore, noteScreen } from "./stage.js";

const [viewer, image, title, details, onBoard, previous, next, save] = [
  "viewer", "viewed", "viewed-title", "details", "on-board", "previous", "next", "save",
].map((id) => document.getElementById(id));
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const SHORTCUTS = { k: "[data-keep]", l: '[data-vote="1"]', d: '[data-vote="-1"]', s: ".similar" };
const SWIPE_PIXELS = 50;
// An original is decoded for each picture shown, so a held arrow key skips those in between.
const SETTLE_MILLISECONDS = 120;

let neighbours = () => [];
let picture = null;
let onLeave = () => {};
let isOfStage = true;
let timer;

export function startViewer() {
  previous.onclick = () => move(-1);
  next.onclick = () => move(1);
  document.querySelector("#close").onclick = () => viewer.close();
  viewer.querySelector("figure").onclick = ({ target }) => target.matches("figure") && viewer.close();
  document.addEventListener("keydown", onKey);
  viewer.addEventListener("close", () => {
    if (viewer.open) return;
    if (history.state?.viewing) history.back();
    onLeave(picture);
  });
  let touchedAt;
  image.ontouchstart = ({ touches }) => (touchedAt = touches.length === 1 ? touches[0].clientX : NaN);
  image.ontouchend = ({ changedTouches }) => {
    const swipe = touchedAt - changedTouches[0].clientX;
    if (Math.abs(swipe) > SWIPE_PIXELS && visualViewport.scale <= 1) move(Math.sign(swipe));
  };
}

// `among` lists the pictures to step through, `post` has the details if they have come already,
// `aside` leaves numbers to mean the stage's pictures, and `then` is told which picture was shown last.
export function view(first, { among, post, aside = false, then = () => {} }) {
  [neighbours, onLeave, isOfStage] = [among, then, !aside];
  // So that Back closes it.
  if (!viewer.open) history.pushState({ ...history.state, viewing: true }, "");
  viewer.showModal();
  present(first, post, 0);
}

// Closes it for something else to be shown, which takes its place in the history.
export function leaveViewer() {
  onLeave = () => {};
  viewer.close();
}

export function closeViewer() {
  viewer.close();
}

async function move(step) {
  if (!beside(step) && step > 0) await loadMore();
  const target = beside(step);
  if (target && viewer.open) present(target, null, SETTLE_MILLISECONDS);
}

function beside(step) {
  const all = neighbours();
  return all[all.findIndex(({ hash }) => hash === picture.hash) + step];
}

function present(chosen, post, delay) {
  picture = chosen;
  title.textContent = image.alt = say("web.picture", { number: picture.number ?? "" });
  setImage(addressOf(picture));
  image.style.setProperty("--ratio", picture.ratio);
  previous.ariaDisabled = String(!beside(-1));
  next.ariaDisabled = String(!beside(1));
  if (details.contains(document.activeElement)) next.focus();
  details.replaceChildren();
  showPlace();
  if (!beside(2)) loadMore();
  clearTimeout(timer);
  if (post) showDetails(post);
  else timer = setTimeout(fetchDetails, delay, chosen);
}

async function fetchDetails(wanted) {
  const open = wanted.buttons.find(({ kind }) => kind === "open");
  if (!open) return;
  const reply = await exchange({ button: open.data }).catch(({ message }) => ({ toast: message }));
  if (wanted !== picture) return;
  if (reply.posts?.length) showDetails(reply.posts[0]);
  else details.replaceChildren(drawText(reply.toast));
}

function showDetails(post) {
  const { figure, buttons } = post;
  const [first, ...others] = buttons;
  const main = first.map((button) => {
    const node = drawButton(button);
    node.classList.toggle("similar", button.kind === "like");
    return node;
  });
  const [notes, ...smallPrint] = figure.notes.split("\n\n");
  setImage(addressOf(figure));
  if (isOfStage) noteScreen(post);
  details.replaceChildren(
    element("div", { className: "row main" }, ...main),
    drawText(notes),
    drawPalette(figure.palettes[0]),
    ...drawRows(others),
    ...smallPrint.map((note) => drawText(note, "text small-print")),
  );
}

function setImage(address) {
  if (image.src.startsWith("blob:") && image.dataset.large) URL.revokeObjectURL(image.src);
  image.dataset.large = address === addressOf(picture) ? "" : "true";
  image.src = save.href = address;
  save.download = `picture-${picture.hash.slice(0, 8)}.jpg`;
}

// The picture's note, section and place, if it is on the board.
export function showPlace() {
  const { tiles } = currentBoard();
  const place = tiles.findIndex(({ hash }) => hash === picture?.hash);
  const isEditing = onBoard.dataset.hash === picture?.hash && onBoard.hasChildNodes();
  onBoard.dataset.hash = picture?.hash;
  if (place < 0) return onBoard.replaceChildren();
  if (isEditing) return;
  const digest = picture.hash;
  const field = (change, label) => {
    const input = element("input", { value: tiles[place][change], autocomplete: "off" });
    input.onchange = () => emit(viewer, "edit", { change, digest, text: input.value });
    return element("label", {}, label, input);
  };
  const mover = (step, label) => {
    const onclick = () => {
      const hashes = currentBoard().tiles.map(({ hash }) => hash);
      const onto = hashes[hashes.indexOf(digest) + step];
      if (onto) emit(viewer, "edit", { change: "add", digest, onto });
    };
    return element("button", { onclick }, label);
  };
  onBoard.replaceChildren(
    element("h3", {}, say("web.on_board")),
    field("note", say("web.note")),
    field("section", say("web.section")),
    element("div", { className: "row" }, mover(-1, say("web.earlier")), mover(1, say("web.later"))),
  );
}

function onKey(event) {
  if (!viewer.open || event.target.matches("input")) return;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key in STEPS) move(STEPS[event.key]);
  else if (event.key in SHORTCUTS) details.querySelector(SHORTCUTS[event.key])?.click();
  else return;
  event.preventDefault();
}
