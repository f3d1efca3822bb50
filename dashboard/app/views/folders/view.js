// The Folders view: what is indexed, what was not read, and the optional features.

import { call, latestOnly, wasAborted } from "../../api.js";
import { fill, h } from "../../dom.js";
import { plural } from "../../format.js";
import { confirm, failure, icon, loading, toast } from "../../parts.js";
import { featuresSection } from "./features.js";
import { forgottenSection } from "./forgotten.js";
import { pickFolder } from "./picker.js";
import { poll } from "./refresh.js";
import { rootList } from "./roots.js";
import { unreadSection } from "./unread.js";
import { welcome } from "./welcome.js";

export function foldersView({ about, signal }) {
  const element = h(".column.folders", {}, loading());
  const title = h("h1", { tabindex: -1 });
  const problem = h("p.notice.problem", { role: "alert", hidden: true });
  const announcement = h("p.for-screen-readers", { role: "status" });
  const addButton = h("button.primary", { onclick: pick }, icon("plus"), "Add a folder");
  const intro = welcome({ add, pick });
  const roots = rootList({ update: add, remove });
  const unread = unreadSection({ about, signal, turnOnOcr: () => features.turnOnOcr() });
  const features = featuresSection({ signal, onOcr: unread.setOcr, onDone: () => refresh() });
  const forgotten = forgottenSection({ bringBack: add });
  const fresh = latestOnly(signal);
  let shown;

  async function load() {
    try {
      draw(await call("folders", {}, fresh()));
    } catch (error) {
      if (wasAborted(error)) return false;
      if (shown) say(error.message);
      else fill(element, failure(error, refresh));
      return false;
    }
    return shown.folders.some((each) => each.is_indexing || each.state === "pending");
  }
  const refresh = poll(load, signal);

  function draw(status) {
    if (!shown) {
      const parts = [intro, roots, unread, features, forgotten].map((part) => part.element);
      fill(element, h(".heading", {}, title, addButton), problem, parts, announcement);
    }
    const isFirstUse = !status.folders.length;
    element.classList.toggle("first-use", isFirstUse);
    title.textContent = isFirstUse ? "Where are your documents?" : "Folders";
    for (const each of [addButton, roots.element, features.element]) each.hidden = isFirstUse;
    intro.element.hidden = !isFirstUse;
    say(status.problem);
    intro.show(status.likely);
    roots.show(status.folders);
    forgotten.show(status.forgotten);
    unread.follow(status);
    for (const { path, name, files, state, is_indexing } of status.folders) {
      const before = shown?.folders.find((each) => each.path === path);
      if (is_indexing && !before?.is_indexing) announcement.textContent = `Indexing ${name}.`;
      if (!is_indexing && before?.is_indexing && state === "current") {
        announcement.textContent = `${name} is up to date, with ${plural(files, "file")}.`;
      }
    }
    shown = status;
  }

  function say(words) {
    problem.hidden = !words;
    if (problem.textContent !== words) problem.textContent = words;
  }

  /** Shows the outcome of a change. Its button may be gone by then, so the focus is rescued. */
  async function settle() {
    await refresh();
    const focused = element.getRootNode().activeElement;
    if (!focused?.checkVisibility()) title.focus();
  }

  const index = (path) => call("index", { path: [path] });

  async function add({ path }) {
    await index(path).catch((error) => toast(error.message));
    await settle();
  }

  async function pick() {
    if (await pickFolder({ likely: shown.likely, add: index, signal })) await settle();
  }

  async function remove({ path, name, label }) {
    const text =
      `Your files are not touched. recall erases what it has read in ${label}, ` +
      "and leaves it out until you bring it back.";
    if (!(await confirm({ title: `Remove ${name} from recall?`, text, action: "Remove" }))) return;
    toast(`Removing ${name}…`);
    await call("forget", { path }).then(
      ({ note = "" }) => toast(`${name} was removed. ${note}`),
      (error) => toast(error.message),
    );
    await settle();
  }

  return { element, update() {} };
}
