// Sends messages and button presses, and puts each reply in its place.

import { replyTo, showProblem, startComposer } from "./composer.js";
import { element, say, startPage, toast } from "./page.js";
import { drawPost, drawSent, showVote } from "./posts.js";
import { exchange, fetchSetup } from "./server.js";

const log = document.querySelector("#log");
const progress = document.querySelector("#progress");
const actions = { press, reply: replyTo };
const pending = new Map();

// Returns null if there is no reply, having said why.
async function ask(message) {
  showProblem("");
  setProgress(message, say("web.working"));
  try {
    const reply = await exchange(message, (line) => setProgress(message, line));
    toast(reply.toast);
    return reply;
  } catch (error) {
    showProblem(error.message);
    return null;
  } finally {
    setProgress(message, null);
  }
}

function setProgress(message, line) {
  if (line === null) pending.delete(message);
  else pending.set(message, line);
  progress.textContent = [...pending.values()].at(-1) ?? "";
}

async function send(message) {
  const sent = drawSent(message);
  log.append(sent);
  scrollTo(0, document.body.scrollHeight);
  const reply = await ask(message);
  if (reply) (await append(reply.posts))?.scrollIntoView();
  else sent.remove();
  return Boolean(reply);
}

async function press(button) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  const reply = await ask({ button: button.value });
  if (reply) await showAnswer(button, reply);
  button.ariaBusy = null;
}

async function showAnswer(button, { posts, vote }) {
  if (vote !== null) showVote(button, vote);
  const replacement = posts.find((post) => post.replaces);
  if (replacement) await replace(button, replacement);
  const added = posts.filter((post) => post !== replacement);
  const section = await append(added);
  if (added.every((post) => post.attachment?.download)) {
    // They asked for a file: hand it over, and leave them where they are.
    section?.querySelectorAll("a[download]").forEach((link) => link.click());
  } else {
    section.firstChild.focus({ preventScroll: true });
    section.scrollIntoView();
  }
}

async function append(posts) {
  if (!posts.length) return null;
  const drawn = await Promise.all(posts.map((post) => drawPost(post, actions)));
  return log.appendChild(fitted(element("section", { className: "reply" }, ...drawn)));
}

async function replace(button, post) {
  const [old, fresh] = [button.closest(".post"), await drawPost(post, actions)];
  const [before, after] = [old, fresh].map((node) => [...node.querySelectorAll("button")]);
  old.replaceWith(fresh);
  fitted(fresh.closest(".reply"));
  fresh.scrollIntoView({ block: "nearest" });
  (before.length === after.length ? after[before.indexOf(button)] : fresh).focus();
}

// The style sheet sizes a reply's images by the shape of its first, so that they line up.
function fitted(section) {
  const image = section.querySelector("img");
  if (image) section.style.setProperty("--ratio", image.naturalWidth / image.naturalHeight);
  return section;
}

startPage();
try {
  startComposer(await fetchSetup(), send);
  await append((await ask({ text: "/start" }))?.posts ?? []);
} catch (error) {
  showProblem(error.message);
}
