// Pictures as tiles, with their palettes and buttons, for the mouse, a finger and the keyboard.

import {
  actionIcon, addressOf, drawStrip, emit, iconButton, keepButton, voteButton,
} from "./controls.js";
import { element, say } from "./page.js";
import { neighbour, shape } from "./rows.js";

export const DRAGGED = "application/x-moodlens-picture";
const OFF_SCREEN_FROM = 20;

const pictures = new WeakMap();

export function pictureOf(tile) {
  return pictures.get(tile);
}

export function tilesBeside(tile) {
  return [...tile.closest(".wall").querySelectorAll(".tile")];
}

export function drawList(tiles) {
  return element("ul", { className: "tiles" }, ...tiles.map((tile) => drawTile(tile)));
}

// A board's pictures, under their headings.
export function drawSections(tiles) {
  const sections = Map.groupBy(tiles, (tile) => tile.section);
  return [...sections].flatMap(([heading, members]) =>
    [heading && element("h2", {}, heading), drawList(members)].filter(Boolean),
  );
}

// Holds lists of tiles, of which Tab stops at one; arrow keys reach the others.
export function drawWall(...lists) {
  const wall = element("div", { className: "wall", onkeydown }, ...lists);
  wall.addEventListener("focusin", ({ target }) => setCurrent(target.closest(".tile")));
  setCurrent(wall.querySelector(".tile"));
  return wall;
}

export function drawTile(picture) {
  const { number, palette, credit, note } = picture;
  const loading = number > OFF_SCREEN_FROM ? "lazy" : "eager";
  const image = element("img", { loading, src: addressOf(picture), alt: "", draggable: false });
  const ariaLabel = say("web.open", { number });
  const onclick = () => emit(tile, "view");
  const tile = element(
    "li",
    { className: "tile", draggable: !picture.image },
    element("button", { className: "picture", ariaLabel, title: credit, onclick }, image),
    element("span", { className: "number", ariaHidden: "true" }, String(number)),
    drawStrip(palette, { tabbable: false }),
    element("div", { className: "tools" }, ...drawTools(picture)),
    note && element("p", { className: "note" }, note),
  );
  tile.dataset.hash = picture.hash;
  tile.style.setProperty("--colour", palette[0].hex);
  tile.addEventListener("dragstart", ({ dataTransfer }) => {
    dataTransfer.setData(DRAGGED, picture.hash);
    dataTransfer.setDragImage(image, image.width / 2, image.height / 2);
  });
  pictures.set(tile, picture);
  setTabbable(tile, false);
  return shape(tile, picture.ratio);
}

function drawTools({ buttons, number, hash, section }) {
  const tools = buttons.map((button) => {
    if (button.vote) return voteButton(button, number);
    if (button.kind === "keep") return keepButton(button, number);
    return button.kind === "like" && actionIcon("similar", say("web.similar", { number }), button);
  });
  if (section === undefined) return tools;
  const remove = iconButton("cross", say("web.unkeep", { number }), () =>
    emit(remove, "edit", { change: "remove", digest: hash }),
  );
  return [...tools, remove];
}

export function focusTile(tile) {
  tile?.querySelector(".picture").focus();
}

function setCurrent(tile) {
  if (!tile) return;
  for (const other of tile.closest(".wall").querySelectorAll(".current")) setTabbable(other, false);
  setTabbable(tile, true);
}

function setTabbable(tile, tabbable) {
  tile.classList.toggle("current", tabbable);
  for (const node of tile.querySelectorAll(".picture, .tools button")) node.tabIndex = tabbable ? 0 : -1;
}

function onkeydown(event) {
  const tile = event.target.closest(".tile");
  if (!tile || !event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
  const next = neighbour(tilesBeside(tile), tile, event.key);
  if (!next) return;
  event.preventDefault();
  const { hash, section } = pictureOf(tile);
  if (event.shiftKey && section !== undefined) {
    emit(tile, "edit", { change: "add", digest: hash, onto: next.dataset.hash });
  } else {
    focusTile(next);
  }
}

// Draws a wall anew, and leaves the keyboard on the picture that had it, or in its place.
export function keepingFocus(holder, redraw) {
  const tiles = () => [...holder.querySelectorAll(".tile")];
  const place = tiles().indexOf(document.activeElement.closest(".tile"));
  const hash = tiles()[place]?.dataset.hash;
  redraw();
  if (place < 0) return;
  focusTile(tiles().find((tile) => tile.dataset.hash === hash) ?? tiles()[place] ?? tiles().at(-1));
}
