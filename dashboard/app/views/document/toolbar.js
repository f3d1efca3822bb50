// The pane's name, buttons and counters. They are built once, so that focus stays where it is.

import { fill, h } from "../../dom.js";
import { fileName, folderOf, iconNameFor } from "../../format.js";
import { arrowsAmong, attachMenu, icon, iconButton } from "../../parts.js";

export function toolbar(on) {
  const title = h(".doc-title");
  const outline = menu("list", "Outline");
  const versions = menu("compare", "Compare with another version");
  const download = iconButton("download", "Download the file", on.download);
  const alone = h("a.button.quiet", { "aria-label": "Open by itself", title: "Open by itself" });
  const modes = ["picture", "text"].map((mode) =>
    h(
      "button",
      { type: "button", onclick: () => on.mode(mode) },
      mode === "text" ? "Text" : "Page",
    ),
  );
  const modeSwitch = h(".doc-switch", { role: "group", "aria-label": "Show as" }, modes);
  const pages = stepper("page", ["left", "←"], ["right", "→"], on.page);
  const matches = stepper("match", ["up", "P"], ["down", "N"], on.match);
  const zoomLabel = h("button.quiet", { title: "Fit (0)", onclick: () => on.zoom(0) });
  const zoomButton = (sign, label, step) =>
    h("button.quiet", { "aria-label": label, title: label, onclick: () => on.zoom(step) }, sign);
  const zoom = h(
    ".doc-stepper.doc-zoom",
    {},
    zoomButton("−", "Zoom out", -1),
    zoomLabel,
    zoomButton("+", "Zoom in", 1),
  );
  const finder =
    on.find &&
    h("input", { type: "search", placeholder: "Find", "aria-label": "Find in the document" });
  const form =
    finder &&
    h("form", { onsubmit: (event) => (event.preventDefault(), on.find(finder.value)) }, finder);
  const bar = h(".doc-bar", {}, modeSwitch, pages.element, zoom, form, matches.element);
  const actions = h(
    ".doc-actions",
    {},
    outline.element,
    versions.element,
    iconButton("copy", "Copy a citation", on.cite),
    download,
    !on.find && fill(alone, icon("expand")),
  );
  let named;

  function update(state) {
    const { path } = state;
    if (named !== path) {
      const name = h("h2.one-line", { dir: "auto", title: fileName(path) }, fileName(path));
      const folder = h("p.one-line.muted.small", { title: path }, state.folder ?? folderOf(path));
      fill(title, icon(iconNameFor({ path })), h("div", {}, name, folder));
      named = path;
    }
    alone.href = state.address;
    download.hidden = !state.canDownload;
    outline.update(state.outline, ({ title, level }) => [title, level], on.heading);
    versions.update(state.versions, (other) => [fileName(other), 1, folderOf(other)], on.compare);
    bar.hidden = state.mode === "changes";
    modeSwitch.hidden = !state.hasBoth;
    modes.forEach((each, n) => (each.ariaPressed = (state.mode === "text") === (n === 1)));
    pages.update(state.page);
    matches.update(state.match);
    fill(zoomLabel, `${Math.round(state.zoom * 100)}%`);
  }
  return {
    element: [h(".doc-head", {}, title, actions), bar],
    update,
    showFind: (words) => finder && (finder.value = words),
  };
}

function stepper(noun, [backIcon, backKey], [onIcon, onKey], onStep) {
  const back = iconButton(backIcon, `Previous ${noun}`, () => onStep(-1));
  const next = iconButton(onIcon, `Next ${noun}`, () => onStep(1));
  back.title += ` (${backKey})`;
  next.title += ` (${onKey})`;
  const label = h("span.one-line", { role: "status" });
  const element = h(`.doc-stepper.doc-${noun}-stepper`, {}, back, label, next);
  function update(state) {
    element.hidden = !state;
    if (!state) return;
    if (label.textContent !== state.words) fill(label, state.words);
    back.hidden = next.hidden = !state.hasBack && !state.hasNext;
    // Not `disabled`, which would drop the focus at the last page.
    back.ariaDisabled = !state.hasBack;
    next.ariaDisabled = !state.hasNext;
  }
  return { element, update };
}

function menu(iconName, label) {
  const opener = iconButton(iconName, label);
  const panel = h(".doc-menu", { popover: true, role: "dialog", "aria-label": label });
  const element = h("div", {}, opener, panel);
  attachMenu(opener, panel);
  panel.addEventListener("keydown", arrowsAmong("button"));
  let build;
  panel.addEventListener("beforetoggle", ({ newState }) => {
    if (newState !== "open") return;
    const { right, bottom } = opener.getBoundingClientRect();
    panel.style.left = `${Math.max(8, right - 320)}px`;
    panel.style.top = `${bottom + 6}px`;
    fill(panel, h("h3", {}, label), build());
    panel.querySelector("button").autofocus = true;
  });
  function update(items, describe, onChoose) {
    element.hidden = !items.length;
    build = () =>
      items.map((item) => {
        const [words, level, more] = describe(item);
        const style = { paddingInlineStart: `${Math.min(level, 5) * 12}px` };
        const onclick = () => (panel.hidePopover(), onChoose(item));
        return h(
          "button.quiet",
          { type: "button", dir: "auto", style, onclick },
          words,
          more && h("span.muted.small.one-line", {}, more),
        );
      });
  }
  return { element, update };
}
