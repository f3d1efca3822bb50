// The dialog for choosing a folder: a likely one, one found by looking, or a typed path.

import { call, latestOnly, wasAborted } from "../../api.js";
import { fill, h } from "../../dom.js";
import { arrowsAmong, icon, iconButton, loading, show } from "../../parts.js";

/** `add(path)` may reject, and the dialog then stays to say why. Resolves to whether it added. */
export async function pickFolder({ likely, add, signal }) {
  const fresh = latestOnly(signal);
  const field = h("input", {
    "aria-label": "Folder",
    placeholder: "Type a path",
    autofocus: true,
    autocapitalize: "off",
    spellcheck: "false",
    oninput: () => fill(problem),
  });
  const up = iconButton("up", "Up one folder", () => place?.parent && open(place.parent));
  const list = h(".choices", { tabindex: -1, role: "group", "aria-label": "Folders" }, loading());
  list.addEventListener("keydown", arrowsAmong("button"));
  const problem = h("p.small.danger", { role: "alert" });
  const lookInside = (event) => (event.preventDefault(), open(field.value.trim()));
  const dialog = h(
    "dialog.picker",
    { "aria-label": "Add a folder" },
    h(
      ".stack",
      {},
      h("h2", {}, "Add a folder"),
      h("form.place", { onsubmit: lookInside }, up, field, h("button", {}, "Open")),
      list,
      problem,
      h(
        ".row",
        {},
        h("button", { onclick: () => dialog.close() }, "Cancel"),
        h("button.primary", { onclick: accept }, "Add this folder"),
      ),
    ),
  );
  let place, home;

  /** With no path it shows the home, and chooses nothing. */
  async function open(path = "") {
    try {
      place = await call("subfolders", { path }, fresh());
    } catch (error) {
      if (wasAborted(error)) return;
      if (!place) fill(list);
      return fill(problem, error.message);
    }
    if (path) field.value = place.label;
    else home = place.path;
    const hadFocus = list.matches(":focus-within");
    const first = place.path === home ? likely : [];
    const others = place.folders.filter(({ path }) => !first.some((each) => each.path === path));
    fill(
      list,
      first.length > 0 && [
        h("h3", {}, "Likely places"),
        first.map((each) => choice(each, each.label)),
      ],
      h("h3", { dir: "auto" }, place.path === home ? "In your home folder" : `In ${place.name}`),
      others.map((each) => choice(each, each.is_indexed && "Indexed")),
      !others.length && h("p.small.muted", {}, "There are no more folders in it."),
      place.more > 0 && h("p.small.muted", {}, `For ${place.more} more, type the path.`),
    );
    fill(problem);
    up.ariaDisabled = place.parent ? null : "true";
    list.scrollTop = 0;
    if (hadFocus) list.focus();
  }

  const choice = ({ path, name, is_mail }, aside) =>
    h(
      "button.quiet",
      { onclick: () => open(path) },
      icon(is_mail ? "mail" : "folder"),
      h("span.one-line", { dir: "auto" }, name),
      h("span.one-line.small.muted.aside", {}, aside),
      icon("right"),
    );

  async function accept() {
    try {
      await add(field.value.trim());
      dialog.close("added");
    } catch (error) {
      fill(problem, error.message);
    }
  }

  signal.addEventListener("abort", () => dialog.close());
  open();
  return (await show(dialog)) === "added";
}
