// The box of Search, Browse and Memory, which decides when typing has become another search.

import { h } from "./dom.js";
import { icon, iconButton } from "./parts.js";

// Words that stood this long were a search of their own, which Back returns to.
const SETTLED_MS = 1500;

/** Calls `onType(text, isSameSearch)`, `onLeave()` for Enter or ArrowDown, `onShortcut()` for /. */
export function searchBox({ label, onType, onLeave, onShortcut, signal }) {
  const input = h("input", {
    type: "search",
    dir: "auto",
    placeholder: label,
    "aria-label": label,
    "aria-keyshortcuts": "/",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "search",
  });
  const clear = iconButton("close", "Clear the search", () => {
    input.value = "";
    input.focus();
    edited();
  });
  const shortcut = h("kbd", { "aria-hidden": "true" }, "/");
  let last; // the edit before this one, unless something else has happened since

  function edited() {
    const [text, time] = [input.value, performance.now()];
    const isLonger = last && text.startsWith(last.text);
    const isMended = last && time - last.time < SETTLED_MS && (!text || text[0] === last.text[0]);
    const isCleared = last && !text && last.text.length > 1;
    last = { text, time };
    onType(text, Boolean(isLonger || (isMended && !isCleared)));
  }
  input.addEventListener("input", edited);
  input.addEventListener("blur", () => (last = undefined));
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || !["ArrowDown", "Enter"].includes(event.key)) return;
    event.preventDefault();
    onLeave();
  });

  function focusOnSlash(event) {
    const [target] = event.composedPath();
    const isTaken = target.isContentEditable || target.closest?.("input, textarea, select, dialog");
    if (event.key !== "/" || event.ctrlKey || event.metaKey || isTaken) return;
    event.preventDefault();
    onShortcut?.();
    input.focus();
    input.select();
  }
  addEventListener("keydown", focusOnSlash, { signal });

  function update(text) {
    clear.hidden = !text;
    if (input.value === text) return;
    input.value = text;
    last = undefined;
  }
  const element = h(".search-box", { role: "search" }, icon("search"), input, shortcut, clear);
  return { element, update, focus: () => input.focus(), text: () => input.value };
}
