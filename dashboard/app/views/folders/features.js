// Turns OCR and search by meaning on and off.

import { call, latestOnly, wasAborted } from "../../api.js";
import { fill, h } from "../../dom.js";
import { plural } from "../../format.js";
import { confirm, toast } from "../../parts.js";
import { poll } from "./refresh.js";

const FEATURES = {
  ocr: {
    name: "OCR",
    title: "Read scans and photos (OCR)",
    purpose: "Finds the words in scanned letters and photographed receipts.",
    whenOff: "New scans and pictures will be found by their names only.",
    unit: "file",
  },
  semantic: {
    name: "search by meaning",
    title: "Search by meaning",
    purpose: "Also finds a page that says it in other words.",
    whenOff: "What recall worked out for it is deleted, and is made again if you turn it back on.",
    unit: "passage",
  },
};

export function featuresSection({ signal, onOcr, onDone }) {
  const fresh = latestOnly(signal);
  const rows = Object.entries(FEATURES).map(([feature, words]) =>
    row(feature, words, signal, () => refresh()),
  );
  const list = h(
    "ul.box",
    {},
    rows.map((each) => each.element),
  );
  const element = h("section.stack", {}, h("h2", {}, "Find more"), list);
  let isBusy = false;

  async function load() {
    try {
      const states = await call("features", {}, fresh());
      for (const each of rows) each.show(states[each.feature]);
      onOcr(states.ocr.is_on);
      const wasBusy = isBusy;
      isBusy = Object.values(states).some((each) => each.step);
      if (wasBusy && !isBusy) onDone();
      return isBusy;
    } catch (error) {
      if (!wasAborted(error)) for (const each of rows) each.show({ problem: error.message });
      return false;
    }
  }
  const refresh = poll(load, signal);
  return { element, turnOnOcr: rows[0].turnOn };
}

function row(feature, { name, title, purpose, whenOff, unit }, signal, onChange) {
  const status = h("p.small", { role: "status" });
  const failure = h("p.small.danger", { role: "alert" });
  const bar = h("progress", { "aria-label": `Setting up ${name}`, hidden: true });
  const onclick = () => (toggle.ariaChecked === "true" ? turnOff() : turnOn());
  const toggle = h("button.switch", {
    role: "switch",
    "aria-label": title,
    "aria-checked": "false",
    onclick,
  });
  const repair = h("button.repair", { hidden: true, onclick: () => turnOn() }, "Try again");
  const about = [h("p.name", {}, title), h("p.small.muted", {}, purpose), status, bar, failure];
  const element = h("li.item", {}, h(".about", {}, about, repair), toggle);
  let state = {};
  let checking = "";

  function show(now = state) {
    const { is_on = false, waiting, problem = "" } = (state = now);
    const step = checking || now.step;
    const left = is_on && waiting ? `${plural(waiting, unit)} still to do.` : "";
    say(status, step || left);
    say(failure, step ? "" : problem);
    bar.hidden = !step;
    repair.hidden = !problem || Boolean(step);
    toggle.ariaChecked = String(is_on);
    toggle.ariaDisabled = step ? "true" : null;
  }

  async function change(on, ask) {
    if (toggle.ariaDisabled) return;
    try {
      if (!(await ask())) return;
      await call("turn", { feature, on });
      await onChange();
      toggle.focus();
    } catch (error) {
      if (!wasAborted(error)) toast(error.message);
    }
  }

  const turnOn = () =>
    change(true, async () => {
      checking = "Checking what is needed…";
      show();
      const { notice } = await call("download_notice", { feature }, signal).finally(() => {
        checking = "";
        show();
      });
      const question = { title: `Turn on ${name}?`, text: notice, action: "Download and turn on" };
      return !notice || confirm({ ...question, isDestructive: false });
    });

  const turnOff = () =>
    change(false, () => confirm({ title: `Turn off ${name}?`, text: whenOff, action: "Turn off" }));

  return { feature, element, show, turnOn };
}

/** A live region is read out whenever it is filled, even with the same words. */
function say(region, words) {
  if (region.textContent !== words) fill(region, words || null);
}
