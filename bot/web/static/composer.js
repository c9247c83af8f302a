// The message being written: its text, its photos and the post that it replies to.

import { thumbnail } from "./controls.js";
import { startMenu } from "./menu.js";
import { element, say } from "./page.js";

const [form, field, tray, files, replying, problem, drop] = [
  "composer", "text", "tray", "files", "replying", "problem", "drop",
].map((id) => document.getElementById(id));
// Safari ends a composition before the Enter that confirms it, and only this code tells.
const IME_KEY_CODE = 229;
const hasKeyboard = matchMedia("(pointer: fine)").matches;

let limits;
let photos = [];
let repliedPost = null;

export function startComposer(setup, send) {
  limits = setup;
  startMenu(setup.menu, field);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(send);
  });
  field.addEventListener("keydown", (event) => {
    if (event.shiftKey || isComposing(event)) return;
    if (event.key === "Enter") form.requestSubmit();
    else if (!field.value && /^Arrow(Up|Down)$/.test(event.key)) firstPicture()?.focus();
    else return;
    event.preventDefault();
  });
  document.addEventListener("keydown", onKeyAnywhere);
  replying.querySelector("button").addEventListener("click", () => replyTo(null));
  listenForPhotos();
  if (hasKeyboard) field.focus();
}

export function replyTo(post) {
  setRepliedPost(post);
  field.focus();
}

export function showProblem(line) {
  problem.textContent = line;
}

async function submit(send) {
  const draft = { text: field.value.trim(), photos, post: repliedPost };
  if (!draft.text && !photos.length) return;
  const buttons = draft.post?.buttons.flat() ?? [];
  field.value = "";
  setPhotos([]);
  setRepliedPost(null);
  // An on-screen keyboard would cover the answer.
  if (!hasKeyboard) field.blur();
  const replied = buttons.map((button) => button.data).filter(Boolean);
  if (await send({ text: draft.text, photos: draft.photos, replied })) return;
  field.value = [draft.text, field.value].filter(Boolean).join("\n");
  setPhotos([...draft.photos, ...photos]);
  setRepliedPost(repliedPost ?? draft.post);
}

function firstPicture() {
  return document.querySelector("#stage .current .picture, #stage .mood button");
}

function isComposing(event) {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

function onKeyAnywhere(event) {
  if (document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey) return;
  if (event.target !== field && event.target.matches("input, textarea, select")) return;
  if (event.key === "Escape" && !isComposing(event)) replyTo(null);
  else if (/^\S$/.test(event.key) || event.key === "Process") field.focus();
}

function setRepliedPost(post) {
  repliedPost = post;
  replying.hidden = !post;
  const text = post?.figure.summary;
  replying.querySelector("span").textContent = post ? say("web.replying", { text }) : "";
}

function listenForPhotos() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  document.querySelector("#pick").addEventListener("click", () => files.click());
  files.addEventListener("change", async () => {
    await addPhotos([...files.files]);
    files.value = "";
  });
  document.addEventListener("paste", (event) => {
    if (!event.clipboardData.files.length) return;
    event.preventDefault();
    addPhotos([...event.clipboardData.files]);
  });
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    drop.hidden = false;
  });
  document.addEventListener("dragleave", () => (drop.hidden = true));
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    drop.hidden = true;
    addPhotos([...event.dataTransfer.files]);
  });
}

async function addPhotos(added) {
  const { maxPhotos, maxMegabytes } = limits;
  const all = [...photos, ...added];
  if (all.length > maxPhotos) return showProblem(say("photo.too_many", { limit: maxPhotos }));
  if (all.reduce((sum, file) => sum + file.size, 0) > maxMegabytes * 1e6) {
    return showProblem(say("web.too_large", { limit: maxMegabytes }));
  }
  // A dropped folder would fail the whole request, as if the server were down.
  for (const file of added) {
    const bytes = await file.arrayBuffer().catch(() => null);
    if (!bytes) return showProblem(say("web.unreadable", { name: file.name }));
  }
  showProblem("");
  setPhotos([...photos, ...added]);
  field.focus();
}

function setPhotos(chosen) {
  photos = chosen;
  field.placeholder = say(photos.length ? "web.caption_placeholder" : "web.placeholder");
  tray.replaceChildren(...photos.map(drawRemovable));
}

function drawRemovable(photo) {
  const title = say("web.remove_photo", { name: photo.name });
  const onclick = () => {
    setPhotos(photos.filter((other) => other !== photo));
    field.focus();
  };
  return element("button", { type: "button", title, ariaLabel: title, onclick }, thumbnail(photo));
}
