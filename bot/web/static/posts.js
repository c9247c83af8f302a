// Draws posts. What their buttons do is up to the `actions` given: press(node) and reply(post).

import { element, say, toast } from "./page.js";

const LINK_OR_HEX = /(https?:\/\/[^\s<>"“”，。、；）]*[^\s<>"“”，。、；）.,;:!?]|#[0-9a-f]{6}\b)/i;

const viewer = document.querySelector("#viewer");
viewer.addEventListener("click", (event) => event.target.closest("a") || viewer.close());

export async function drawPost(post, actions) {
  const { attachment } = post;
  const figure = attachment && !attachment.download && (await drawFigure(post, actions));
  const rows = post.buttons.map((row) =>
    element("div", { className: "row" }, ...row.map((button) => drawButton(button, actions))),
  );
  // Under a result, what follows a blank line is small print: its credits.
  const hasVotes = [...post.choices, ...post.buttons].flat().some(({ vote }) => vote);
  const [text, ...smallPrint] = hasVotes ? post.text.split("\n\n") : [post.text];
  const words = element(
    "div",
    { className: "words" },
    text && drawText(text, "text"),
    attachment?.download && drawDownload(attachment),
    ...rows,
    post.choices.length + post.buttons.length && figure && drawReplyButton(post, actions),
    ...smallPrint.map((note) => drawText(note, "text small-print")),
  );
  return element("article", { className: "post", tabIndex: -1 }, figure, words);
}

export function drawSent({ text, photos }) {
  const album = photos.length && element("div", { className: "album" }, ...photos.map(thumbnail));
  return element("div", { className: "sent" }, album, text && element("p", {}, text));
}

export function thumbnail(file) {
  const image = element("img", { src: URL.createObjectURL(file), alt: file.name });
  const frame = element("span", { className: "thumbnail" }, image);
  image.onload = () => URL.revokeObjectURL(image.src);
  // The server reads formats that the browser cannot show, such as HEIC.
  image.onerror = () => frame.replaceChildren(file.name);
  return frame;
}

// The same result may have buttons on several sheets and on its own post.
export function showVote(pressed, vote) {
  for (const node of document.querySelectorAll("[data-vote]")) {
    if (node.dataset.ballot === pressed.dataset.ballot) {
      node.ariaPressed = String(Number(node.dataset.vote) === vote);
    }
  }
}

async function drawFigure({ attachment, choices, text }, actions) {
  const key = choices.length ? "web.sheet_alt" : "web.image_alt";
  const alt = say(key, { count: choices.length, text: text.split("\n")[0] });
  const image = element("img", { src: blobAddress(attachment), alt });
  // Its size must be known before the page scrolls to it.
  await new Promise((resolve) => Object.assign(image, { onload: resolve, onerror: resolve }));
  const onclick = () => enlarge(image, attachment.name);
  const groups = choices.map((row) =>
    element("div", {}, ...row.map((button) => drawButton(button, actions, row[0].label))),
  );
  const grid = { className: "choices", role: "group", ariaLabel: say("web.results") };
  return element(
    "figure",
    {},
    element("button", { className: "picture", title: say("web.enlarge"), onclick }, image),
    groups.length && element("div", grid, ...groups),
  );
}

function enlarge({ src, alt }, name) {
  Object.assign(viewer.querySelector("img"), { src, alt });
  Object.assign(viewer.querySelector("a"), { href: src, download: name });
  viewer.showModal();
}

function drawText(text, className) {
  return element("p", { className }, ...text.split(LINK_OR_HEX).map(drawPart));
}

// `split` leaves what its pattern matched at the odd places.
function drawPart(part, index) {
  if (index % 2 === 0) return part;
  if (!part.startsWith("#")) return link(part, part);
  const properties = { className: "swatch", title: say("web.copy", { text: part }) };
  const swatch = element("button", { ...properties, onclick: () => copy(part) }, part);
  swatch.style.setProperty("--colour", part);
  return swatch;
}

function drawButton({ label, data, copy: text, url, vote, pressed, ballot }, actions, number) {
  if (url) return Object.assign(link(label, url), { className: "button" });
  if (text) return element("button", { onclick: () => copy(text) }, label);
  const node = element("button", { value: data, onclick: () => actions.press(node) }, label);
  if (vote) makeVoteButton(node, number, vote, pressed, ballot);
  else if (number) node.title = node.ariaLabel = say("web.open", { number });
  return node;
}

function makeVoteButton(node, number, vote, pressed, ballot) {
  const key = `web.${vote > 0 ? "like" : "dislike"}${number ? "" : "_this"}`;
  node.className = "icon";
  node.title = node.ariaLabel = say(key, { number });
  node.ariaPressed = String(pressed);
  // The newest post knows best, as after a typed "I like 3".
  for (const old of document.querySelectorAll(`[data-vote="${vote}"]`)) {
    if (old.dataset.ballot === ballot) old.ariaPressed = node.ariaPressed;
  }
  Object.assign(node.dataset, { vote, ballot });
  node.replaceChildren(icon("thumb"));
}

function drawReplyButton(post, actions) {
  const properties = { className: "quiet reply-to", onclick: () => actions.reply(post) };
  return element("button", properties, icon("reply"), say("web.reply"));
}

function drawDownload(attachment) {
  const { name } = attachment;
  const properties = { className: "button", href: blobAddress(attachment), download: name };
  return element("a", properties, icon("download"), say("web.download", { name }));
}

function link(label, address) {
  const href = /^https?:\/\//i.test(address) && { href: address };
  return element("a", { ...href, target: "_blank", rel: "noreferrer" }, label);
}

function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  use.setAttribute("href", `#${name}`);
  svg.append(use);
  return svg;
}

function blobAddress({ data, type, download }) {
  const characters = atob(data);
  const bytes = new Uint8Array(characters.length).map((_, index) => characters.charCodeAt(index));
  return URL.createObjectURL(
    new Blob([bytes], { type: download ? "application/octet-stream" : type }),
  );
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
