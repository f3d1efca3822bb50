// Narrows the pages that are on the screen to the lines that have some words.

import { pageTitle } from "./words.js";

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Pages whose names have the words come first, and whole. */
export function narrowed(pages, query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  if (!words.length) return pages;
  const hasAll = (...texts) => {
    const text = folded(texts.join(" "));
    return words.every((word) => text.includes(word));
  };
  const isNamed = ({ name }) => hasAll(name, pageTitle(name));
  const others = pages
    .filter((page) => !isNamed(page))
    .map((page) => ({
      ...page,
      lines: page.lines.filter((line) => hasAll(page.name, line.heading, line.text)),
    }));
  return [...pages.filter(isNamed), ...others.filter((page) => page.lines.length)];
}
