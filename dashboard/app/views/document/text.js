// A document's text, which loads span by span as one reads on in either direction.

import { call, wasAborted } from "../../api.js";
import { fill, h } from "../../dom.js";
import { formatDate } from "../../format.js";
import { failure } from "../../parts.js";
import { address } from "../../router.js";
import { setLines } from "./lines.js";

/** `scroller` is the element that it scrolls in. `onChanged` is called if the file changes. */
export function documentText({ doc, find, scroller, signal, save, onChanged }) {
  const lineOf = new WeakMap();
  const places = {};
  const spans = h("div");
  const [above, below] = [h(".doc-edge"), h(".doc-edge")];
  const element = h("article.doc-paper", {}, thread(doc.thread, find), above, spans, below);
  let first, last;

  function remember(node, line) {
    lineOf.set(node, line);
    node.dataset.start = line.start;
    return node;
  }
  function set(span) {
    Object.assign(places, span.places);
    return h("div", {}, setLines(span, { remember, save }));
  }
  function startWith(span) {
    first = last = span.number;
    fill(spans, set(span));
    watch();
  }
  async function load(number) {
    const { path, message } = doc;
    const span = await call("document_span", { path, message, find, number }, signal);
    if (span.version === doc.span.version) return span;
    onChanged();
    throw new DOMException("The file has changed.", "AbortError");
  }

  const observer = new IntersectionObserver(
    (entries) => entries.forEach((each) => each.isIntersecting && extend(each.target)),
    { root: scroller, rootMargin: "800px 0px" },
  );
  signal.addEventListener("abort", () => observer.disconnect());
  function watch() {
    observer.disconnect();
    if (first > 0) observer.observe(above);
    if (last < doc.spans - 1) observer.observe(below);
  }
  async function extend(edge) {
    observer.unobserve(edge);
    const next = () => (edge === above ? first - 1 : last + 1);
    try {
      const span = await load(next());
      if (span.number !== next()) return;
      fill(edge);
      if (edge === above) {
        const fromEnd = scroller.scrollHeight - scroller.scrollTop;
        spans.prepend(set(span));
        if (element.isConnected) scroller.scrollTop = scroller.scrollHeight - fromEnd;
        first -= 1;
      } else {
        spans.append(set(span));
        last += 1;
      }
      watch();
    } catch (error) {
      if (!wasAborted(error))
        fill(
          edge,
          failure(error, () => extend(edge)),
        );
    }
  }
  const lines = () => [...spans.querySelectorAll("[data-start]")];

  startWith(doc.span);
  return {
    element,
    places,
    /** Makes sure that the span of this number is there. */
    async reach(number) {
      if (number < first || number > last) startWith(await load(number));
    },
    /** Brings the line with this offset into view, and singles out the match at `match`. */
    reveal(start, match) {
      for (const each of spans.querySelectorAll(".is-current")) each.classList.remove("is-current");
      const marks = [...spans.querySelectorAll(`[data-match="${match}"]`)];
      marks.forEach((mark) => mark.classList.add("is-current"));
      const all = lines();
      const before = all.filter((each) => lineOf.get(each).start <= start);
      const line = before.sort((a, b) => a.dataset.start - b.dataset.start).at(-1) ?? all[0];
      if (line?.matches("tr") && line !== all[0]) line.classList.add("is-current");
      return {
        target: marks[0] ?? line,
        isMatch: marks.length > 0,
        isTop: !first && line === all[0],
      };
    },
    /** The first line that is in view. */
    topLine() {
      const top = scroller.getBoundingClientRect().top + 48;
      return lineOf.get(lines().find((each) => each.getBoundingClientRect().bottom > top));
    },
  };
}

function thread(others, find) {
  if (!others.length) return null;
  const entry = ({ path, where, sender, date }) =>
    h(
      "li",
      {},
      h(
        "a",
        { href: address("document", { path, where, find }), dir: "auto" },
        sender || "Message",
      ),
      date && h("span.muted", {}, ` · ${formatDate(date)}`),
    );
  return h(
    "details.doc-thread",
    {},
    h("summary", {}, `${others.length} more in this thread`),
    h("ul", {}, others.map(entry)),
  );
}

/** Only the plain text, which is all that a recall server gives. */
export async function remoteText({ path, where, offset }, signal) {
  const element = h("article.doc-paper");
  async function add(place) {
    const part = await call("open", { path, ...place }, signal);
    const more = h("button", { type: "button" }, "Read on");
    more.onclick = () => {
      more.remove();
      add({ offset: part.next_offset }).catch((error) => element.append(failure(error)));
    };
    element.append(h("p.doc-line", { dir: "auto" }, part.text), part.truncated ? more : "");
  }
  await add({ where, offset });
  return element;
}
