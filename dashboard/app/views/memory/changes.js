// Asks about a change to memory, and makes it. Each resolves to what to tell the person, if done.

import { call } from "../../api.js";
import { fill, h } from "../../dom.js";
import { plural } from "../../format.js";
import { confirm, show, toast } from "../../parts.js";
import { changeCounts, formatTime } from "./dream.js";
import { claimList, pageTitles, setText } from "./words.js";

const NO_UNDO = "This cannot be undone, and past dreams can then no longer be undone either.";

const paragraphs = (...parts) =>
  parts.filter(Boolean).map((part) => h("span.memory-paragraph", {}, part));
const quoted = (line) =>
  h("span.memory-quote", { dir: "auto" }, setText(line.text, { links: false }));

export async function correctLine(page, line) {
  const which = { page: page.name, line: line.id };
  const { pages } = await call("memory_copies", which);
  const box = h("textarea", { rows: 3, dir: "auto", required: true, maxlength: 1000 }, line.text);
  const problem = h("p.danger", { role: "alert" });
  const save = h("button.primary", {}, "Save");

  async function onsubmit(event) {
    event.preventDefault();
    if (box.value.trim() === line.text) return dialog.close();
    if (!box.value.trim()) return fill(problem, "Write what is true, or delete the line instead.");
    save.disabled = true;
    try {
      await call("memory_correct", { ...which, text: box.value });
      dialog.close("saved");
    } catch (error) {
      fill(problem, error.message);
      save.disabled = false;
      box.focus();
    }
  }
  const effects = [
    "Your words take its place, as one of the agent’s notes.",
    pages.length > 0 && `It is also corrected on ${pageTitles(pages)}.`,
    line.source && "It will no longer cite its document.",
    line.origin !== "note" && NO_UNDO,
  ];
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const dialog = h(
    "dialog.memory-dialog",
    { "aria-label": "Correct this" },
    h(
      "form.stack",
      { onsubmit },
      h("h2", {}, "Correct this"),
      h("label.stack", {}, h("span.for-screen-readers", {}, "What is true"), box),
      h("p.muted.small", {}, effects.filter(Boolean).join(" ")),
      problem,
      h(".row", {}, cancel, save),
    ),
  );
  return (await show(dialog)) && "Corrected.";
}

export async function deleteLine(page, line) {
  const which = { page: page.name, line: line.id };
  const { pages } = await call("memory_copies", which);
  const text = paragraphs(
    quoted(line),
    pages.length > 0 && `It also goes from ${pageTitles(pages)}.`,
    line.citations.length > 0 &&
      "It will not be remembered again unless you say it again. The conversation itself stays.",
    NO_UNDO,
  );
  if (!(await confirm({ title: "Delete this from memory?", text, action: "Delete" }))) return;
  toast("Deleting…");
  await call("memory_delete", which);
  return "Deleted.";
}

export async function deleteTurn(turn) {
  const { claims } = await call("memory_turn_claims", { turn });
  const text = paragraphs(
    "Your message and the reply are deleted from recall. " +
      "Notes, lines that you typed and Hermes’s own history stay.",
    claims.length > 0
      ? [`With them, memory loses ${plural(claims.length, "fact")}:`, claimList(claims)]
      : "No remembered fact goes with them.",
    NO_UNDO,
  );
  if (!(await confirm({ title: "Delete this turn?", text, action: "Delete" }))) return;
  toast("Deleting…");
  await call("memory_delete_turn", { turn });
  return "The turn is deleted.";
}

export async function undoDream(dream) {
  const counts = changeCounts(dream);
  const text = paragraphs(
    `The pages go back to how they were before ${formatTime(dream.time)}.`,
    counts && `That takes back: ${counts}.`,
    dream.edited_since.length > 0 &&
      `Changed since, and so left alone: ${pageTitles(dream.edited_since)}.`,
    dream.turns > 0 && `Its ${plural(dream.turns, "turn")} will wait for the next dream.`,
  );
  if (!(await confirm({ title: "Undo the last dream?", text, action: "Undo" }))) return;
  toast("Undoing…");
  await call("memory_undo", { dream: dream.id });
  return "The dream is undone.";
}
