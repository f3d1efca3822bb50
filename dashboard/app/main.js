// Puts the app in a shadow root, and shows the view that the address names.

import { call, connect } from "./api.js";
import { fill, h } from "./dom.js";
import { fileName } from "./format.js";
import { closeDialogs, failure, loading, overlays } from "./parts.js";
import { address, current, onChange } from "./router.js";
import { browseView } from "./views/browse/view.js";
import { documentView } from "./views/document/view.js";
import { foldersView } from "./views/folders/view.js";
import { memoryView } from "./views/memory/view.js";
import { searchView } from "./views/search/view.js";

// A view is given `{about, signal}` and returns `{element, update}`. `update(params)` is called
// whenever the address changes, and `signal` is aborted when the person leaves the view.
const VIEWS = {
  search: { label: "Search", create: searchView },
  browse: { label: "Browse", create: browseView },
  folders: { label: "Folders", create: foldersView, isOffered: (about) => !about.is_remote },
  memory: {
    label: "Memory",
    create: memoryView,
    isOffered: (about) => about.memory && !about.is_remote,
  },
  document: { create: documentView },
};
const STYLES = ["base", ...Object.keys(VIEWS)];
const asset = (path) => new URL(`../${path}`, import.meta.url).href;

/** Runs the app in `host` until `signal` is aborted. With `isEmbedded`, Hermes is around it. */
export async function mount(host, { send, unauthorized, signal, isEmbedded = false }) {
  connect(send, unauthorized);
  signal.addEventListener("abort", closeDialogs);
  const app = h(".app", { hidden: true }, loading());
  const links = STYLES.map((name) =>
    h("link", { rel: "stylesheet", href: asset(`styles/${name}.css`) }),
  );
  fill(host.shadowRoot ?? host.attachShadow({ mode: "open" }), links, app);
  await Promise.all(
    links.map((link) => new Promise((done) => (link.onload = link.onerror = done))),
  );
  app.hidden = false;

  async function start() {
    try {
      fill(app, frame(await call("about", {}, signal), signal, isEmbedded), overlays);
    } catch (error) {
      if (!signal.aborted) fill(app, failure(error, start));
    }
  }
  await start();
}

function frame(about, signal, isEmbedded) {
  const offered = Object.keys(VIEWS).filter((name) => VIEWS[name].isOffered?.(about) ?? true);
  const labelled = offered.filter((name) => VIEWS[name].label);
  const tabs = labelled.map((name) => h("a", { href: address(name) }, VIEWS[name].label));
  // Hermes's page has its own landmarks and title.
  const content = h(isEmbedded ? "section.view" : "main.view", { tabindex: -1 });
  let shown;

  function enter(name) {
    closeDialogs();
    shown?.left.abort();
    const left = new AbortController();
    const context = { about, signal: AbortSignal.any([left.signal, signal]) };
    shown = { name, left, ...VIEWS[name].create(context) };
    fill(content, shown.element).scrollTop = 0;
    content.ariaLabel = VIEWS[name].label ?? "Document";
    tabs.forEach((tab, index) => (tab.ariaCurrent = labelled[index] === name ? "page" : null));
  }

  function route() {
    if (signal.aborted) return;
    const { view, params } = current();
    const [name, last] = [offered.includes(view) ? view : "search", shown?.name];
    if (name !== last) enter(name);
    shown.update(params);
    if (!isEmbedded) document.title = titleOf(name, params);
    const hasFocus = content.contains(content.getRootNode().activeElement);
    if (last && name !== last && !hasFocus) content.focus();
  }
  onChange(route, signal);
  queueMicrotask(route);

  const nav = h("nav", { "aria-label": "recall" }, tabs);
  if (!isEmbedded) return [h("header.top", {}, brand(), nav), content];
  const profile = h(".answered-by.one-line", { title: about.home }, `Profile: ${about.profile}`);
  return [h(".top", {}, nav, profile), content];
}

const brand = () =>
  h(
    ".brand",
    {},
    h("img", { src: asset("icon.svg"), alt: "", width: 24 }),
    h("span", {}, "recall"),
  );

function titleOf(name, { q, path }) {
  const subject = name === "document" ? path && fileName(path) : q;
  return [subject, VIEWS[name].label, "recall"].filter(Boolean).join(" · ");
}
