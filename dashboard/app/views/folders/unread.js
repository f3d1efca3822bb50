// What was not read: each kind with its files, and what would mend it.

import { call, latestOnly, wasAborted } from "../../api.js";
import { fill, h } from "../../dom.js";
import { folderOf } from "../../format.js";
import { failure, icon, toast } from "../../parts.js";
import { drawsChanges } from "./refresh.js";
import { remedies } from "./remedies.js";

const FOR_OCR = ["scan", "picture"];

export function unreadSection({ about, signal, turnOnOcr }) {
  const content = h(".stack");
  const trouble = h("div");
  const element = h("section.unread", { hidden: true }, trouble, content);
  const fresh = latestOnly(signal);
  const opened = new Set();
  let followed, found, hasOcr;

  const show = drawsChanges(content, ({ groups, max_file_mb }) => {
    const known = remedies({ maxFileMb: max_file_mb, home: about.home });
    const order = [...new Set([...Object.keys(known), ...groups.map((each) => each.kind)])];
    const sorted = order.flatMap((kind) => groups.filter((each) => each.kind === kind));
    const row = (each) => {
      const [title, remedy] = known[each.kind] ?? ["Left out", `Because ${each.why}.`];
      if (!FOR_OCR.includes(each.kind)) return group(each, title, remedy);
      if (hasOcr) return group(each, title, "OCR is on, and they are waiting for their turn.");
      return group(each, title, remedy, h("button", { onclick: turnOnOcr }, "Turn on OCR…"));
    };
    const note = groups.length
      ? "What was passed over, in whole or in part, and what would mend it."
      : "Nothing was passed over.";
    return [
      h("div", {}, h("h2", {}, "Not read"), h("p.small.muted", {}, note)),
      groups.length > 0 && h(".box", {}, sorted.map(row)),
    ];
  });

  function group({ kind, count, files }, title, remedy, action) {
    const list = h("ul.files", {}, files.map(fileRow));
    const more = h(
      "button.quiet",
      { onclick: showMore, hidden: files.length >= count },
      "Show more",
    );
    async function showMore() {
      try {
        const { groups } = await call("unread", { kind, offset: list.children.length }, signal);
        const rows = (groups[0]?.files ?? []).map(fileRow);
        list.append(...rows);
        more.hidden = !rows.length || list.children.length >= count;
        rows[0]?.focus();
      } catch (error) {
        if (!wasAborted(error)) toast(error.message);
      }
    }
    const ontoggle = ({ target }) => (target.open ? opened.add(kind) : opened.delete(kind));
    return h(
      "details",
      { open: opened.has(kind), ontoggle },
      h(
        "summary",
        { "data-key": kind },
        icon("right"),
        h("span.about", {}, title),
        h("span.muted.count", {}, count.toLocaleString()),
      ),
      h(".stack", {}, h(".notice.remedy", {}, h("p", {}, remedy), action), list, more),
    );
  }

  async function load() {
    try {
      found = await call("unread", {}, fresh());
      show({ ...found, hasOcr });
      fill(trouble);
    } catch (error) {
      if (wasAborted(error)) return;
      fill(trouble, failure(error, load));
    }
    element.hidden = false;
  }

  /** The names are many, so they are fetched only once a run has ended or a folder has gone. */
  function follow({ folders, forgotten, last_index }) {
    const mark = JSON.stringify([last_index, forgotten.length, folders.length]);
    if (!folders.length || !last_index) element.hidden = true;
    else if (mark !== followed) load();
    followed = mark;
  }

  function setOcr(isOn) {
    hasOcr = isOn;
    if (found) show({ ...found, hasOcr });
  }
  return { element, follow, setOcr };
}

const fileRow = ({ name, label, message, detail }) =>
  h(
    "li",
    { tabindex: -1 },
    h("bdi", {}, name),
    message > 0 && `, message ${message}`,
    h("span.small.muted", {}, " in ", h("bdi", {}, folderOf(label))),
    detail && h("p.small.muted", { dir: "auto" }, detail[0].toUpperCase() + detail.slice(1)),
  );
