// What differs between two versions of a document.

import { call, wasAborted } from "../../api.js";
import { fill, h } from "../../dom.js";
import { fileName, plural } from "../../format.js";
import { failure, loading } from "../../parts.js";
import { placeWords } from "./lines.js";

export function comparison({ from, to, signal, onClose }) {
  const element = h("article.doc-paper.doc-changes");
  const name = (tag, path) => h(tag, { title: path, dir: "auto" }, fileName(path));
  const summary = h(".stack", { role: "status" });
  const names = h("p");
  const list = h("div");
  const more = h("div");
  let round = 0;

  async function load(offset) {
    const own = ++round;
    fill(names, "From ", name("strong", from), " to ", name("strong", to));
    fill(more, loading("Comparing…"));
    if (!offset) [summary, list].forEach((each) => fill(each));
    try {
      const result = await call("document_changes", { path: from, compare: to, offset }, signal);
      if (own !== round) return;
      const { count, changes, note, next_offset } = result;
      const title = changes.length > 0 && h("h3", {}, plural(count, "change"));
      fill(summary, title, note && h("p.muted", {}, note));
      list.append(...changes.map(change));
      fill(more, next_offset && h("button", { onclick: () => load(next_offset) }, "Show more"));
    } catch (error) {
      if (own === round && !wasAborted(error))
        fill(
          more,
          failure(error, () => load(offset)),
        );
    }
  }
  function swap() {
    [from, to] = [to, from];
    load(0);
  }
  load(0);
  const buttons = [
    h("button", { type: "button", onclick: swap }, "Swap"),
    h("button", { type: "button", onclick: onClose }, "Done"),
  ];
  return fill(
    element,
    h(".doc-versions.row", {}, names, h(".row", {}, buttons)),
    summary,
    list,
    more,
  );
}

function change({ places, remarks, removed, added }) {
  const side = (tag, word, pieces) =>
    pieces.length > 0 &&
    h(
      tag,
      { dir: "auto" },
      h("span.for-screen-readers", {}, `${word}: `),
      pieces.map(({ text, is_changed }) => (is_changed ? h("b", {}, text) : text)),
    );
  const label = [...new Set(places.filter(Boolean))].map(placeWords).join(" → ");
  return h(
    ".doc-change",
    {},
    label && h(".doc-label", { dir: "auto" }, h("span.one-line", {}, label)),
    remarks.map((remark) => h("p.muted", { dir: "auto" }, remark)),
    side("del", "Removed", removed),
    side("ins", "Added", added),
  );
}
