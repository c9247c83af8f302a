// Buttons, texts and swatches. They say what is wanted with events, which chat.js answers.

import { element, say, toast } from "./page.js";

const LINK_OR_HEX = /(https?:\/\/[^\s<>"“”，。、；）]*[^\s<>"“”，。、；）.,;:!?]|#[0-9a-f]{6}\b)/i;
// Labels are written for Telegram, where an emoji stands in for an icon.
const LEADING_EMOJI = /^\p{Extended_Pictographic}\uFE0F?\s+/u;

const kept = new Set();

export function emit(node, name, detail) {
  node.dispatchEvent(new CustomEvent(name, { detail, bubbles: true }));
}

export function plain(label) {
  return label.replace(LEADING_EMOJI, "");
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  use.setAttribute("href", `#i-${name}`);
  svg.append(use);
  return svg;
}

export function iconButton(name, title, onclick) {
  const properties = { className: "icon quiet", title, ariaLabel: title, onclick };
  return element("button", properties, icon(name));
}

// A button of a reply as an icon. Its title then stands for it in the conversation.
export function actionIcon(name, title, button) {
  const node = iconButton(name, title, () => emit(node, "press", { ...button, label: title }));
  return node;
}

export function drawButton(button) {
  const label = plain(button.label);
  if (button.url) return Object.assign(link(label, button.url), { className: "button" });
  if (button.copy) return element("button", { onclick: () => copy(button.copy) }, label);
  if (button.vote) return voteButton(button);
  if (button.kind === "keep") return keepButton(button);
  if (button.kind === "editswatches") return actionIcon("sliders", say("web.edit_palette"), button);
  // The second click of a double click would land on the post that has replaced this one.
  const onclick = (event) => event.detail > 1 || emit(node, "press", button);
  const node = element("button", { onclick }, label);
  if (button.pressed) node.ariaPressed = "true";
  return node;
}

export function drawRows(rows) {
  const filled = rows.filter((row) => row.length);
  return filled.map((row) => element("div", { className: "row" }, ...row.map(drawButton)));
}

export function voteButton(button, number) {
  const { vote, ballot, pressed } = button;
  const key = `web.${vote > 0 ? "like" : "dislike"}${number ? "" : "_this"}`;
  const node = actionIcon("thumb", say(key, { number }), button);
  node.ariaPressed = String(pressed);
  Object.assign(node.dataset, { vote, ballot });
  return node;
}

// The same result may have buttons on its tile, in the viewer and in the conversation.
export function showVote(ballot, vote) {
  for (const node of document.querySelectorAll("[data-vote]")) {
    if (node.dataset.ballot === ballot) node.ariaPressed = String(Number(node.dataset.vote) === vote);
  }
}

export function keepButton({ digest }, number) {
  const title = number ? say("web.keep", { number }) : say("web.keep_this");
  const node = iconButton("keep", title, () =>
    emit(node, "edit", { change: kept.has(digest) ? "remove" : "add", digest }),
  );
  node.ariaPressed = String(kept.has(digest));
  node.dataset.keep = digest;
  return node;
}

export function showKept(digests) {
  kept.clear();
  for (const digest of digests) kept.add(digest);
  for (const node of document.querySelectorAll("[data-keep]")) {
    node.ariaPressed = String(kept.has(node.dataset.keep));
  }
}

export function drawText(text, className = "text") {
  return text && element("p", { className }, ...text.split(LINK_OR_HEX).map(drawPart));
}

// `split` leaves what its pattern matched at the odd places.
function drawPart(part, index) {
  if (index % 2 === 0) return part;
  return part.startsWith("#") ? swatch({ hex: part }, "hex", part) : link(part, part);
}

export function swatch({ hex, share = 1 }, className, ...children) {
  const title = say("web.copy", { text: hex });
  const node = element("button", { className, title, onclick: () => copy(hex) }, ...children);
  if (!children.length) node.ariaLabel = title;
  node.style.setProperty("--colour", hex);
  node.style.setProperty("--share", share);
  return node;
}

// A palette as one bar, each colour as wide as its share.
export function drawStrip(palette, { tabbable = true } = {}) {
  const colours = palette.map((colour) => swatch(colour, ""));
  if (!tabbable) for (const colour of colours) colour.tabIndex = -1;
  return element("div", { className: "strip" }, ...colours);
}

export function drawDownload({ name, url, seconds }) {
  const properties = { className: "button", href: url, download: name };
  const node = element("a", properties, icon("download"), say("web.download", { name }));
  setTimeout(() => node.replaceWith(drawText(name)), seconds * 1000);
  return node;
}

function link(label, address) {
  const href = /^https?:\/\//i.test(address) && { href: address };
  return element("a", { ...href, target: "_blank", rel: "noreferrer" }, label);
}

// Where to load a picture from: the library, or the data that came with the reply.
export function addressOf(picture) {
  if (!picture.image) return `/pictures/${picture.hash}`;
  if (!picture.address) {
    const bytes = Uint8Array.from(atob(picture.image), (character) => character.charCodeAt(0));
    picture.address = URL.createObjectURL(new Blob([bytes]));
  }
  return picture.address;
}

export function thumbnail(file) {
  const image = element("img", { src: URL.createObjectURL(file), alt: file.name });
  const frame = element("span", { className: "thumbnail" }, image);
  image.onload = () => URL.revokeObjectURL(image.src);
  // The server reads formats that the browser cannot show, such as HEIC.
  image.onerror = () => frame.replaceChildren(file.name);
  return frame;
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast(say("web.copied", { text }));
  } catch {
    // Over plain HTTP, off this machine, a page has no clipboard.
    prompt(say("web.copy_by_hand"), text);
  }
}
