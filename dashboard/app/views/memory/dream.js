// What the last dream changed, and what waits for the next.

import { h } from "../../dom.js";
import { formatDate, plural } from "../../format.js";
import { icon } from "../../parts.js";
import { claimList } from "./words.js";

const KINDS = { added: "Added", replaced: "Replaced", removed: "Removed" };

export const formatTime = (time) => `${formatDate(time)}, ${time.slice(11, 16)}`;

export function dreamSummary({ dream, has_dreamt, turns_pending, problem }, undo) {
  const none = has_dreamt
    ? "There are no changes to show or undo."
    : "None yet. A dream turns your conversations into lasting facts, in the background.";
  const waiting = turns_pending
    ? `${plural(turns_pending, "turn")} waiting for the next dream.`
    : "No turns are waiting.";
  return [
    h(
      "header",
      {},
      h(
        ".row",
        {},
        h("h2", {}, "Last dream"),
        dream && h("span.muted", {}, formatTime(dream.time)),
      ),
      dream && h("button", { onclick: () => undo(dream) }, icon("undo"), "Undo"),
    ),
    dream ? changes(dream) : h("p", {}, none),
    h("p.muted.small", {}, waiting),
    problem &&
      h(
        "p.memory-problem",
        {},
        icon("warning"),
        `The try on ${formatTime(problem.time)} failed. ${problem.reason}`,
      ),
  ];
}

export const changeCounts = (dream) =>
  Object.keys(KINDS)
    .filter((kind) => dream[kind].length)
    .map((kind) => `${dream[kind].length.toLocaleString()} ${kind}`)
    .join(", ");

function changes(dream) {
  const counts = changeCounts(dream);
  if (!counts) return h("p", {}, "It tidied the pages, and changed no fact.");
  return h(
    "details",
    {},
    h("summary", {}, icon("right"), counts),
    Object.entries(KINDS).map(
      ([kind, title]) => dream[kind].length > 0 && [h("h3", {}, title), claimList(dream[kind])],
    ),
  );
}
