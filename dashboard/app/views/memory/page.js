// One page of memory, with its lines. They are built only when it is opened.

import { h } from "../../dom.js";
import { fileName, formatDate } from "../../format.js";
import { icon, iconButton } from "../../parts.js";
import { address } from "../../router.js";
import { pageTitle, setText } from "./words.js";

const PAST = "No longer true";
const ORIGINS = { tool: "From a tool", note: "Agent’s note", typed: "Typed by you" };

/** `actions` has `correct(page, line)`, `remove(page, line)` and `showTurn(citation)`. */
export function pageCard(page, { isOpen, onToggle, actions }) {
  const summary = h(
    "summary",
    { "data-page": page.name },
    icon("right"),
    h("h2.one-line", { dir: "auto" }, pageTitle(page.name)),
    h("span.memory-glimpse.one-line.muted", {}, setText(page.lines[0].text, { links: false })),
    h("span.muted.small", {}, page.lines.length.toLocaleString()),
  );
  const card = h("details.memory-page", { open: isOpen }, summary);
  const build = () => card.children.length === 1 && card.append(...body(page, actions));
  if (isOpen) build();
  // Unlike "toggle", this comes before the page is drawn, and only when the person asks.
  summary.addEventListener("click", () => {
    build();
    onToggle(!card.open);
  });
  return card;
}

function body(page, actions) {
  const parts = [];
  page.lines.forEach((line, number) => {
    if (line.heading !== page.lines[number - 1]?.heading) {
      if (line.heading) parts.push(h("h3", { dir: "auto" }, line.heading));
      parts.push(h("ul"));
    }
    parts.at(-1).append(row(page, line, actions));
  });
  if (page.lines.some((line) => line.origin === "typed")) {
    parts.push(h("p.muted.small", {}, "Change what you typed in ", h("code", {}, page.path)));
  }
  return parts;
}

function row(page, line, { correct, remove, showTurn }) {
  const turnButton = (words, citation) =>
    h(
      "button.memory-source",
      { type: "button", "aria-haspopup": "dialog", onclick: () => showTurn(citation) },
      `${words} ${formatDate(citation[1])}`,
    );
  const source = address("document", { path: line.source, where: line.place });
  const facts = [
    line.is_past && line.heading !== PAST && h("span.badge", {}, PAST),
    line.origin in ORIGINS && h(`span.badge.${line.origin}`, {}, ORIGINS[line.origin]),
    line.citations.map((each) => turnButton(each[0] === "tool" ? "Found" : "Said", each)),
    !line.citations.length && line.day && h("span", {}, formatDate(line.day)),
    line.replaced_by && turnButton("Replaced", line.replaced_by),
    line.source && h("a", { href: source }, fileName(line.source)),
  ];
  const buttons = line.origin !== "typed" && [
    !line.is_past && iconButton("edit", "Correct", () => correct(page, line)),
    iconButton("trash", "Delete", () => remove(page, line)),
  ];
  const text = h("p", { dir: "auto" }, setText(line.text));
  return h(
    line.is_past ? "li.memory-line.past" : "li.memory-line",
    {},
    text,
    h(".row.small.muted", {}, facts),
    buttons && h(".memory-actions", { role: "group", "aria-label": text.textContent }, buttons),
  );
}
