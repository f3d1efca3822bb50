// The Search view: a box and filters, the results, and the chosen document beside them.

import { searchBox } from "../../box.js";
import { fill, h } from "../../dom.js";
import { NO_FILTERS, filterArguments, filterBar, filtersOf } from "../../filters.js";
import { plural } from "../../format.js";
import { failure, icon, loading, toast } from "../../parts.js";
import { address, go } from "../../router.js";
import { documentPane } from "../document/view.js";
import { resultList } from "./list.js";
import { miss, remarkList } from "./miss.js";
import { oneAtATime } from "./requests.js";
import { resultItem } from "./result.js";

// Opening a document costs more than a search, so it waits for a pause in the keys.
const PANE_DELAY_MS = 200;
const TWO_COLUMNS_WIDTH = 820; // as in search.css

export function searchView({ signal }) {
  let params; // of the address
  let answer; // to the address's search; undefined while that is awaited
  let paneTimer;
  let inPane;
  let isLeavingBox; // Enter came before the results

  const searchOf = ({ q, ...rest }) => ({ q, ...filtersOf(rest) });
  const isNarrow = () => element.clientWidth < TWO_COLUMNS_WIDTH;
  const refine = (changes, replace) =>
    go("search", searchOf({ ...params, ...changes }), { replace });
  const choose = ({ path, where, offset }, replace) =>
    go("search", { ...searchOf(params), path, where, offset }, { replace });

  const ask = oneAtATime("results", signal);
  const box = searchBox({
    label: "Search your documents",
    onType: (q, isSameSearch) => refine({ q }, isSameSearch),
    onLeave: () => (answer ? list.focus() : (isLeavingBox = true)),
    onShortcut: () => isNarrow() && params.path && refine(),
    signal,
  });
  const filters = filterBar({ onChange: refine, signal });
  const list = resultList({ onStep: (hit) => isNarrow() || choose(hit, true), onTop: box.focus });
  const pane = documentPane({ signal, onMove });
  const status = h(".for-screen-readers", { role: "status" });
  const more = h("button.search-more", { onclick: loadMore }, "More results");
  const above = h("div", {}, loading());
  const found = h(".search-found", {}, above, list.element, more);
  const back = h("button.quiet.search-back", { onclick: () => refine() }, icon("left"), "Results");
  const blank = h(".state.search-blank", {}, icon("file"), "What you find is shown here.");
  const element = h(
    ".search",
    {},
    h(
      ".search-side",
      {},
      h("h1.for-screen-readers", {}, "Search"),
      h(".search-top", {}, box.element, filters.element, status),
      found,
    ),
    h(
      ".search-pane",
      { onkeydown: leavePane },
      back,
      blank,
      h(".search-document", {}, pane.element),
    ),
  );
  more.hidden = true;
  const resized = new ResizeObserver(() => params && showChosen());
  resized.observe(element);
  signal.addEventListener("abort", () => {
    resized.disconnect();
    clearTimeout(paneTimer);
  });

  function update(given) {
    const before = params;
    params = given;
    box.update(params.q ?? "");
    filters.update(params);
    element.classList.toggle("has-choice", Boolean(params.path));
    if (!before || address("", searchOf(before)) !== address("", searchOf(params))) search();
    else if (isNarrow() && before.path && !params.path) list.focus();
    if (!before && !params.q && !params.path) box.focus();
    // On a phone the list is now hidden, and it keeps the choice for the way back.
    if (params.path || !isNarrow()) showChosen();
    if (isNarrow() && params.path && !before?.path) pane.element.focus();
  }

  function request(offset, onAnswer, onError) {
    ask({ query: params.q, ...filterArguments(params), offset }, onAnswer, onError);
  }

  function search() {
    answer = undefined;
    isLeavingBox = false;
    found.ariaBusy = "true";
    clearTimeout(paneTimer);
    request(0, showAnswer, (error) => show(failure(error, search), []));
  }

  function showAnswer(given) {
    answer = given;
    const { results, find, remarks, next_offset } = answer;
    const heading = !find && h("h2.search-heading", {}, "Recent documents");
    const clearFilters = () => {
      refine(NO_FILTERS);
      box.focus();
    };
    show(
      results.length ? [remarkList(remarks), heading] : miss(answer, params, clearFilters),
      results,
    );
    const count = `${next_offset ? "Over " : ""}${plural(results.length, "result")}.`;
    fill(status, [count, ...remarks.map(({ text }) => text)].join(" "));
    showChosen(inPane ? PANE_DELAY_MS : 0);
    if (isLeavingBox) list.focus();
  }

  function show(words, hits) {
    fill(above, words);
    list.replace(hits.map(row));
    found.ariaBusy = null;
    found.scrollTop = 0;
    more.hidden = !answer?.next_offset;
    element.classList.toggle("has-results", hits.length > 0);
    element.classList.toggle("is-recent", !answer?.find);
  }

  function loadMore() {
    if (!answer) return;
    function append({ results, next_offset }) {
      answer.next_offset = next_offset;
      more.hidden = !next_offset;
      list.append(results.map(row));
      showChosen();
    }
    request(answer.next_offset, append, (error) => toast(error.message));
  }

  const row = (hit) => ({ hit, item: resultItem(hit, linkTo, !answer.find) });

  function linkTo(selector, place, ...children) {
    function onclick(event) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      choose(place, !isNarrow());
      showChosen(0);
      if (event.detail === 0) pane.element.focus(); // by keyboard
    }
    const href = address("search", { ...searchOf(params), ...place });
    return h(selector, { href, onclick }, children);
  }

  function showChosen(delay = PANE_DELAY_MS / 2) {
    if (!answer || (isNarrow() && !params.path)) return;
    const hit = list.choose(params);
    const { path, where, offset } = params.path ? params : (hit ?? {});
    const drafts = hit?.versions && [hit.path, ...hit.versions];
    const versions = drafts?.filter((each) => each !== path);
    clearTimeout(paneTimer);
    if (!path) return;
    const folder = path === hit?.path ? hit.folder : undefined;
    const place = { path, folder, where, offset, find: answer.find, versions };
    paneTimer = setTimeout(() => pane.show((inPane = place)), delay);
  }

  function onMove({ where, offset }) {
    // The pane may still have a document of the search before this one.
    if (answer) choose({ path: inPane.path, where, offset }, true);
  }

  function leavePane(event) {
    const isTaken = event.defaultPrevented || event.target.closest("dialog, input, [popover]");
    if (event.key !== "Escape" || isTaken) return;
    if (isNarrow()) refine();
    else list.focus();
  }
  return { element, update };
}
