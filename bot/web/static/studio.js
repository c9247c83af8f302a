// What the pages for teaching share.

import { element, language, say, toast } from "./page.js";

export const byId = (id) => document.getElementById(id);
export const percent = (share) => `${Math.round(share * 100)}%`;

export async function ask(action, fields = {}) {
  const options = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fields),
  };
  const answer = await fetch(`${location.origin}/studio/${language}/${action}`, options)
    .then((response) => response.json())
    .catch(() => ({ error: say("web.unreachable") }));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

// A press during a request is dropped, or it would answer a question that nobody has seen.
export async function act(work) {
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    toast(error.message);
  } finally {
    document.body.ariaBusy = null;
  }
}

// The second click of a double click would land on whatever has taken the first one's place.
export const onClick = (handler) => (event) => event.detail > 1 || handler();

export const pictureAddress = (picture) => `${location.origin}/pictures/${picture}`;

export function thumbnail(picture, alt = "") {
  return element("img", { loading: "lazy", alt, src: pictureAddress(picture) });
}

// Asks first, and gives something only if the lesson was withdrawn.
export async function withdrawWhole({ kind, key, title, detail }) {
  return confirm(say("taught.confirm", { name: title, detail })) && ask("withdraw", { kind, key });
}

// `handler` gives what a key does, if anything. Digits go by their place, as on AZERTY or an IME.
export function onKey(handler) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest(".entry")) return;
    const action = handler(event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase());
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
}

export function table(titles, rows) {
  const head = element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, title)));
  const body = rows.map(([name, ...cells]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      ...cells.map((cell) => element("td", {}, cell)),
    ),
  );
  const grid = element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
  return element("div", { className: "figures", tabIndex: 0 }, grid);
}
