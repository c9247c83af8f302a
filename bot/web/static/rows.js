// Justified rows: each picture keeps its shape, and each row fills the width.

// A last row is stretched to the width only if that makes it at most this much taller.
const MAX_STRETCH = 1.35;
const DIRECTIONS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 };

const widths = new WeakMap();
const resizing = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    if (!target.isConnected) resizing.unobserve(target);
    // In the next frame, since a new layout changes the size that is being observed.
    else if (widths.get(target) !== target.clientWidth) requestAnimationFrame(() => justify(target));
  }
});

// Sizes a list's items by their data-ratio. The style sheet gives the row height to aim for.
export function justify(list) {
  resizing.observe(list);
  widths.set(list, list.clientWidth);
  const style = getComputedStyle(list);
  const [gap, aim] = [style.columnGap, style.getPropertyValue("--row")].map(parseFloat);
  const width = list.getBoundingClientRect().width - 0.5;
  if (width <= 0) return;
  const heightOf = (row) =>
    (width - gap * (row.length - 1)) / row.reduce((sum, item) => sum + ratioOf(item), 0);
  const misfit = (row) => Math.abs(Math.log(heightOf(row) / aim));
  const place = (row, height) => {
    for (const item of row) item.style.width = `${height * ratioOf(item)}px`;
  };
  let row = [];
  for (const item of list.children) {
    if (row.length && !(misfit([...row, item]) < misfit(row))) {
      place(row, heightOf(row));
      row = [];
    }
    row.push(item);
  }
  place(row, heightOf(row) < aim * MAX_STRETCH ? heightOf(row) : aim);
}

export function shape(item, ratio) {
  // A sliver would have no room for its number, and a banner none for its buttons.
  item.dataset.ratio = Math.min(Math.max(ratio, 0.4), 4);
  item.style.setProperty("--ratio", item.dataset.ratio);
  return item;
}

function ratioOf(item) {
  return Number(item.dataset.ratio);
}

// The item that an arrow key leads to, if any.
export function neighbour(items, item, key) {
  const step = DIRECTIONS[key];
  if (key === "ArrowLeft" || key === "ArrowRight") return items[items.indexOf(item) + step];
  const from = item.getBoundingClientRect();
  const distance = (other) => {
    const to = other.getBoundingClientRect();
    const down = (to.top - from.top) * step;
    return down > 1 ? down * 1000 + Math.abs(to.left + to.right - from.left - from.right) : Infinity;
  };
  const nearest = items.reduce((best, other) => (distance(other) < distance(best) ? other : best));
  return distance(nearest) < Infinity ? nearest : undefined;
}
