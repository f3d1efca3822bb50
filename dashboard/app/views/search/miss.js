// What stands above the results, or in their place.

import { h } from "../../dom.js";
import { filterWords } from "../../filters.js";
import { empty } from "../../parts.js";
import { address } from "../../router.js";

export function remarkList(remarks) {
  const lastOfFolders = remarks.findLast((each) => each.is_about_folders);
  const link = h("a", { href: address("folders") }, "See Folders");
  const item = (each) => h("li", {}, each.text, each === lastOfFolders && [" ", link]);
  return remarks.length > 0 && h("ul.remarks", {}, remarks.map(item));
}

export function miss({ has_folders, find, remarks }, params, clearFilters) {
  if (!has_folders) {
    return empty(
      "Nothing is indexed yet",
      h("p", {}, "Choose a folder, and recall will make what is in it searchable."),
      h("a.button.primary", { href: address("folders") }, "Add a folder"),
    );
  }
  const filters = filterWords(params);
  const title = find ? ["Nothing found for “", h("bdi", {}, params.q.trim()), "”"] : "No documents";
  const advice = filters.length
    ? [
        h("p", {}, `Filters in force: ${filters.join(", ")}.`),
        h("button", { onclick: clearFilters }, "Clear filters"),
      ]
    : find && h("p", {}, "Try the words that the document itself would use.");
  return empty(title, advice, remarkList(remarks));
}
