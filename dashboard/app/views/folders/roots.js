// The remembered folders, each with its counts and its progress.

import { fill, h } from "../../dom.js";
import { plural } from "../../format.js";
import { icon } from "../../parts.js";
import { address } from "../../router.js";

const TROUBLES = {
  offline: ["Offline", "It is missing, or its drive is not connected. What was read is kept."],
  unlistable: [
    "No permission",
    "The system does not let recall look inside. Allow it, then update.",
  ],
};

export function rootList(actions) {
  const element = h("ul.box", { "aria-label": "Indexed folders" });
  let rows = new Map();

  function show(folders) {
    const before = rows;
    rows = new Map(folders.map((each) => [each.path, before.get(each.path) ?? row(each, actions)]));
    // Rows stay in place, so that the focus does.
    for (const [path, each] of before) if (!rows.has(path)) each.element.remove();
    for (const [path, each] of rows) if (!before.has(path)) element.append(each.element);
    for (const each of folders) rows.get(each.path).show(each);
  }
  return { element, show };
}

function row(folder, { update, remove }) {
  const { path, name, label, is_file, is_notes } = folder;
  const [badge, facts] = [h("span.badge"), h("p.small.muted")];
  const bar = h("progress", { "aria-label": `Indexing ${name}` });
  const button = (words, onclick) =>
    h("button.quiet", { "aria-label": `${words} ${name}`, onclick }, words);
  const updateButton = button("Update", () => updateButton.ariaDisabled || update(folder));
  const href = is_file ? address("document", { path }) : address("browse", { folder: path });
  const element = h(
    "li.item",
    {},
    icon(is_file ? "file" : "folder"),
    h(
      ".about",
      {},
      h(".row", {}, h("a.name", { href, dir: "auto" }, name), badge),
      h("p.small.muted", { dir: "auto" }, label, is_notes && " · your notes"),
      facts,
      bar,
    ),
    h(".actions", {}, updateButton, !is_notes && button("Remove", () => remove(folder))),
  );

  function show(now) {
    const { files, messages, name_only, to_read, for_ocr, state, is_indexing } = now;
    const [trouble, advice] = TROUBLES[state] ?? [];
    const isWorking = !trouble && (is_indexing || state === "pending");
    const all = files + messages;
    badge.className = `badge ${trouble ? "trouble" : isWorking ? "working" : ""}`;
    fill(badge, trouble ?? (is_indexing ? "Indexing" : isWorking ? "Pending" : "Up to date"));
    const counts = [
      plural(files, "file"),
      messages && plural(messages, "message"),
      to_read && `${to_read.toLocaleString()} still to read`,
      is_indexing && for_ocr && `${for_ocr.toLocaleString()} waiting for OCR`,
      name_only && `${name_only.toLocaleString()} found by name only`,
    ];
    const summary = isWorking && !all ? "Looking for files…" : counts.filter(Boolean).join(" · ");
    fill(facts, summary, advice && `. ${advice}`);
    bar.hidden = !(isWorking && (is_indexing || to_read));
    if (to_read && to_read < all) Object.assign(bar, { max: all, value: all - to_read });
    else bar.removeAttribute("value");
    updateButton.ariaDisabled = is_indexing ? "true" : null;
  }
  return { element, show };
}
