// Sets the text of memory: links between pages, code, and the names of pages.

import { h } from "../../dom.js";
import { address } from "../../router.js";

const LINK_OR_CODE = /(\[\[[^\][\n]+\]\]|```[^]*?```|`[^`\n]+`|~~[^~\n]+~~)/;

/** A line's text. A link narrows the view to its page, unless `links` is false. */
export function setText(text, { links = true } = {}) {
  return text.split(LINK_OR_CODE).map((part, number) => {
    if (number % 2 === 0) return part;
    if (part.startsWith("`")) return h("code", {}, part.replace(/^```.*\n|\s*```$|^`|`$/g, ""));
    if (part.startsWith("~")) return h("s", {}, part.slice(2, -2));
    const [target, label = target] = part.slice(2, -2).split("|");
    const q = target.replace(/^memory\/|#.*/g, "");
    return links ? h("a", { href: address("memory", { q }) }, label) : label;
  });
}

export function pageTitle(name) {
  const titles = new Map([
    ["profile", "About you"],
    ["lessons", "Lessons"],
    ["inbox", "Inbox"],
  ]);
  return titles.get(name.toLowerCase()) ?? name;
}

export const pageTitles = (names) => new Intl.ListFormat("en").format(names.map(pageTitle));

/** Claims with their pages, as `{page, text}`. */
export const claimList = (claims) =>
  h(
    "ul.memory-claims",
    {},
    claims.map(({ page, text }) =>
      h(
        "li",
        {},
        h("bdi", {}, setText(text, { links: false })),
        " ",
        h("bdi.muted.small", {}, pageTitle(page)),
      ),
    ),
  );
