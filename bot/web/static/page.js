// What every page shares: the catalogue in the browser's language, the masthead and toasts.

const TOAST_MILLISECONDS = 4000;
const PAGES = {
  "/": "web.nav_chat",
  "/rate": "web.nav_rate",
  "/annotate": "web.nav_annotate",
  "/taught": "web.nav_taught",
};

export const language =
  navigator.languages.map((tag) => tag.slice(0, 2)).find((code) => ["en", "zh"].includes(code)) ??
  "en";

// A relative address would inherit any name and password typed into the page's, which fetch refuses.
const texts = await (await fetch(`${location.origin}/texts/${language}`)).json();

export function say(key, values = {}) {
  return texts[key].replace(/\{(\w+)[^}]*\}/g, (_, name) => values[name]);
}

// Children that are strings become text nodes, so nothing is ever read as markup.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const notice = element("p", { className: "toast", role: "status" });
let noticeTimer;

export function toast(text) {
  if (!text) return;
  // Nothing outside an open dialog is seen or read out.
  const holder = document.querySelector("dialog[open]") ?? document.body;
  if (notice.parentNode !== holder) holder.append(notice);
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), TOAST_MILLISECONDS);
}

// Adds the masthead, and fills in data-text, data-label and data-placeholder from the catalogue.
export function startPage() {
  document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
  const links = Object.entries(PAGES).map(([href, key]) =>
    element("a", { href, ariaCurrent: href === location.pathname ? "page" : null }, say(key)),
  );
  const wordmark = element("a", { className: "wordmark", href: "/#start" }, "moodlens");
  document.body.prepend(
    element("header", { className: "masthead" }, wordmark, element("nav", {}, ...links)),
  );
  document.body.append(notice);
  for (const node of document.querySelectorAll("[data-text], [data-label], [data-placeholder]")) {
    const { text, label, placeholder } = node.dataset;
    if (text) node.textContent = say(text);
    if (label) node.ariaLabel = say(label);
    if (label && node.matches("button, .button")) node.title = say(label);
    if (placeholder) node.placeholder = say(placeholder);
  }
}
