// Keeps the view current without disturbing the person who is reading it.

import { fill } from "../../dom.js";

const BUSY_MS = 700;
const IDLE_MS = 5000;

/** Runs `load` now, and again later: soon if it resolves to true. Gives a function to run it. */
export function poll(load, signal) {
  let timer;
  async function run() {
    const isBusy = await load();
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(whenVisible, isBusy ? BUSY_MS : IDLE_MS);
  }
  const whenVisible = () => document.hidden || run();
  document.addEventListener("visibilitychange", whenVisible, { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
  run();
  return run;
}

/** Gives a function that fills the element with `draw(data)`, if the data has changed. */
export function drawsChanges(element, draw) {
  let last;
  return (data) => {
    if (last === (last = JSON.stringify(data))) return;
    const key = element.querySelector(":focus")?.dataset.key;
    fill(element, draw(data));
    if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus();
  };
}
