// The conversation: what was said, and each post in brief.

import {
  addressOf, drawDownload, drawRows, drawStrip, drawText, emit, iconButton, plain, thumbnail,
} from "./controls.js";
import { isForStage } from "./figures.js";
import { element, say } from "./page.js";
import { shape } from "./rows.js";

const THUMBNAILS = 4;

const log = document.querySelector("#log");
const posts = new Map();
let unsaved = 0;

export function allPosts() {
  return [...posts.values()];
}

export function addSaid({ text, photos = [] }) {
  const album = photos.length && element("div", { className: "album" }, ...photos.map(thumbnail));
  const words = text && element("p", { onclick: () => words.classList.add("whole") }, element("span", {}, text));
  return add(element("div", { className: "sent" }, album, words));
}

// Adds a post or, if it has the id of another, puts it in that one's place.
export function addPost(post) {
  post.id ||= `unsaved-${(unsaved += 1)}`;
  const [old, node] = [nodeOf(post.id), drawPost(post)];
  posts.set(post.id, post);
  if (old) old.replaceWith(node);
  else add(node);
  return node;
}

// Draws the conversation that the server has kept, in place of all that is here.
export function restore(entries) {
  posts.clear();
  log.replaceChildren();
  for (const { said, post } of entries) {
    if (said) addSaid({ text: said });
    if (post) addPost(post);
  }
}

// Takes out what the server no longer shows, and leaves what it never kept.
export function prune(entries) {
  const kept = new Map(entries.filter(({ post }) => post).map(({ post }) => [post.id, post]));
  for (const { id, figure } of allPosts()) {
    if (id.startsWith("unsaved") || figure?.kind === "card") continue;
    if (kept.has(id)) addPost(kept.get(id));
    else if (posts.delete(id)) nodeOf(id).remove();
  }
}

export function markShown(id) {
  for (const node of log.querySelectorAll(".post")) {
    node.ariaCurrent = node.dataset.post === id ? "true" : null;
  }
}

export function scrollToEnd() {
  log.scrollTop = log.scrollHeight;
}

function add(node) {
  log.append(node);
  scrollToEnd();
  return node;
}

function nodeOf(id) {
  return [...log.children].find((node) => node.dataset.post === id);
}

function drawPost(post) {
  // Votes are on the tiles, where they are always up to date.
  const rows = post.buttons.filter((row) => !row.some(({ vote }) => vote));
  const parts = post.figure
    ? drawBrief(post)
    : [drawText(plain(post.text)), post.file && drawDownload(post.file), ...drawRows(rows)];
  const node = element("article", { className: "post", tabIndex: -1 }, ...parts);
  node.dataset.post = post.id;
  return node;
}

function drawBrief(post) {
  const { figure } = post;
  const pictures = (figure.tiles ?? (figure.image ? [figure] : [])).slice(0, THUMBNAILS);
  const images = pictures.map((picture) => {
    const image = element("img", { loading: "lazy", src: addressOf(picture), alt: "" });
    return shape(image, picture.ratio ?? 1);
  });
  const open = element(
    "button",
    { className: "brief", onclick: () => emit(open, "revisit", post) },
    images.length && element("span", { className: "thumbnails" }, ...images),
    element("span", { title: figure.summary }, figure.summary),
  );
  const reply = iconButton("reply", say("web.reply"), () => emit(reply, "reply", post));
  const strips = images.length ? [] : figure.palettes;
  return [
    ...strips.map((palette) => drawStrip(palette, { tabbable: false })),
    open,
    isForStage(post) && post.buttons.length && reply,
  ];
}
