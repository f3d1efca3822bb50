// The sortable table. Only the rows in view exist, so that a list of any length scrolls smoothly.

import { fill, h } from "../../dom.js";
import { icon } from "../../parts.js";
import { cellsOf } from "./row.js";

const ROW_HEIGHT = 60;
const SPARE_ROWS = 4;
const NEAR_END_ROWS = 200;
const COLUMNS = { name: "Name", date: "Date", modified: "Saved", amount: "Amount" };

/** The address's order, as arguments of the list. */
export const orderOf = ({ sort, reverse }) => ({
  sort: Object.hasOwn(COLUMNS, sort) ? sort : "date",
  reverse: Boolean(reverse),
});

export function documentTable({ scroller, pictures, onSort, onOpen, onTop, onNearEnd, signal }) {
  let rows = [];
  let total = 0;
  let order;
  const drawn = new Map(); // by index
  const headers = Object.entries(COLUMNS).map(([sort, label]) => {
    const onclick = () => onSort({ sort, reverse: order.sort === sort && !order.reverse ? 1 : "" });
    const button = h("button.quiet", { onclick }, label, icon("down"));
    return [sort, h(`.cell-${sort}`, { role: "columnheader" }, button)];
  });
  const head = h(".browse-row.browse-head", { role: "row", "aria-rowindex": 1 });
  const body = h(".browse-body", { role: "rowgroup", onkeydown });
  const element = h(".browse-table", { role: "table", "aria-label": "Documents", hidden: true });
  head.append(...headers.map(([, header]) => header));
  fill(element, head, body);

  const scrolled = () => scroller.getBoundingClientRect().top - body.getBoundingClientRect().top;
  const rowsWithin = (top) => Math.ceil((top + scroller.clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
  const focusedIndex = () => [...drawn].find(([, row]) => row.matches(":focus-within"))?.[0];

  function draw() {
    const top = scrolled();
    const first = Math.max(Math.floor(top / ROW_HEIGHT) - SPARE_ROWS, 0);
    const end = Math.min(rowsWithin(top), total);
    const focused = focusedIndex();
    for (const [index, row] of drawn) {
      if ((index >= first && index < end) || index === focused) continue;
      row.remove();
      drawn.delete(index);
    }
    for (let index = first; index < end; index++) if (!drawn.has(index)) add(index);
    if (pictures) pictures.loadWithin(body);
    if (top > 0 && end + Math.min(NEAR_END_ROWS, rows.length / 2) > rows.length) onNearEnd();
  }

  function add(index) {
    const row = h(
      ".browse-row",
      {
        role: "row",
        "aria-rowindex": index + 2,
        style: { top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` },
        onclick: () => onOpen(index),
      },
      rows[index]
        ? cellsOf(rows[index], pictures)
        : h(".cell-name.muted.small", { role: "cell" }, "Loading…"),
    );
    // The page's order is that of the Tab key and of a screen reader.
    const next = Math.min(...[...drawn.keys()].filter((other) => other > index));
    body.insertBefore(row, drawn.get(next) ?? null);
    drawn.set(index, row);
  }

  function focus(index, options) {
    if (!rows[index]) return;
    if (!drawn.has(index)) add(index);
    drawn.get(index).querySelector("a").focus(options);
  }

  function onkeydown(event) {
    const at = focusedIndex();
    const to = { ArrowDown: at + 1, ArrowUp: at - 1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (to < 0) onTop();
    else focus(to);
  }

  function show(list, params) {
    const focused = focusedIndex();
    ({ rows, total } = list);
    order = orderOf(params);
    for (const [sort, header] of headers) {
      const direction = (sort === "name") === order.reverse ? "descending" : "ascending";
      header.ariaSort = sort === order.sort ? direction : null;
    }
    element.hidden = !total;
    element.ariaRowCount = total + 1;
    body.style.height = `${total * ROW_HEIGHT}px`;
    fill(body);
    drawn.clear();
    draw();
    focus(focused, { preventScroll: true });
  }

  function restore({ top, index }) {
    scroller.scrollTop += top - scrolled();
    draw();
    focus(index, { preventScroll: true });
  }
  const toTop = () => restore({ top: Math.min(scrolled(), -head.offsetHeight) });

  scroller.addEventListener("scroll", draw, { passive: true });
  const sizes = new ResizeObserver(draw);
  sizes.observe(scroller);
  signal.addEventListener("abort", () => sizes.disconnect());
  return { element, show, focus, restore, toTop, scrolled, rowsWithin };
}
