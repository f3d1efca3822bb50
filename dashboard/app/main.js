// Puts the app in a shadow root, and shows the view that the address names.

import { call, connect } from "./api.js";
import { fill, h } from "./dom.js";
import { failure, loading, overlays } from "./parts.js";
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
  folders: { label: "Folders", create: foldersView },
  memory: { label: "Memory", create: memoryView, needs: "memory" },
  document: { create: documentView },
};
const STYLES = ["base", ...Object.keys(VIEWS)];
const asset = (path) => new URL(`../${path}`, import.meta.url).href;

/** Runs the app in `host` until `signal` is aborted. `isEmbedded` says that Hermes is around it. */
export async function mount(host, { send, signal, isEmbedded = false }) {
  connect(send);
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
      fill(app, failure(error, start));
    }
  }
  await start();
}

function frame(about, signal, isEmbedded) {
  const offered = Object.entries(VIEWS).filter(([, view]) => !view.needs || about[view.needs]);
  const nav = h("nav", { "aria-label": "recall" });
  const tabs = offered
    .filter(([, view]) => view.label)
    .map(([name, { label }]) => [name, h("a", { href: address(name) }, label)]);
  const content = h(isEmbedded ? "div.view" : "main.view", { tabindex: -1 });
  let shown;

  function route() {
    const { view, params } = current();
    const name = offered.some(([each]) => each === view) ? view : "search";
    if (shown?.name !== name) {
      shown?.left.abort();
      const left = new AbortController();
      const context = { about, signal: AbortSignal.any([left.signal, signal]) };
      shown = { name, left, ...VIEWS[name].create(context) };
      fill(content, shown.element);
      for (const [each, tab] of tabs) tab.ariaCurrent = each === name ? "page" : null;
      if (!isEmbedded) document.title = [VIEWS[name].label, "recall"].filter(Boolean).join(" · ");
    }
    shown.update(params);
  }
  onChange(route, signal);
  queueMicrotask(route);
  const brand = h(
    ".brand",
    {},
    h("img", { src: asset("icon.svg"), alt: "", width: 24 }),
    h("span", {}, "recall"),
  );
  const profile =
    isEmbedded && h(".answered-by.one-line", { title: about.home }, `Profile: ${about.profile}`);
  return [
    h(
      isEmbedded ? "div.top" : "header.top",
      {},
      !isEmbedded && brand,
      fill(
        nav,
        tabs.map(([, tab]) => tab),
      ),
      profile,
    ),
    content,
  ];
}
