// The list of results: which one is chosen, and moving through them by keyboard.

import { fill, h } from "../../dom.js";

const messageOf = (where) => /^message \d+/.exec(where ?? "")?.[0];

/** `onStep(hit)` is called when an arrow reaches a result, and `onTop()` above the first. */
export function resultList({ onStep, onTop }) {
  const element = h("ol.results", { "aria-label": "Results", onkeydown });
  let rows = []; // each is {hit, item}
  let chosen;

  function onkeydown(event) {
    const at = rows.findIndex(({ item }) => item.contains(event.target));
    const last = rows.length - 1;
    const to = { ArrowDown: Math.min(at + 1, last), ArrowUp: at - 1, Home: 0, End: last }[
      event.key
    ];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (to < 0) return onTop();
    focus(rows[to]);
  }

  function focus(row = chosen ?? rows[0]) {
    row?.item.firstChild.focus({ preventScroll: true });
    row?.item.scrollIntoView({ block: "nearest" });
    if (row && row !== chosen) onStep(row.hit);
  }

  /** Marks the result that has this place, or with no path the first, and returns its hit. */
  function choose({ path, where }) {
    const ofTheFile = rows.filter(({ hit }) => !path || hit.path === path);
    const ofTheMessage = ofTheFile.find(({ hit }) => messageOf(hit.where) === messageOf(where));
    const isKin = ({ hit }) => hit.copies?.includes(path) || hit.versions?.includes(path);
    chosen = (path && ofTheMessage) || ofTheFile[0] || rows.find(isKin);
    for (const row of rows) {
      row.item.firstChild.ariaCurrent = row === chosen ? "true" : null;
      // Tab stops in one result only, so that the document is never far.
      const tabIndex = row === (chosen ?? rows[0]) ? 0 : -1;
      for (const stop of row.item.querySelectorAll("a, summary")) stop.tabIndex = tabIndex;
    }
    return chosen?.hit;
  }

  function replace(given) {
    rows = given;
    fill(
      element,
      rows.map(({ item }) => item),
    );
  }

  function append(given) {
    rows.push(...given);
    element.append(...given.map(({ item }) => item));
    if (given.length) focus(given[0]);
  }
  return { element, replace, append, choose, focus };
}
