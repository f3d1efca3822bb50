// Sets the lines of a document: headings, lists, tables and a message's header.

import { h } from "../../dom.js";
import { icon, iconButton } from "../../parts.js";

const GROUPS = { row: table, item: list, field: fields };
const FIGURE = /^[^\p{L}]*\d[^\p{L}]*$/u;

/** `remember(element, line)` is told of each line's element, and `save(where)` downloads. */
export function setLines({ lines, places }, context) {
  const shown = lines.filter(({ kind }) => kind !== "sign");
  return runs(shown, (line) => line.place).map((own, index) => {
    const { place } = own[0];
    // The first place of a later span may have begun in the span before.
    const isNew = index > 0 || places[place]?.is_new;
    return h(
      ".doc-place",
      {},
      isNew && label(place, places[place] ?? {}, context),
      runs(own, (line) => line.kind).map((run) =>
        (GROUPS[run[0].kind] ?? plainLines)(run, context),
      ),
    );
  });
}

function runs(lines, keyOf) {
  const found = [];
  for (const line of lines) {
    if (found.length && keyOf(found.at(-1)[0]) === keyOf(line)) found.at(-1).push(line);
    else found.push([line]);
  }
  return found;
}

export const placeWords = (place) =>
  place
    .replace(/^(message \d+, )?attachment /, "$1")
    .replaceAll(", attachment ", " › ")
    .replace(/^(?=page|slide|sheet|message|row|line|section)./, (first) => first.toUpperCase());

function label(place, { attachment, printed_page }, { save }) {
  // A section has its heading, and a message's header and body are plain to see.
  const words = place.replace(/(^|, )(section .*|header|body|paragraph \d+)$/, "");
  const isOwnPart = words === place || /(^|, )header$/.test(place) || attachment;
  if (!words || !isOwnPart) return null;
  return h(
    ".doc-label",
    {},
    h("span.one-line", { dir: "auto" }, placeWords(words)),
    printed_page && h("span", {}, `printed page ${printed_page}`),
    attachment &&
      save &&
      iconButton("download", "Download this attachment", () => save(attachment)),
  );
}

function set(pieces = []) {
  return pieces.map(({ text, match, struck, bold, code, link }) => {
    let node = match === undefined ? text : h("mark", { "data-match": match }, text);
    if (code) node = h("code", {}, node);
    if (bold) node = h("strong", {}, node);
    if (struck) node = h("s", {}, h("span.for-screen-readers", {}, "struck out: "), node);
    // The link's text is its address, so it cannot pass for another.
    if (/^https?:\/\//.test(link)) {
      node = h("a", { href: link, rel: "noreferrer", target: "_blank" }, node);
    }
    return node;
  });
}

function plainLines(lines, { remember }) {
  if (lines[0].kind === "blank") return h(".doc-gap");
  return lines.map((line) => {
    const tag = line.kind === "heading" ? `h${Math.min(line.level + 2, 6)}` : "p";
    return remember(h(`${tag}.doc-${line.kind}`, { dir: "auto" }, set(line.pieces)), line);
  });
}

function list(items, { remember }) {
  const item = ({ tick, level, pieces }) =>
    h(
      tick ? "li.doc-tick" : "li",
      { dir: "auto", style: { marginInlineStart: `${level * 1.25}em` } },
      tick &&
        h(
          "span.doc-box",
          { role: "img", "aria-label": tick === "☒" ? "Ticked" : "Not ticked" },
          tick === "☒" && icon("check"),
        ),
      set(pieces),
    );
  return h(
    "ul",
    {},
    items.map((line) => remember(item(line), line)),
  );
}

function fields(lines, { remember, save }) {
  const attachment = ({ name, where }) =>
    h(
      "button",
      { type: "button", "aria-label": `Download ${name}`, onclick: () => save(where) },
      icon("download"),
      h("span.one-line", { dir: "auto" }, name),
    );
  const subject = lines.find((line) => line.label === "Subject");
  const field = (line) => [
    remember(h("dt", {}, line.label), line),
    line.attachments && save
      ? h("dd.row", {}, line.attachments.map(attachment))
      : h("dd", { dir: "auto" }, set(line.pieces)),
  ];
  return h(
    ".doc-fields",
    {},
    subject && remember(h("h3", { dir: "auto" }, set(subject.pieces)), subject),
    h("dl", {}, lines.filter((line) => line !== subject).map(field)),
  );
}

function table(rows, { remember }) {
  const [first, second] = rows;
  const textOf = (cell) => cell.map(({ text }) => text).join("");
  const isSheet = first.number !== null;
  if (!second && !isSheet && !first.columns.length) {
    const cells = first.cells.map((cell, index) => [index > 0 && " | ", set(cell)]);
    return remember(h("p.doc-line", { dir: "auto" }, cells), first);
  }
  const width = Math.max(...rows.map((row) => Math.max(row.cells.length, row.columns.length)));
  const isHeading = (row, index) =>
    row.is_heading || (!row.columns.length && rows[index + 1]?.columns.length > 0);
  const isFigure = (cell) => FIGURE.test(textOf(cell));
  function setRow(row, isHead) {
    const blanks = row.is_spanning ? 0 : width - row.cells.length;
    const cells = [...row.cells, ...Array(blanks).fill([])].map((cell, column) =>
      h(
        isHead && cell.length ? "th" : "td",
        {
          dir: "auto",
          class: !row.is_spanning && isFigure(isHead ? below(column) : cell) && "doc-figure",
          colspan: row.is_spanning && width,
        },
        set(cell),
      ),
    );
    return h(
      isHead ? "tr.doc-columns" : "tr",
      {},
      isSheet && h("td.doc-number", {}, row.number),
      cells,
    );
  }
  const below = (column) => rows.at(-1).cells[column] ?? [];
  // A table that began further up has its headings again.
  const repeated = first.columns.length > 0 && {
    cells: first.columns.map((text) => (text ? [{ text }] : [])),
  };
  return h(
    ".doc-table",
    { tabindex: 0, role: "group", "aria-label": `Table at ${first.where || "the start"}` },
    h(
      "table",
      {},
      repeated && setRow(repeated, true),
      rows.map((row, index) => remember(setRow(row, isHeading(row, index)), row)),
    ),
  );
}
