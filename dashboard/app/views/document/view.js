// The document pane, which stands beside search results, and the view that has it alone.

import { call, download, latestOnly, wasAborted } from "../../api.js";
import { fill, h } from "../../dom.js";
import { fileName } from "../../format.js";
import { empty, failure, icon, loading, toast } from "../../parts.js";
import { address, current, go } from "../../router.js";
import { comparison } from "./changes.js";
import { pictureQueue } from "./picture.js";
import { Reader } from "./reader.js";
import { remoteText } from "./text.js";
import { toolbar } from "./toolbar.js";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];

export function documentView({ signal }) {
  const change = (changes, options) => go("document", { ...current().params, ...changes }, options);
  const pane = documentPane({
    signal,
    onMove: (place) => change(place, { replace: true }),
    onFind: (find) => change({ find, where: "", offset: "" }),
    onCompare: (compare) => change({ compare }),
  });
  const element = h(".doc-view");
  const missing = empty("No document is chosen", h("a", { href: address("search") }, "Search"));
  function update(params) {
    const shown = params.path ? pane.element : missing;
    if (!shown.isConnected) fill(element, h("h1.for-screen-readers", {}, "Document"), shown);
    if (params.path) pane.show({ ...params, versions: params.versions?.split("\n") });
  }
  return { element, update };
}

/** Shows one document. `show({path, folder, where, offset, find, versions})` may be repeated. */
export function documentPane({ signal, onMove, onFind, onCompare }) {
  const [nextDocument, nextDrawing] = [latestOnly(signal), latestOnly(signal)];
  const body = h(".doc-body", { tabindex: 0, role: "group", "aria-label": "Contents", onscroll });
  const notices = h(".doc-notices", { role: "status" });
  const draw = pictureQueue(signal);
  let asked = {};
  let reader, mode, scrollTimer, ownScroll;
  let zoom = 1;

  const report = (error) => wasAborted(error) || toast(error.message);
  const attempt = (action) => async (value) => reader && action(value)?.catch(report);
  const actions = {
    page: attempt((step) => reader.turnPage(step)),
    match: attempt((step) => reader.stepMatch(step)),
    heading: attempt((heading) => (body.focus(), reader.moveTo(heading))),
    mode: attempt((wanted) => {
      mode = wanted;
      return Object.assign(reader, { wanted, refusal: "" }).render();
    }),
    zoom: setZoom,
    download: () => save(""),
    cite,
    compare,
    find: onFind && ((words) => (words === asked.find ? actions.match(1) : onFind(words))),
  };
  const bar = toolbar(actions);
  const attributes = { "aria-label": "Document", tabindex: -1, onkeydown };
  const element = h("section.doc", attributes, bar.element, notices, body);

  function show({ path, folder, where, offset, find, versions, compare }) {
    const before = asked;
    asked = { path, where: where ?? "", offset: Number(offset) || 0, find: find ?? "" };
    const isSame = Object.keys(asked).every((name) => asked[name] === before[name]);
    Object.assign(asked, { folder, versions: versions ?? [], compare: compare ?? "" });
    if (isSame && !onCompare) asked.compare = before.compare;
    if (isSame && asked.compare === before.compare) return update();
    if (path !== before.path) {
      reader = undefined;
      if (mode === "picture") mode = undefined; // LibreOffice is asked for each time
      fill(body, loading());
    }
    bar.showFind(asked.find);
    open();
  }

  /** `earlier` is the reader that had moved to this place, if one had. */
  async function open(earlier) {
    const { path, where, offset, find, compare: other } = asked;
    const own = nextDocument();
    nextDrawing();
    update();
    if (other) {
      const onClose = () => compare("");
      return fill(body, comparison({ from: other, to: path, signal: own, onClose }));
    }
    try {
      const doc = await call("document", { path, where, offset, find }, own);
      if (doc.is_remote) return fill(body, await remoteText(asked, own));
      const pane = { body, signal: own, draw, nextDrawing, scrollTo, save, update, moved, reopen };
      reader = new Reader(doc, find, mode, pane);
      if (earlier?.refusal)
        Object.assign(reader, { refusal: earlier.refusal, series: earlier.series });
      await reader.render();
    } catch (error) {
      if (wasAborted(error)) return;
      reader = undefined;
      fill(
        body,
        failure(error, () => open()),
      );
      update();
    }
  }

  function reopen({ where, start }, earlier) {
    Object.assign(asked, { where, offset: reader.doc.is_mailbox ? 0 : (start ?? 0) });
    return open(earlier);
  }

  function moved() {
    const { at, doc } = reader;
    // In several messages together, an offset would mean another place when the address is opened.
    Object.assign(asked, {
      where: reader.citedPlace || doc.message || "",
      offset: doc.is_mailbox ? 0 : (at.start ?? 0),
    });
    onMove?.({ where: asked.where, offset: asked.offset || undefined });
  }

  function update() {
    const { path, where, offset, find, versions, compare } = asked;
    const doc = reader?.doc;
    bar.update({
      path,
      folder: asked.folder,
      address: address("document", { path, where, offset, find, versions: versions.join("\n") }),
      versions,
      outline: !compare && doc?.outline?.length > 1 ? doc.outline : [],
      canDownload: doc && !doc.is_offline && !doc.message && !doc.is_mailbox,
      mode: compare ? "changes" : reader?.mode,
      hasBoth: reader?.text && reader.pictureKind,
      page: reader?.pageState,
      match: reader?.matchState,
      zoom,
    });
    const isLaidOut = reader?.mode === "picture" && reader.pictureKind === "slow";
    const laidOut = isLaidOut && "LibreOffice lays out these pages. The author’s may differ.";
    const all = compare ? [] : [reader?.refusal, laidOut, ...(doc?.notices ?? [])].filter(Boolean);
    const waiting = (!compare && !body.querySelector(".loading") && reader?.waiting) || "";
    if (notices.textContent === waiting + all.join("")) return;
    fill(
      notices,
      waiting && h("p", {}, h(".spinner"), waiting),
      all.map((words) => h("p", {}, icon("warning"), h("span", {}, words))),
    );
  }

  function compare(other) {
    body.focus();
    if (onCompare) return onCompare(other);
    asked.compare = other;
    open();
  }

  function scrollTo(target, isCentred) {
    const [frame, box] = [body.getBoundingClientRect(), target?.getBoundingClientRect()];
    const isInView = box?.top > frame.top + 40 && box.bottom < frame.bottom - 40;
    if (!box) body.scrollTop = 0;
    else if (!(isCentred && isInView)) {
      body.scrollTop += box.top - frame.top - (isCentred ? frame.height / 3 : 44);
    }
    if (isCentred) target?.scrollIntoView({ block: "nearest", inline: "nearest" });
    ownScroll = target && { target, top: target.getBoundingClientRect().top };
  }

  function onscroll() {
    clearTimeout(scrollTimer);
    scrollTimer = setTimeout(() => {
      // Neither the pane's own scrolling nor text that is added above is a move of the person's.
      const shift = ownScroll && ownScroll.target.getBoundingClientRect().top - ownScroll.top;
      const isOwn = ownScroll ? Math.abs(shift) < 40 : body.scrollTop === 0 && !asked.offset;
      if (!isOwn && !signal.aborted) reader?.scrolled();
    }, 150);
  }

  function setZoom(step) {
    const share = body.scrollTop / body.scrollHeight;
    zoom = step ? (ZOOMS[ZOOMS.indexOf(zoom) + step] ?? zoom) : 1;
    body.style.setProperty("--zoom", zoom);
    body.scrollTop = share * body.scrollHeight;
    update();
  }

  function save(where) {
    download("download", { path: asked.path, where }).catch(report);
  }

  function cite() {
    const printed = reader?.printedPage && ` (printed page ${reader.printedPage})`;
    const place = [fileName(asked.path), reader?.citedPlace ?? asked.where].filter(Boolean);
    const words = `${place.join(", ")}${printed || ""}`;
    Promise.resolve()
      .then(() => navigator.clipboard.writeText(`${words}\n${asked.path}`))
      .then(
        () => toast(`Copied: ${words}`),
        () => toast(`The browser does not allow copying. Cite it as: ${words}`),
      );
  }

  function onkeydown(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, [popover]"))
      return;
    if (target === element && /^(Arrow(Up|Down)|Page|Home|End| )/.test(key)) return body.focus();
    const pans = [body, target.closest(".doc-table")].some((e) => e?.scrollWidth > e?.clientWidth);
    const action = {
      n: () => actions.match(1),
      p: () => actions.match(-1),
      ArrowRight: !pans && (() => actions.page(1)),
      ArrowLeft: !pans && (() => actions.page(-1)),
      t: () => actions.mode(reader?.mode === "text" ? "picture" : "text"),
      "+": () => setZoom(1),
      "=": () => setZoom(1),
      "-": () => setZoom(-1),
      0: () => setZoom(0),
    }[key];
    if (!action || asked.compare) return;
    event.preventDefault();
    action();
  }

  return { element, show };
}
