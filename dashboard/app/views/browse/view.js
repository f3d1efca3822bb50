// The Browse view: every document that fits some words and filters, with counts and totals.

import { call, download, latestOnly, wasAborted } from "../../api.js";
import { searchBox } from "../../box.js";
import { fill, h } from "../../dom.js";
import { filterArguments, filterBar, filtersOf } from "../../filters.js";
import { KINDS, plural } from "../../format.js";
import { empty, failure, icon, loading, toast } from "../../parts.js";
import { address, go } from "../../router.js";
import { facets } from "./facets.js";
import { rememberPlace, rememberedPlace } from "./place.js";
import { documentTable, orderOf } from "./table.js";
import { thumbnails } from "./thumbnails.js";
import { caveats, totals } from "./totals.js";

// A call costs a pass over all that fits. So there are two at most: these rows, and then all.
const FIRST_ROWS = 300;
const TYPING_PAUSE_MS = 250;
const EXTENSIONS = Object.fromEntries(
  Object.entries(KINDS).map(([kind, [, all]]) => [kind, all.split(" ")]),
);

export function browseView({ about, signal }) {
  let params, typing, shownAddress, needsRest;
  const nextSignal = latestOnly(signal);
  const change = (changes, options) =>
    go("browse", { ...params, q: box.text(), ...changes }, options);

  const box = searchBox({
    label: "Only documents with these words",
    signal,
    onLeave: () => table.focus(0),
    onType() {
      clearTimeout(typing);
      typing = setTimeout(() => change({}, { replace: Boolean(params.q) }), TYPING_PAUSE_MS);
    },
  });
  const filters = filterBar({ onChange: change, signal });
  const counts = facets(change);
  const count = h("h1", { "aria-live": "polite" }, "Documents");
  const exporter = h(
    "button",
    { onclick: exportAll, hidden: true },
    icon("download"),
    "Export CSV",
  );
  const summary = h(".stack");
  const state = h("div", {}, loading());
  const element = h(".browse");
  const table = documentTable({
    scroller: element,
    pictures: !about.is_remote && thumbnails(signal),
    onSort: change,
    onTop: box.focus,
    onOpen: (index) => rememberPlace({ top: table.scrolled(), index }),
    onNearEnd: () => needsRest && load({ isRest: true }),
    signal,
  });
  const results = h(".browse-results.stack", {}, summary, state, table.element);
  fill(
    element,
    h(
      ".browse-layout",
      {},
      h(".browse-bar", {}, box.element, filters.element),
      counts.element,
      h(".browse-main.stack", {}, h(".browse-heading", {}, count, exporter), results),
    ),
  );
  element.addEventListener("scrollend", () => rememberPlace({ top: table.scrolled() }));
  signal.addEventListener("abort", () => clearTimeout(typing));

  const listArguments = () => ({ words: params.q, ...filterArguments(params), ...orderOf(params) });

  async function load({ isRest = false, place } = {}) {
    needsRest = false;
    const isDeep = place && table.rowsWithin(place.top) > FIRST_ROWS;
    const limit = isRest || isDeep ? 0 : FIRST_ROWS;
    results.ariaBusy = !isRest;
    try {
      const asked = { ...listArguments(), kinds: EXTENSIONS, limit };
      const list = await call("browse", asked, nextSignal());
      if (!isRest) table.toTop();
      show(list);
      if (place) table.restore(place);
    } catch (error) {
      if (wasAborted(error)) return;
      show({ error, total: 0, rows: [], sums: {}, groups: {}, notes: [] });
    }
    results.ariaBusy = false;
  }

  function show(list) {
    needsRest = list.rows.length < list.total;
    fill(count, list.error ? "Documents" : plural(list.total, "document"));
    exporter.hidden = !list.total;
    const isNarrowed = params.q || Object.keys(filtersOf(params)).length;
    const hasNoIndex = !list.total && !isNarrowed;
    const isOpen = summary.querySelector("details")?.open;
    fill(summary, totals(list), !hasNoIndex && caveats(list, isOpen));
    fill(state, list.error ? failure(list.error, () => load()) : nothing(isNarrowed));
    state.hidden = list.total > 0;
    counts.show(list.groups, params);
    table.show(list, params);
  }

  async function exportAll() {
    if (exporter.ariaBusy === "true") return;
    exporter.ariaBusy = true;
    await download("export", listArguments()).catch((error) => toast(error.message));
    exporter.ariaBusy = false;
  }

  function update(given) {
    params = given;
    if (shownAddress === address("browse", params)) return;
    shownAddress = address("browse", params);
    clearTimeout(typing);
    box.update(params.q ?? "");
    filters.update(params);
    load({ place: rememberedPlace() });
  }
  return { element, update };
}

const nothing = (isNarrowed) =>
  isNarrowed
    ? empty(
        "No document fits",
        h("p", {}, "A document is listed only if it has every word and passes every filter."),
        h("a.button", { href: address("browse") }, "Show all documents"),
      )
    : empty(
        "Nothing here yet",
        h("p", {}, "Add a folder, and its documents are listed here."),
        h("a.button.primary", { href: address("folders") }, "Add a folder"),
      );
