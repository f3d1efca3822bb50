// The counts by kind, month and sender. Each narrows the list when it is pressed.

import { fill, h } from "../../dom.js";
import { formatDate } from "../../format.js";
import { icon } from "../../parts.js";

const FEW = 6;
const FACETS = {
  kind: { label: "Kind", filter: (kind) => ({ kind }) },
  month: { label: "Month", filter: (key) => ({ after: key, before: key }), words: formatDate },
  sender: { label: "Sender", filter: (sender) => ({ sender }) },
};

export function facets(onChange) {
  const lists = h(".facet-lists");
  // At a phone's width the counts are folded away behind this.
  const opener = h(
    "button.quiet.facets-opener",
    { "aria-expanded": "false" },
    "Counts by kind, month and sender",
    icon("down"),
  );
  opener.onclick = () => (opener.ariaExpanded = opener.ariaExpanded === "false");
  const element = h("section.facets", { "aria-label": "Counts", hidden: true }, opener, lists);
  const expanded = new Set();

  function show(groups, params) {
    const focused = lists.querySelector(":focus")?.dataset.key;
    const filled = Object.keys(FACETS).filter((name) => groups[name]?.length);
    element.hidden = !filled.length;
    fill(lists, filled.map(facet));
    [...lists.querySelectorAll("button")].find((each) => each.dataset.key === focused)?.focus();

    function facet(name) {
      const all = groups[name];
      const isLong = all.length > FEW + 1;
      const isCut = isLong && !expanded.has(name);
      function onclick() {
        expanded.delete(name) || expanded.add(name);
        show(groups, params);
      }
      const more = isCut ? `Show ${all.length - FEW} more` : "Show fewer";
      return h(
        "div",
        { role: "group", "aria-label": FACETS[name].label },
        h("h2", {}, FACETS[name].label),
        (isCut ? all.slice(0, FEW) : all).map((group) => choice(name, group, params, onChange)),
        isLong && h("button.quiet.facet.facet-more", { onclick, "data-key": name }, more),
      );
    }
  }
  return { element, show };
}

function choice(name, { key, count }, params, onChange) {
  const { filter, words = String } = FACETS[name];
  const isChosen = Object.entries(filter(key)).every(([each, value]) => params[each] === value);
  return h(
    "button.quiet.facet",
    {
      "data-key": `${name} ${key}`,
      "aria-pressed": String(isChosen),
      title: words(key),
      onclick: () => onChange(filter(isChosen ? "" : key)),
    },
    h("span.one-line", { dir: "auto" }, words(key)),
    " ",
    h("span.muted", {}, count.toLocaleString()),
  );
}
