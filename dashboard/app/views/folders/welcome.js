// What a person sees while nothing is indexed: the likely folders, none of them read unasked.

import { h } from "../../dom.js";
import { icon } from "../../parts.js";
import { drawsChanges } from "./refresh.js";

const PROMISE =
  "Choose a folder, and recall makes the documents in it searchable. It reads only what you " +
  "choose, keeps its index on this computer, and never changes a file.";

export function welcome({ add, pick }) {
  const element = h(".stack.welcome");
  const show = drawsChanges(element, (likely) => [
    h("p.muted", {}, PROMISE),
    likely.length > 0 && likelyList(likely, add),
    h(
      likely.length ? "button" : "button.primary",
      { onclick: pick, "data-key": "pick" },
      icon("folder"),
      likely.length ? "Choose another folder…" : "Choose a folder…",
    ),
  ]);
  return { element, show };
}

function likelyList(likely, add) {
  const row = (folder) =>
    h(
      "li.item",
      {},
      icon(folder.is_mail ? "mail" : "folder"),
      h(
        ".about",
        {},
        h("p.name", {}, folder.name),
        h("p.small.muted", { dir: "auto" }, folder.label),
      ),
      h("button", { "aria-label": `Add ${folder.label}`, onclick: () => add(folder) }, "Add"),
    );
  return h("ul.box", { "aria-label": "Likely folders" }, likely.map(row));
}
