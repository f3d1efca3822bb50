// Shows the turn that a claim came from.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { formatDate } from "../../format.js";
import { show } from "../../parts.js";
import { deleteTurn } from "./changes.js";
import { formatTime } from "./dream.js";

const said = (who, text) =>
  text && h("section", {}, h("h3", {}, who), h("p", { dir: "auto" }, text));

/** Resolves to what to tell the person, if they delete it. */
export async function showTurn([kind, id]) {
  const { turn } = await call("memory_turn", { turn: id });
  const title = `Conversation of ${turn ? formatTime(turn.time) : formatDate(id)}`;
  const parts = turn
    ? [
        said("You", turn.message),
        said("Attached", turn.enclosed),
        kind === "tool" && turn.tools.map(([name, result]) => said(`Tool: ${name}`, result)),
        said("The agent", turn.reply),
      ]
    : h("p.muted", {}, "This turn is no longer kept.");
  const dialog = h(
    "dialog.memory-dialog",
    { "aria-label": title },
    h(
      ".stack",
      {},
      h("h2", {}, title),
      h(".memory-turn.stack", { tabindex: 0, role: "group", "aria-label": "What was said" }, parts),
      h(
        ".row",
        {},
        turn && h("button.danger", { onclick: () => dialog.close("delete") }, "Delete this turn"),
        h("button", { autofocus: true, onclick: () => dialog.close() }, "Close"),
      ),
    ),
  );
  return (await show(dialog)) && deleteTurn(id);
}
