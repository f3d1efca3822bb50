// The service's totals, one for each currency, and what it says that it could not count.

import { h } from "../../dom.js";
import { fileName, plural } from "../../format.js";
import { formatAmount } from "./amounts.js";
import { monthChart } from "./chart.js";

// The notes are worded for an agent, and these parts tell it of its tools.
const FOR_AGENTS = / \((?:see `\w+`|`path` finds those)\)| Index a folder with recall_index.*?\./g;
const NO_AMOUNT = /^Not in the sums.*?[`…]\)\. ?/;

export function totals({ sums, groups }) {
  const currencies = Object.keys(sums).filter((key) => key !== "no_amount");
  const card = (currency) =>
    h(
      ".card.total",
      {},
      h(
        "div",
        {},
        h(".muted.small", {}, currency === "unknown" ? "Total, currency unknown" : "Total"),
        h(".total-figure", {}, formatAmount(sums[currency], currency)),
      ),
      monthChart(groups.month, currency),
    );
  const attributes = { role: "group", "aria-label": "Totals", tabindex: 0 };
  return currencies.length > 0 && h(".totals", attributes, currencies.map(card));
}

export function caveats({ sums, notes }, isOpen) {
  const hasTotals = Object.keys(sums).length > 1;
  const shown = hasTotals
    ? notes
    : notes.map((note) => note.replace(NO_AMOUNT, "")).filter(Boolean);
  const summary = [
    hasTotals && sums.no_amount > 0 && `${plural(sums.no_amount, "document")} with no amount`,
    hasTotals && shown.some((note) => note.includes("The sums include")) && "drafts are included",
    `${plural(shown.length, "note")} on what was counted`,
  ];
  return (
    shown.length > 0 &&
    h(
      "details.browse-caveats",
      { open: isOpen },
      h("summary", {}, summary.filter(Boolean).join(" · ")),
      h("ul", {}, shown.map(sentence)),
    )
  );
}

/** Paths stand between backticks, and are shown by their names. */
function sentence(note) {
  const parts = note.replace(FOR_AGENTS, "").split("`");
  const name = (path) => h("bdi", { title: path }, fileName(path));
  return h("li", {}, ...parts.map((part, at) => (at % 2 ? name(part) : part)));
}
