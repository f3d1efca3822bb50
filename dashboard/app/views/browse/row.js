// The cells of one document's row.

import { h } from "../../dom.js";
import { fileName, folderOf, formatDate, iconNameFor, plural } from "../../format.js";
import { icon } from "../../parts.js";
import { address } from "../../router.js";
import { formatAmount } from "./amounts.js";

const STATES = { changed: "Changed since", offline: "Offline", name_only: "Not read" };

export function cellsOf(row, pictures) {
  const { path, where, title, sender, amount, currency, amount_line: line } = row;
  const name = (sender && title) || fileName(path);
  const detail = sender ?? [fileName(folderOf(path)), title].filter(Boolean).join(" · ");
  const picture = h(".browse-thumbnail", {}, icon(iconNameFor(row)));
  if (pictures) pictures.register(picture, row);
  const tooltip = [path, line].filter(Boolean).join("\n");
  const link = { href: address("document", { path, where }), title: tooltip, dir: "auto" };
  return [
    cell(
      "name",
      picture,
      h(
        "div",
        {},
        h("a.one-line", link, name),
        h(".browse-detail", {}, badges(row), h("span.one-line", { dir: "auto" }, detail)),
      ),
    ),
    cell("date", dateOf(row)),
    cell("modified", h(".muted", {}, formatDate(row.modified))),
    cell(
      "amount",
      amount && h(".one-line", {}, formatAmount(amount, currency)),
      amount && h(".browse-under.one-line", { dir: "auto" }, line),
    ),
  ];
}

const cell = (column, ...children) => h(`.cell-${column}`, { role: "cell" }, children);

const dateOf = ({ date, other_date: other, modified }) => [
  h(date ? "div" : ".muted", {}, formatDate(date ?? modified)),
  other && h(".browse-under.one-line", {}, `or ${formatDate(other)}`),
  !date && h(".browse-under", {}, "day saved"),
];

const badges = ({ state, copies, versions }) =>
  [
    STATES[state],
    copies && `${copies.length + 1} copies`,
    versions && plural(versions.length + 1, "version"),
  ].map((words) => words && h("span.badge", {}, words));
