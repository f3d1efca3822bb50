// The small parts that every view uses: icons, states, questions and passing messages.

import { fill, h, svg } from "./dom.js";

const ICONS = {
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM20 20l-4-4",
  file: "M14 3H7a1 1 0 0 0-1 1v16a1 1 0 0 0 1 1h11a1 1 0 0 0 1-1V8zM14 3v5h5",
  folder: "M3 6a1 1 0 0 1 1-1h5l2 3h9a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1z",
  mail: "M3 6h18v12H3zM3 7l9 7 9-7",
  table: "M4 5h16v14H4zM4 10h16M10 5v14",
  picture: "M4 5h16v14H4zM4 16l5-5 7 8M15 9h1",
  left: "M15 6l-6 6 6 6",
  right: "M9 6l6 6-6 6",
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  expand: "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  check: "M5 13l4 4 10-10",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  list: "M4 6h16M8 12h12M8 18h12",
  compare: "M4 5h6v14H4zM14 5h6v14h-6z",
  edit: "M4 20l1-4L17 4l3 3L8 19z",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-3",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.5",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const iconButton = (name, label, onclick) =>
  h("button.quiet", { type: "button", "aria-label": label, title: label, onclick }, icon(name));

export const loading = (words = "Loading…") =>
  h(".state.loading", { role: "status" }, h(".spinner"), words);

export const empty = (title, ...more) => h(".state", {}, h("h2", {}, title), more);

export const failure = (error, retry) =>
  h(
    ".state",
    { role: "alert" },
    icon("warning"),
    h("p", {}, error.message),
    retry && h("button", { onclick: retry }, "Try again"),
  );

/** Asks before something that cannot be undone, or that costs something. Resolves to the answer. */
export function confirm({ title, text, action, isDestructive = true }) {
  const dialog = h(
    "dialog",
    { "aria-label": title },
    h(
      ".stack",
      {},
      h("h2", {}, title),
      h("p.muted", {}, text),
      h(
        ".row",
        {},
        h("button", { autofocus: true, onclick: () => dialog.close() }, "Cancel"),
        h(
          isDestructive ? "button.danger" : "button.primary",
          { onclick: () => dialog.close("yes") },
          action,
        ),
      ),
    ),
  );
  return show(dialog).then((answer) => answer === "yes");
}

/** Shows a modal dialog, and resolves to the value that it is closed with. */
export function show(dialog) {
  overlays.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    }),
  );
}

/** Gives a keydown listener with which the up and down arrows move among the `selector` within. */
export const arrowsAmong = (selector) => (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [event.currentTarget, ...event.currentTarget.querySelectorAll(selector)];
  if (!step || !stops.includes(event.target)) return;
  event.preventDefault();
  stops[Math.max(stops.indexOf(event.target) + step, 1)]?.focus();
};

/** Makes `opener` open the popover `panel`. In a shadow root, Escape would lose the focus. */
export function attachMenu(opener, panel) {
  opener.popoverTargetElement = panel;
  panel.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    panel.hidePopover();
    opener.focus();
  });
}

const toastBox = h(".toast", { role: "status" });
export const overlays = h("div", {}, toastBox);
let toastTimer;

/** Cancels any question that is open, for when the person has left its view. */
export function closeDialogs() {
  for (const dialog of overlays.querySelectorAll("dialog")) dialog.close("");
}

export function toast(words) {
  fill(toastBox, words);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(toastBox), 3000 + 40 * words.length);
}
