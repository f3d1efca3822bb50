// The paths that were removed or forgotten, and the way to bring one back.

import { h } from "../../dom.js";
import { icon } from "../../parts.js";
import { drawsChanges } from "./refresh.js";

export function forgottenSection({ bringBack }) {
  const element = h("section.stack");
  const row = (each) =>
    h(
      "li.item",
      {},
      h("p.about", { dir: "auto" }, each.label),
      each.exists
        ? h(
            "button.quiet",
            {
              "aria-label": `Bring back ${each.label}`,
              "data-key": each.path,
              onclick: () => bringBack(each),
            },
            icon("undo"),
            "Bring back",
          )
        : h("span.small.muted", {}, "No longer there"),
    );
  const show = drawsChanges(element, (paths) =>
    paths.length
      ? [
          h(
            "div",
            {},
            h("h2", {}, "Forgotten"),
            h("p.small.muted", {}, "These stay out, even inside a folder that is indexed."),
          ),
          h("ul.box.compact", {}, paths.map(row)),
        ]
      : [],
  );
  return { element, show };
}
