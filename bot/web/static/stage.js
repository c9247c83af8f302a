// The middle of the page, which shows one post's figure, or the first screen.

import { drawFigure } from "./figures.js";
import { element, say, toast } from "./page.js";
import { justify } from "./rows.js";
import { exchange } from "./server.js";
import { drawStart } from "./start.js";
import { drawTile, keepingFocus } from "./tiles.js";

const stage = document.querySelector("#stage");
const nearEnd = new IntersectionObserver(
  (changes) => changes.some((change) => change.isIntersecting) && loadMore(),
  { rootMargin: "100% 0px" },
);

let shown = null;
let latest = 0;
let loading = null;
let since = [];

export function shownPost() {
  return shown;
}

// The data of the buttons in sight, which tells the server what numbers and follow-ups mean.
export function onScreen() {
  return since.length ? since : (shown?.screen ?? []);
}

// An opened picture, or an answer about one, is what "this" means until the stage changes.
export function noteScreen(post) {
  if (post.screen.length) since = post.screen;
}

// Shows a post that has just come.
export function show(post) {
  latest += 1;
  put(post, drawFigure(post));
}

// Shows an earlier post with its pictures, votes and board as they are now; given none, the start.
export async function showAgain(post) {
  const mine = (latest += 1);
  const fresh = post && (await refreshed(post));
  const node = fresh ? drawFigure(fresh) : await drawStart();
  if (mine === latest) put(fresh, node);
}

async function refreshed(post) {
  const { figure } = post;
  if (!figure.again) return post;
  const [now] = (await exchange({ button: figure.again })).posts;
  if (!now?.figure) return null;
  if (figure.kind === "board") return { ...now, id: post.id };
  const scroll = figure.scroll && now.figure.scroll;
  return { ...post, figure: { ...figure, tiles: now.figure.tiles, scroll } };
}

function put(post, node) {
  [shown, loading, since] = [post, null, []];
  nearEnd.disconnect();
  stage.dataset.post = post?.id ?? "";
  document.title = [post?.figure.title, "moodlens"].filter(Boolean).join(" – ");
  keepingFocus(stage, () => stage.replaceChildren(node));
  stage.querySelectorAll(".tiles").forEach(justify);
  if (post?.figure.scroll) offerMore(post.figure.scroll);
}

function offerMore(data) {
  stage.querySelector(".more")?.remove();
  nearEnd.disconnect();
  if (!data) return;
  const button = element("button", { className: "more", value: data }, say("web.more"));
  button.onclick = loadMore;
  nearEnd.observe(stage.appendChild(button));
}

// Adds the next pictures of the search, if there are any.
export function loadMore() {
  const button = stage.querySelector(".more");
  if (button) loading ??= append(button).catch((error) => toast(error.message));
  return loading;
}

async function append(button) {
  try {
    const [post] = (await exchange({ button: button.value })).posts;
    if (!button.isConnected) return;
    const list = stage.querySelector(".tiles");
    list.append(...(post?.figure.tiles ?? []).map(drawTile));
    justify(list);
    loading = null;
    offerMore(post?.figure.scroll);
  } finally {
    if (button.isConnected) loading = null;
  }
}
