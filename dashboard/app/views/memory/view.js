// The Memory view: the last dream, and the pages of what is remembered.

import { call, latestOnly } from "../../api.js";
import { searchBox } from "../../box.js";
import { fill, h } from "../../dom.js";
import { plural } from "../../format.js";
import { empty, failure, loading, toast } from "../../parts.js";
import { go } from "../../router.js";
import { correctLine, deleteLine, undoDream } from "./changes.js";
import { dreamSummary } from "./dream.js";
import { narrowed } from "./narrow.js";
import { pageCard } from "./page.js";
import { showTurn } from "./turn.js";

// Pages start open until this many lines are on the screen.
const OPEN_LINES = 25;
const FEW_PAGES = 7;
// Drawing no more than these keeps typing quick.
const FIRST_PAGES = 40;

export function memoryView({ signal }) {
  const nextSignal = latestOnly(signal);
  const toggled = new Map();
  let pages;
  let query = "";
  let showsAll = false;
  let isBusy = false;

  const box = searchBox({
    label: "Narrow by a word or a name",
    onType: (q) => go("memory", { q }, { replace: Boolean(query) }),
    onLeave: () => list.querySelector("summary")?.focus(),
    signal,
  });
  const count = h("p.muted.small", { role: "status" });
  const finder = h(".memory-finder", { hidden: true }, box.element, count);
  const dream = h("section.card.memory-dream", { "aria-label": "Last dream", hidden: true });
  const list = h(".memory-pages", {}, loading());
  const title = h("h1", { tabindex: -1 }, "Memory");
  const lead = h(
    "p.muted",
    {},
    "What the agent remembers about you, and where each fact came from.",
  );
  const element = h(".column.stack.memory", {}, h("div", {}, title, lead), dream, finder, list);

  /** Runs one change at a time. After a refusal too, the pages are read again. */
  async function act(change, ...given) {
    if (isBusy) return;
    isBusy = true;
    element.ariaBusy = "true";
    const name = focused()?.closest(".memory-page")?.firstChild.dataset.page;
    const words = await change(...given).catch((error) => error.message);
    if (words && !signal.aborted) {
      await load();
      toast(words);
      const summaries = [...list.querySelectorAll("summary")];
      (summaries.find((each) => each.dataset.page === name) ?? title).focus({
        preventScroll: true,
      });
    }
    isBusy = false;
    element.ariaBusy = null;
  }
  const focused = () => element.getRootNode().activeElement;
  const actions = {
    correct: (page, line) => act(correctLine, page, line),
    remove: (page, line) => act(deleteLine, page, line),
    showTurn: (citation) => act(showTurn, citation),
  };

  async function load() {
    const current = nextSignal();
    const ask = (name) => call(name, {}, current).catch((error) => ({ error }));
    const [remembered, dreamt] = await Promise.all([ask("memory_pages"), ask("memory_dream")]);
    if (current.aborted) return;
    pages = remembered.pages;
    finder.hidden = !pages?.length;
    dream.hidden = !pages;
    if (!pages) return fill(list, failure(remembered.error, load));
    const undo = (last) => act(undoDream, last);
    fill(dream, dreamt.error ? failure(dreamt.error, load) : dreamSummary(dreamt, undo));
    draw();
  }

  function draw() {
    const shown = narrowed(pages, query);
    const total = shown.reduce((sum, page) => sum + page.lines.length, 0);
    const opensAll = Boolean(query.trim()) || pages.length <= FEW_PAGES;
    let lines = 0;
    const cards = shown.slice(0, showsAll ? undefined : FIRST_PAGES).map((page) => {
      const isOpen =
        toggled.get(page.name) ?? (lines < OPEN_LINES && (opensAll || isAboutYou(page)));
      lines += page.lines.length;
      return pageCard(page, { isOpen, onToggle: (now) => toggled.set(page.name, now), actions });
    });
    const more =
      cards.length < shown.length &&
      h("button", { onclick: showAll }, `Show all ${plural(shown.length, "page")}`);
    fill(count, `${plural(total, "fact")} on ${plural(shown.length, "page")}`);
    fill(list, cards.length ? cards : nothing(pages.length > 0), more);
  }

  function showAll() {
    showsAll = true;
    draw();
    list.children[FIRST_PAGES].firstChild.focus();
  }

  load();
  return {
    element,
    update({ q = "" }) {
      box.update(q);
      if (q === query) return;
      query = q;
      showsAll = false;
      toggled.clear();
      // A link between pages is about to be removed, and the focus with it.
      if (list.contains(focused() ?? null)) box.focus();
      if (pages) draw();
    },
  };
}

const isAboutYou = ({ name }) => /^(profile$|lessons\b)/i.test(name);

const nothing = (hasPages) =>
  hasPages
    ? empty("Nothing remembered has those words", h("p", {}, "Try fewer, or other words."))
    : empty(
        "Nothing is remembered yet",
        h("p", {}, "Talk with the agent. What is worth keeping appears here after a dream."),
      );
