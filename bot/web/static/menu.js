// The command menu: opened by its button, or by typing a slash.

import { element } from "./page.js";

const menu = document.querySelector("#menu");
const opener = document.querySelector("#commands");
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

export function startMenu(commands, field) {
  const items = Object.entries(commands).map(([name, description]) => {
    const value = `/${name}`;
    const properties = { type: "button", value, onclick: () => choose(value) };
    return element("button", properties, element("b", {}, value), " ", description);
  });

  function choose(command) {
    field.value = `${command} ${field.value.replace(/^\/\w*\s*/, "")}`;
    show([]);
    field.focus();
  }

  opener.addEventListener("click", () => {
    show(menu.hidden ? items : []);
    menu.firstChild?.focus();
  });
  field.addEventListener("input", () => {
    const typed = field.value.toLowerCase();
    show(typed ? items.filter((item) => item.value.startsWith(typed)) : []);
  });
  field.form.addEventListener("submit", () => show([]));
  field.form.addEventListener("keydown", (event) => {
    if (menu.hidden || event.isComposing) return;
    if (event.key === "Escape") {
      show([]);
      field.focus();
    } else if (event.key in STEPS) {
      const shown = [...menu.children];
      const [place, step] = [shown.indexOf(event.target), STEPS[event.key]];
      shown.at(place < 0 ? Math.min(step, 0) : (place + step) % shown.length).focus();
    } else return;
    event.preventDefault();
    event.stopPropagation();
  });
  document.addEventListener("click", (event) => event.target.closest("#commands") || show([]));
}

function show(items) {
  menu.replaceChildren(...items);
  menu.hidden = !items.length;
  opener.ariaExpanded = String(!menu.hidden);
}
