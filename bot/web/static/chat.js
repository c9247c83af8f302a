// Sends messages, presses and edits, puts each reply in its place, and keeps the history.

import { currentBoard, showBoard, startBoard } from "./board.js";
import { replyTo, showProblem, startComposer } from "./composer.js";
import { plain, showVote } from "./controls.js";
import { isForStage } from "./figures.js";
import * as log from "./log.js";
import { element, say, startPage, toast } from "./page.js";
import { offer, setOpen, startPanels, uncover } from "./panels.js";
import { exchange, read, sendEdit } from "./server.js";
import * as stage from "./stage.js";
import { followIndexing } from "./start.js";
import { focusTile, pictureOf } from "./tiles.js";
import { closeViewer, leaveViewer, showPlace, startViewer, view } from "./viewer.js";

const START = "start";
// The kinds of button whose whole effect shows in the board's panel.
const BOARD_TOOLS = ["newboard", "unboard", "boarddelete"];
// The commonest intents, after which the board need not be fetched again.
const LEAVES_BOARDS = ["search", "refine", "similar", "open", "palette"];

const progress = document.querySelector("#progress");
const pending = new Map();
let edits = Promise.resolve();

// Returns null if there is no reply, having said why.
async function ask(message) {
  showProblem("");
  setProgress(message, say("web.working"));
  try {
    // An export must have the name that was typed just before it was asked for.
    await edits;
    const screen = stage.onScreen().join("\n");
    const reply = await exchange({ ...message, screen }, (line) => setProgress(message, line));
    toast(plain(reply.toast));
    return reply;
  } catch (error) {
    report(error);
    return null;
  } finally {
    setProgress(message, null);
  }
}

function report(error) {
  if (document.querySelector("dialog[open]")) toast(error.message);
  else showProblem(error.message);
}

function setProgress(message, line) {
  if (line === null) pending.delete(message);
  else pending.set(message, line);
  progress.textContent = [...pending.values()].at(-1) ?? "";
}

async function send(message) {
  const sent = log.addSaid(message);
  const reply = await ask(message);
  if (reply) place(reply).catch(report);
  else sent.remove();
  return Boolean(reply);
}

async function press(node, button) {
  if (node.ariaBusy) return;
  const hadFocus = node.matches(":focus-visible");
  const isTool = BOARD_TOOLS.includes(button.kind) && node.closest("#board");
  const said = isTool ? "" : plain(button.label);
  const post = node.closest("[data-post]")?.dataset.post;
  node.ariaBusy = "true";
  const reply = await ask({ button: button.data, said, post });
  node.ariaBusy = null;
  if (!reply) return;
  if (reply.vote !== null) return showVote(button.ballot, reply.vote);
  if (isTool) {
    if (reply.posts.length) toast(reply.posts[0].text.split("\n")[0]);
    return refreshBoard(await read("board"));
  }
  const [first] = reply.posts;
  if (first?.replaces) first.id = post;
  else if (first && !first.file) log.addSaid({ text: said });
  const holder = () => document.querySelectorAll(`[data-post="${post}"] button`);
  const position = [...holder()].indexOf(node);
  await place(reply);
  if (!hadFocus || node.isConnected) return;
  if (first?.replaces && holder()[position]) holder()[position].focus();
  else document.querySelector("#stage .picture, #stage button")?.focus();
}

// A reply `outdates` the page if pictures were hidden, restored or removed on the way.
async function place({ posts, intent, erased, outdates }) {
  if (erased) {
    log.restore([]);
    await go(null);
  }
  for (const post of posts) {
    log.addPost(post);
    // As after a typed "I like 3".
    for (const { ballot, vote, pressed } of post.buttons.flat()) if (pressed) showVote(ballot, vote);
  }
  const figure = posts.find(isForStage);
  const opened = posts.find((post) => post.figure?.kind === "picture");
  const files = posts.filter((post) => post.file);
  if (figure) await go(figure, stage.show);
  else if (opened) viewPost(opened);
  else if (intent === "restart" || posts.some(({ id }) => id === stage.shownPost()?.id)) await go(null);
  if (!figure && !opened && intent !== "restart" && posts.length > files.length) setOpen("chat", true);
  if (!figure) posts.forEach(stage.noteScreen);
  for (const { file } of files) element("a", { href: file.url, download: file.name }).click();
  if (outdates) {
    if (!opened) closeViewer();
    log.prune(await read("transcript"));
    if (!figure) await stage.showAgain(stage.shownPost());
  }
  if (LEAVES_BOARDS.includes(intent) && !outdates) return;
  const before = currentBoard().tiles.length;
  await refreshBoard(await read("board"), { staged: Boolean(figure) });
  if (!figure && currentBoard().tiles.length > before) offer("board");
}

// Shows a post, or the first screen, as a new step in the history.
async function go(post, show = stage.showAgain) {
  const [address, isViewing] = [`#${post?.id ?? START}`, history.state?.viewing];
  const isSame = location.hash === address;
  if (!isViewing) history.replaceState({ scrolled: scrollY }, "");
  history[isViewing || isSame ? "replaceState" : "pushState"](null, "", address);
  leaveViewer();
  uncover();
  if (post) offer("chat");
  await show(post);
  log.markShown(post?.id);
  if (!isSame) scrollTo(0, 0);
}

// Shows what the address names, as after Back or a reload.
async function follow() {
  const id = location.hash.slice(1);
  if (history.state?.viewing) history.replaceState({ ...history.state, viewing: false }, "");
  closeViewer();
  const post = log.allPosts().find((each) => each.id === id && isForStage(each)) ?? null;
  if (document.querySelector("#stage > *") && post?.id === stage.shownPost()?.id) return;
  await stage.showAgain(post);
  log.markShown(post?.id);
  scrollTo(0, history.state?.scrolled ?? 0);
}

function edit(change) {
  edits = edits
    .then(async () => {
      const board = await sendEdit({ board: currentBoard().id, ...change });
      toast(plain(board.notice));
      if (change.change === "add") offer("board");
      await refreshBoard(board);
    })
    .catch(report);
}

// Also draws the board anew where it fills the stage, unless it has only just been `staged`.
async function refreshBoard(board, { staged = false } = {}) {
  const changed = JSON.stringify(board.tiles) !== JSON.stringify(currentBoard().tiles);
  const renamed = ["name", "note"].some((field) => board[field] !== currentBoard()[field]);
  showBoard(board);
  showPlace();
  const post = stage.shownPost();
  if (staged || post?.figure.kind !== "board" || !(changed || renamed)) return;
  await stage.showAgain({ ...post, figure: { ...post.figure, again: board.show } });
}

function tilesIn(holder) {
  return [...document.querySelectorAll(`${holder} .tile`)];
}

async function viewTile(tile) {
  const holder = tile.closest("#board") ? "#board" : "#stage";
  let among = () => tilesIn(holder).map(pictureOf);
  if (holder === "#board") {
    // Opening needs the search that stands for the board.
    const [post] = (await exchange({ button: currentBoard().show })).posts;
    among = () => post?.figure?.tiles ?? [];
  }
  const then = ({ hash }) => focusTile(tilesIn(holder).find((each) => each.dataset.hash === hash));
  const picture = among().find(({ hash }) => hash === tile.dataset.hash);
  if (picture) view(picture, { among, then, aside: holder === "#board" });
}

function viewPost(post, details = post) {
  const [own] = post.figure.tiles;
  const staged = () => tilesIn("#stage").map(pictureOf);
  const picture = staged().find(({ hash }) => hash === own.hash);
  view(picture ?? own, { among: picture ? staged : () => [own], post: details, aside: !picture });
}

function listen(name, handle) {
  document.addEventListener(name, async ({ target, detail }) => {
    try {
      await handle(target, detail);
    } catch (error) {
      report(error);
    }
  });
}

async function start() {
  const [setup, entries, board] = await Promise.all(["chat", "transcript", "board"].map(read));
  log.restore(entries);
  showBoard(board);
  // With no address, as when coming back from another page, the conversation goes on where it was.
  const last = entries.findLast(({ post, intent }) => intent === "restart" || (post && isForStage(post)));
  const id = last && last.intent !== "restart" ? last.post.id : START;
  if (!location.hash) history.replaceState(null, "", `#${id}`);
  if (location.hash !== `#${START}`) offer("chat");
  if (board.tiles.length) offer("board");
  startComposer(setup, send);
  await follow();
}

startPage();
startPanels();
startBoard();
startViewer();
listen("press", press);
listen("edit", (_, change) => edit(change));
listen("view", viewTile);
listen("reply", (_, post) => replyTo(post));
listen("revisit", (_, post) => (isForStage(post) ? go(post) : viewPost(post, null)));
history.scrollRestoration = "manual";
addEventListener("popstate", () => follow().catch(report));
addEventListener("pagehide", () => history.replaceState({ scrolled: scrollY }, ""));
// A page that the browser kept whole may show what has been hidden or erased since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
// The board may have been changed from Telegram or another tab.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) read("board").then(refreshBoard, () => {});
});
await start().catch(report);
followIndexing(() => stage.shownPost() || stage.showAgain(null).catch(report));
