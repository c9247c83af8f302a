// Lays out a post's figure for the middle of the page.

import {
  actionIcon, addressOf, drawButton, drawRows, drawStrip, drawText, emit, iconButton, swatch,
} from "./controls.js";
import { element, say } from "./page.js";
import { drawPalette, drawUses } from "./palettes.js";
import { drawList, drawSections, drawWall } from "./tiles.js";

const MOOD_LIMIT = 2;
const LONG_TITLE = 45;
const EDITS = {
  strengthen: ["stronger", "web.strengthen"],
  reverse: ["reverse", "web.reverse"],
  remove: ["cross", "web.remove_term"],
};
const LAYOUTS = { sheet, board, swatches, recolouring, card, image };

export function isForStage(post) {
  return post.figure?.kind in LAYOUTS;
}

export function drawFigure(post) {
  const { kind } = post.figure;
  return element("section", { className: `figure ${kind}` }, ...LAYOUTS[kind](post));
}

function heading(title) {
  return element("h1", { className: title.length > LONG_TITLE ? "long" : "" }, title);
}

function sheet(post) {
  const { title, subtitle, terms, notes, palettes, tiles, recolour } = post.figure;
  const edit = recolour && actionIcon("sliders", say("web.edit_palette"), recolour);
  const add = iconButton("plus", say("web.add_words"), () => emit(add, "reply", post));
  const reading =
    terms.length &&
    element("ul", { className: "chips" }, ...terms.map(drawChip), element("li", {}, add));
  return [
    element(
      "header",
      {},
      element("h1", { className: reading ? "visually-hidden" : "" }, title),
      reading,
      subtitle && element("p", { className: "tone" }, subtitle),
      palettes.length && element("div", { className: "colours" }, drawStrip(palettes[0]), edit),
    ),
    // Scrolling and the chips take the place of these.
    toolbar(post, ({ kind }) => ["more", "terms", "unfilter"].includes(kind)),
    drawText(notes, "text notes"),
    drawWall(drawList(tiles)),
  ];
}

function drawChip({ label, colour, unwanted, isHint, isFilter, edits }) {
  const buttons = Object.entries(edits).map(([change, button]) => {
    const [name, key] = EDITS[change];
    return actionIcon(name, say(key, { word: label }), button);
  });
  const kinds = ["chip", unwanted && "unwanted", isHint && "hint", isFilter && "filter"];
  const className = kinds.filter(Boolean).join(" ");
  const title = isHint ? say("words.hints", { hints: label }) : "";
  const dot = colour && swatch({ hex: colour }, "dot");
  const [remove, others] = [buttons.pop(), element("div", {}, ...buttons)];
  return element("li", { className }, dot, element("span", { title }, label), others, remove);
}

function board(post) {
  const { title, words, notes, palettes, tiles } = post.figure;
  return [
    element(
      "header",
      {},
      heading(title),
      element("p", { className: "tone" }, words),
      element("div", { className: "colours" }, drawStrip(palettes[0])),
    ),
    toolbar(post),
    drawText(notes, "text notes"),
    drawWall(...drawSections(tiles)),
  ];
}

function swatches(post) {
  const { title, palettes, notes } = post.figure;
  const all = post.buttons.flat();
  const [choosers, copiers] = [all.filter(({ kind }) => kind === "palette"), all.filter(({ copy }) => copy)];
  const rows = palettes.map((palette, place) => {
    const own = [
      choosers[place] && { ...choosers[place], label: say("web.edit_palette") },
      copiers[place] && { ...copiers[place], label: say("palette.copy") },
    ];
    const number = element("span", { className: "number" }, String(place + 1));
    const header = element("header", {}, number, drawGroup(own.filter(Boolean)));
    return element("li", {}, header, drawPalette(palette));
  });
  return [
    element("header", {}, heading(title)),
    toolbar(post, (button) => choosers.includes(button) || copiers.includes(button)),
    drawText(notes, "text notes"),
    element("ol", { className: "palettes" }, ...rows),
  ];
}

function recolouring(post) {
  const { title, palettes, notes } = post.figure;
  const isOnColour = ({ kind, place }) => kind === "recolour" && place > 0;
  return [
    element("header", {}, heading(title)),
    toolbar(post, isOnColour),
    drawPalette(palettes[0], post.buttons.flat().filter(isOnColour)),
    drawUses(post.figure, drawText(notes, "text notes")),
  ];
}

function card({ figure, buttons }) {
  const { words, notes, palettes, axes } = figure;
  const photo = figure.image
    ? element("img", { src: addressOf(figure), alt: say("web.your_photo") })
    : element("p", { className: "absent" }, say("web.photo_not_kept"));
  const profile = element(
    "div",
    {},
    element("h1", {}, words),
    drawText(notes, "text notes"),
    drawPalette(palettes[0]),
    element("ul", { className: "axes" }, ...axes.map(drawAxis)),
    ...drawRows(buttons),
  );
  return [photo, profile];
}

function drawAxis({ name, low, high, value }) {
  const range = { ariaValueMin: -MOOD_LIMIT, ariaValueMax: MOOD_LIMIT, ariaValueNow: value };
  const track = element("span", { role: "meter", ariaLabel: name, title: name, ...range });
  track.style.setProperty("--value", value / MOOD_LIMIT);
  return element("li", {}, element("span", {}, low), track, element("span", {}, high));
}

// A picture to rate, or a figure that only the server knows how to draw.
function image({ figure, text, buttons }) {
  const alt = say("web.image_alt", { text: text.split("\n")[0] });
  return [
    element("h1", { className: "visually-hidden" }, figure.title || alt),
    figure.image && element("img", { src: addressOf(figure), alt }),
    drawText(text),
    ...drawRows(buttons),
  ];
}

// The post's buttons, less those that the figure has found a better place for.
function toolbar({ buttons, figure }, isElsewhere = () => false) {
  const extras = figure.extras ?? [];
  const stays = (button) => !isElsewhere(button) && !extras.some(({ data }) => data === button.data);
  const rows = [...buttons.map((row) => row.filter(stays)), extras];
  return element("div", { className: "toolbar" }, ...rows.filter((row) => row.length).map(drawGroup));
}

function drawGroup(buttons) {
  return element("div", { className: "group" }, ...buttons.map(drawButton));
}
