// The current board, in its panel.

import { actionIcon, drawButton, drawStrip, emit, showKept } from "./controls.js";
import { element, say } from "./page.js";
import { offer } from "./panels.js";
import { justify } from "./rows.js";
import { DRAGGED, drawSections, drawWall, keepingFocus } from "./tiles.js";

const [panel, chooser, tools, name, note, contents, count] = [
  "board", "boards", "board-tools", "board-name", "board-note", "board-contents", "kept",
].map((id) => document.getElementById(id));
const TOOL_ICONS = { board: "expand", newboard: "plus", unboard: "reply", boarddelete: "bin" };

let board = { id: "", tiles: [] };

export function currentBoard() {
  return board;
}

export function startBoard() {
  chooser.onchange = () => emit(panel, "edit", { change: "switch", board: chooser.value });
  name.onchange = () => emit(panel, "edit", { change: "rename", text: name.value });
  note.onchange = () => emit(panel, "edit", { change: "note", text: note.value });
  listenForDrops();
}

export function showBoard(fresh) {
  const before = board;
  board = fresh;
  const { id, tiles, boards, palette, words } = board;
  showKept(tiles.map((tile) => tile.hash));
  count.textContent = tiles.length || "";
  chooser.replaceChildren(...boards.map((each) => new Option(each.summary, each.id)));
  chooser.value = id;
  for (const [field, value] of [[name, board.name], [note, board.note]]) {
    if (field !== document.activeElement || id !== before.id) field.value = value;
  }
  const parts = tiles.length
    ? [element("p", { className: "tone" }, words), drawStrip(palette), drawWall(...drawSections(tiles))]
    : [element("p", { className: "empty" }, say("web.board_empty"))];
  keepingFocus(contents, () => contents.replaceChildren(...parts));
  contents.querySelectorAll(".tiles").forEach(justify);
  redraw(tools, board.tools, (tool) => actionIcon(TOOL_ICONS[tool.kind], tool.label, tool));
  redraw(panel.querySelector("footer"), board.buttons, drawButton);
}

// Leaves buttons that have not changed alone, so that one that is being pressed stays under the pointer.
function redraw(holder, buttons, draw) {
  const data = JSON.stringify(buttons);
  if (holder.dataset.drawn !== data) holder.replaceChildren(...buttons.map(draw));
  holder.dataset.drawn = data;
}

function listenForDrops() {
  const zoneOf = ({ target, dataTransfer }) =>
    dataTransfer.types.includes(DRAGGED) &&
    target.closest?.('#board, .figure.board, [aria-controls="board"]');
  const mark = (node) => {
    for (const old of document.querySelectorAll(".drop-target")) old.classList.remove("drop-target");
    node?.classList.add("drop-target");
  };
  document.addEventListener("dragstart", ({ dataTransfer }) => {
    // A browser drops the drag if the page moves under it at once.
    if (dataTransfer.types.includes(DRAGGED)) setTimeout(() => offer("board"), 50);
  });
  document.addEventListener("dragover", (event) => {
    const zone = zoneOf(event);
    mark(zone ? (event.target.closest(".tile") ?? zone) : null);
    if (zone) event.preventDefault();
  });
  document.addEventListener("dragend", () => mark(null));
  document.addEventListener("drop", (event) => {
    if (!zoneOf(event)) return;
    event.preventDefault();
    const onto = event.target.closest(".tile")?.dataset.hash;
    emit(panel, "edit", { change: "add", digest: event.dataTransfer.getData(DRAGGED), onto });
  });
}
