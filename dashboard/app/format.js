// Writes dates, counts and names for a person.

const DATE_PARTS = [{ year: "numeric" }, { month: "short" }, { day: "numeric" }];
// Made once, since a scrolling list writes many dates.
const DATE_FORMATS = DATE_PARTS.map(
  (_, last) =>
    new Intl.DateTimeFormat(undefined, Object.assign({}, ...DATE_PARTS.slice(0, last + 1))),
);

/** "2026-03-14", "2026-03" or "2026", perhaps with a time after it, in the browser's language. */
export function formatDate(text) {
  const parts = text.slice(0, 10).split("-").map(Number);
  const [year, month = 1, day = 1] = parts;
  const date = new Date(year, month - 1, day);
  if (!year || parts.length > 3 || isNaN(date)) return text;
  return DATE_FORMATS[parts.length - 1].format(date);
}

export const plural = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export const fileName = (path) => path.split(/[/\\]/).findLast(Boolean) ?? path;

export const folderOf = (path) => path.replace(/[/\\][^/\\]*$/, "");

/** The kinds of file that a filter offers, each with its icon and its extensions. */
export const KINDS = {
  PDF: ["file", "pdf xps oxps"],
  Documents: ["file", "docx docm doc rtf odt pages wpd epub one"],
  Spreadsheets: ["table", "xlsx xlsm xlsb xls ods csv tsv numbers"],
  Slides: ["picture", "pptx ppsx ppt pps odp key"],
  Mail: ["mail", "eml emlx msg mbox pst ost"],
  Pictures: ["picture", "jpg jpeg png tif tiff webp heic gif"],
  Text: ["file", "txt md html htm json xml"],
};

export function iconNameFor({ path, sender }) {
  const extension = path.split(".").pop().toLowerCase();
  const kind = Object.values(KINDS).find(([, all]) => all.split(" ").includes(extension));
  return sender ? "mail" : (kind?.[0] ?? "file");
}
