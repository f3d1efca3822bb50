// One result in the list.

import { h } from "../../dom.js";
import { fileName, folderOf, formatDate, iconNameFor, plural } from "../../format.js";
import { icon } from "../../parts.js";

const STATES = { offline: "Offline", changed: "Changed since indexed", name_only: "Not read" };

/** `linkTo(selector, place, ...children)` makes a link that shows a place in the pane. */
export function resultItem(hit, linkTo, isRecent) {
  const { path, where, offset, sender, state, note, more = [] } = hit;
  const name = fileName(path);
  const date = (isRecent && !sender ? hit.modified : hit.date) ?? hit.modified;
  const place = hit.printed_page ? `${where} (printed ${hit.printed_page})` : where;
  const folder = hit.folder ?? folderOf(path);
  const main = linkTo(
    "a.result-main",
    { path, where, offset },
    h(
      ".result-head",
      {},
      icon(iconNameFor(hit)),
      h("span.result-title.one-line", { dir: "auto" }, hit.title ?? name),
      h("time", { title: date === hit.date ? "Its date" : "Last saved" }, formatDate(date)),
    ),
    sender && h(".result-line.one-line", {}, "From ", h("bdi", {}, sender)),
    h(
      ".result-line.result-place",
      { title: path },
      h("bdi.one-line", {}, hit.title ? `${folder}/${name}` : folder),
      place && !isRecent && h("bdi.one-line", {}, place),
    ),
    hit.snippet && state !== "name_only" && h("p.snippet", { dir: "auto" }, marked(hit.snippet)),
    (state || note) &&
      h("p.result-line", {}, state && h("span.badge", {}, STATES[state]), " ", note),
  );
  const others = more.map((each) =>
    linkTo(
      "a.result-other",
      { path, where: each.where, offset: each.offset },
      h("bdi.one-line", {}, each.where || "Also"),
      h("span.one-line", { dir: "auto" }, marked(each.snippet)),
    ),
  );
  return h("li.result", {}, main, others, otherFiles(hit, linkTo));
}

function otherFiles({ copies = [], versions = [], where, offset }, linkTo) {
  const counts = [
    copies.length > 0 && `${copies.length} ${copies.length === 1 ? "copy" : "copies"}`,
    versions.length > 0 && plural(versions.length, "other version"),
  ].filter(Boolean);
  const line = (kind, place) =>
    linkTo(
      "a.result-other",
      place,
      h("span", {}, kind),
      h(
        "bdi.one-line",
        { title: place.path },
        `${fileName(folderOf(place.path))}/${fileName(place.path)}`,
      ),
    );
  // A message has another number in another mailbox.
  const samePlace = /^message \d/.test(where) ? {} : { where, offset };
  return (
    counts.length > 0 &&
    h(
      "details",
      {},
      h("summary", {}, counts.join(" and ")),
      copies.map((path) => line("Copy", { path, ...samePlace })),
      versions.map((path) => line("Version", { path })),
    )
  );
}

/** A snippet's matches stand between two control characters, and struck text between ~~. */
function marked(snippet) {
  const withMarks = (text) =>
    text
      .replaceAll("\x03 \x02", " ")
      .split(/[\x02\x03]/)
      .map((part, at) => (at % 2 ? h("mark", {}, part) : part));
  return snippet
    .replace(/^(…?)#{1,6} /, "$1")
    .replace(/ (\||#{2,6}) /g, " · ")
    .split(/~~(\S.*?)~~/)
    .map((part, at) => (at % 2 ? h("s", {}, withMarks(part)) : withMarks(part)));
}
