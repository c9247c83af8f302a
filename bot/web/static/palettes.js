// A palette at full size, and how it looks in use.

import { actionIcon, drawStrip, swatch } from "./controls.js";
import { element, say } from "./page.js";

// Blocks of colour over their names. `buttons` lock and swap them, each by its place.
export function drawPalette(palette, buttons = []) {
  const blocks = palette.map((colour, index) => {
    const { hex, name, role } = colour;
    const parts = [element("b", {}, name), element("code", {}, hex), role && element("small", {}, role)];
    const tools = buttons.filter(({ place }) => place === index + 1).map((each) => drawTool(each, name));
    return element("li", {}, swatch(colour, "block", ...parts), element("div", {}, ...tools));
  });
  return element("ul", { className: "palette" }, ...blocks);
}

function drawTool(button, colour) {
  if (button.change === "swap") return actionIcon("swap", say("web.swap", { colour }), button);
  const isLocked = button.change === "unlock";
  const node = actionIcon(isLocked ? "lock" : "unlocked", say("web.lock", { colour }), button);
  node.ariaPressed = String(isLocked);
  return node;
}

export function drawUses({ title, palettes, best, pairs, visions }, verdict) {
  const accents = palettes[0].filter(({ hex }) => hex !== best.background && hex !== best.text);
  const poster = specimen(best, "poster", title, ...accents.map(drawDisc));
  const samples = pairs.map((pair) => specimen(pair, "pair", `Aa ${pair.ratio}`));
  const seen = Object.entries(visions).flatMap(([name, palette]) => [
    element("span", {}, name),
    drawStrip(palette, { tabbable: false }),
  ]);
  const part = (key, className, ...children) =>
    element("section", {}, element("h2", {}, say(key)), element("div", { className }, ...children));
  return element(
    "div",
    { className: "uses" },
    part("palette.card_in_use", "", poster, verdict),
    part("palette.card_passing", "pairs", ...(pairs.length ? samples : [say("palette.card_none_pass")])),
    part("palette.card_vision", "visions", ...seen),
  );
}

// A picture of text, which may be hard to read: that is what it is there to show.
function specimen({ background, text }, className, words, ...children) {
  const ariaLabel = `${words}: ${text} / ${background}`;
  const node = element("div", { className, role: "img", ariaLabel }, ...children);
  node.dataset.words = words;
  Object.assign(node.style, { background, color: text });
  return node;
}

function drawDisc({ hex }) {
  const disc = element("span");
  disc.style.background = hex;
  return disc;
}
