// The filters for date, kind, folder and sender, which Search and Browse share.

import { call } from "./api.js";
import { fill, h } from "./dom.js";
import { KINDS, fileName, formatDate } from "./format.js";
import { arrowsAmong, attachMenu, icon, iconButton } from "./parts.js";

const NAMES = ["after", "before", "kind", "folder", "sender"];
const MAX_SENDERS = 8;
const MENU_WIDTH = 290;

export const NO_FILTERS = Object.fromEntries(NAMES.map((name) => [name, ""]));

/** Those of an address's parameters that are filters in force. */
export const filtersOf = (params) =>
  Object.fromEntries(NAMES.filter((name) => params[name]).map((name) => [name, params[name]]));

/** The filters as arguments of `search` and `list`. A kind may also be a bare extension. */
export function filterArguments({ after, before, kind, folder, sender }) {
  const ext = Object.hasOwn(KINDS, kind) ? KINDS[kind][1] : kind;
  // Without the last slash, /tax would also find /taxi.
  const path = /^([/~]|\w:).*[^/\\]$/.test(folder ?? "") ? `${folder}/` : folder;
  return { after, before, ext, path, sender };
}

/** Each filter in force, in a few words. */
export const filterWords = (params) => FILTERS.map(({ words }) => words(params)).filter(Boolean);

/** The row of filters. `onChange` gets the parameters that change; "" clears one. */
export function filterBar({ onChange, signal }) {
  const suggestions = suggesters(signal);
  const chips = FILTERS.map((filter) => chip(filter, onChange, suggestions));
  const element = h(".filters", { role: "group", "aria-label": "Filters" });
  fill(
    element,
    chips.map((each) => each.element),
  );
  return { element, update: (params) => chips.forEach((each) => each.update(params)) };
}

const FILTERS = [
  { label: "Date", names: ["after", "before"], words: periodWords, menu: dateMenu },
  {
    label: "Kind",
    names: ["kind"],
    words: ({ kind }) => kind,
    menu: ({ choose }) => Object.keys(KINDS).map((kind) => option(kind, () => choose({ kind }))),
  },
  {
    label: "Folder",
    names: ["folder"],
    words: ({ folder }) => folder && `In ${fileName(folder)}`,
    menu: ({ suggestions, choose }) =>
      suggestingMenu("folder", "Part of a folder’s name", suggestions.folders, choose),
  },
  {
    label: "Sender",
    names: ["sender"],
    words: ({ sender }) => sender && `From ${sender}`,
    menu: ({ suggestions, choose }) =>
      suggestingMenu("sender", "A name or an address", suggestions.senders, choose),
  },
];

function chip({ label, names, words, menu }, onChange, suggestions) {
  let params = {};
  const text = h("span.one-line", { dir: "auto" });
  const opener = h("button.filter-opener", { type: "button", "aria-haspopup": "dialog" });
  const panel = h(".filter-menu", { popover: true, role: "dialog", "aria-label": label });
  const clear = iconButton("close", `Clear the ${label.toLowerCase()} filter`, () =>
    choose(Object.fromEntries(names.map((name) => [name, ""]))),
  );
  const element = h(".filter", {}, fill(opener, text, icon("down")), panel, clear);
  attachMenu(opener, panel);

  function choose(changes) {
    panel.togglePopover(false);
    opener.focus();
    onChange(changes);
  }
  panel.addEventListener("beforetoggle", ({ newState }) => {
    if (newState !== "open") return;
    const { left, bottom } = opener.getBoundingClientRect();
    panel.style.left = `${Math.max(8, Math.min(left, innerWidth - MENU_WIDTH - 8))}px`;
    panel.style.top = `${bottom + 6}px`;
    fill(panel, menu({ params, choose, suggestions }));
    panel.querySelector("input, button").autofocus = true;
  });
  panel.addEventListener("keydown", arrowsAmong(".filter-option, [type=text]"));
  panel.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget && !element.contains(relatedTarget)) panel.togglePopover(false);
  });

  function update(given) {
    params = given;
    const chosen = words(params);
    fill(text, chosen || label);
    opener.ariaLabel = chosen ? `${label}: ${chosen}` : label;
    element.classList.toggle("in-force", Boolean(chosen));
    clear.hidden = !chosen;
  }
  update({});
  return { element, update };
}

const option = (words, onclick, detail) =>
  h(
    "button.quiet.filter-option",
    { type: "button", onclick, title: detail },
    h("span.one-line", { dir: "auto" }, words),
    detail && h("span.one-line.muted", { dir: "auto" }, detail),
  );

function periodWords({ after, before }) {
  if (after && before) return [...new Set([after, before])].map(formatDate).join(" – ");
  return after ? `Since ${formatDate(after)}` : before && `Until ${formatDate(before)}`;
}

function dateMenu({ params, choose }) {
  const year = new Date().getFullYear();
  const since = (days) => new Date(Date.now() - days * 86_400_000).toLocaleDateString("sv");
  const periods = [
    ["Past 7 days", since(7), ""],
    ["Past 30 days", since(30), ""],
    ["Past 12 months", since(365), ""],
    ["This year", `${year}`, `${year}`],
    ["Last year", `${year - 1}`, `${year - 1}`],
  ];
  const [from, to] = [params.after, params.before].map((day) =>
    h("input", { type: "date", max: "9999-12-31", value: day?.length === 10 && day }),
  );
  function onsubmit(event) {
    event.preventDefault();
    const days = [from.value, to.value];
    const [after, before] = days.every(Boolean) ? days.sort() : days;
    choose({ after, before });
  }
  return [
    periods.map(([words, after, before]) => option(words, () => choose({ after, before }))),
    h(
      "form.filter-dates",
      { onsubmit },
      h("label", {}, "From", from),
      h("label", {}, "To", to),
      h("button", {}, "Apply"),
    ),
  ];
}

/** A box for any text, above a few suggestions: `suggest(typed)` gives `{value, words, detail}`s. */
function suggestingMenu(name, placeholder, suggest, choose) {
  const box = h("input", { type: "text", placeholder, "aria-label": placeholder, oninput });
  const hint = (words) => h("p.filter-hint", {}, words);
  const options = h("div", {}, hint("Loading…"));

  async function oninput() {
    const typed = box.value.trim();
    const shown = await suggest(typed).then(
      (all) =>
        all.map((each) => option(each.words, () => choose({ [name]: each.value }), each.detail)),
      (error) => [hint(error.message)],
    );
    const none = typed ? "Press Enter to filter by this." : "Type, then press Enter.";
    if (typed === box.value.trim()) fill(options, shown.length ? shown : hint(none));
  }
  function onsubmit(event) {
    event.preventDefault();
    choose({ [name]: box.value.trim() });
  }
  oninput();
  return [h("form", { onsubmit }, box), options];
}

function suggesters(signal) {
  let everySender;
  return {
    async folders(typed) {
      const { folders } = await call("folder_names", { typed }, signal);
      return folders.map(({ path, label }) => {
        const words = fileName(label);
        return { value: path, words, detail: words !== label && label };
      });
    },
    async senders(typed) {
      everySender ??= call("list", { group_by: "sender", limit: 1, ext: KINDS.Mail[1] }, signal);
      const { groups } = await everySender.catch((error) => {
        everySender = undefined;
        throw error;
      });
      return groups
        .filter(({ key }) => key.includes("@") && key.includes(typed.toLowerCase()))
        .slice(0, MAX_SENDERS)
        .map(({ key }) => ({ value: key, words: key }));
    },
  };
}
