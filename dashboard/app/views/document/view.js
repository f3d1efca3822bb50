import { call, latestOnly, wasAborted } from "../../api.js";
import { fill, h } from "../../dom.js";
import { fileName } from "../../format.js";
import { failure, loading } from "../../parts.js";

export function documentView({ signal }) {
  const pane = documentPane({ signal });
  return { element: pane.element, update: pane.show };
}

/** Shows one document. `show({path, where, offset, find, versions})` may be called again and again. */
export function documentPane({ signal }) {
  const element = h("section.doc", { "aria-label": "Document", tabindex: -1 });
  const next = latestOnly(signal);
  async function show({ path, where, offset }) {
    fill(element, loading());
    try {
      const { text } = await call("open", { path, where, offset }, next());
      const body = h(".doc-body", { tabindex: 0, dir: "auto" }, text);
      fill(element, h("h2", {}, fileName(path)), body);
    } catch (error) {
      if (!wasAborted(error)) fill(element, failure(error));
    }
  }
  return { element, show };
}
