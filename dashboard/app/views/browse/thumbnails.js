// Loads the thumbnails of the rows in view, once scrolling rests. They are kept only in memory.

import { call } from "../../api.js";
import { fill, h } from "../../dom.js";
import { KINDS } from "../../format.js";

// A browser has six connections to a host, and a search or an opened page needs one at once.
const AT_ONCE = 2;
const REST_MS = 120;
const MAX_KEPT = 1000;
const DRAWN = new RegExp(`\\.(pdf|${KINDS.Pictures[1].replaceAll(" ", "|")})$`, "i");

export function thumbnails(signal) {
  const images = new Map(); // by path; null if there is none, or none yet
  const paths = new WeakMap();
  let container, resting;
  let running = 0;

  const slots = () => [...container.querySelectorAll(".browse-thumbnail")];

  function register(slot, { path, state }) {
    if (!DRAWN.test(path) || state === "offline") return;
    paths.set(slot, path);
    show(slot);
  }

  function show(slot) {
    const image = images.get(paths.get(slot));
    if (image) fill(slot, h("img", { src: `data:image/jpeg;base64,${image.data}`, alt: "" }));
  }

  async function loadNext() {
    if (resting || running >= AT_ONCE || signal.aborted) return;
    const wanted = slots().map((slot) => paths.get(slot));
    const path = wanted.find((each) => each && !images.has(each));
    if (!path) return;
    if (images.size >= MAX_KEPT) images.delete(images.keys().next().value);
    images.set(path, null);
    running++;
    loadNext();
    // The row keeps its icon, and opening it says what is wrong.
    const { image } = await call("thumbnail", { path }, signal).catch(() => ({}));
    running--;
    images.set(path, image);
    for (const slot of slots()) if (paths.get(slot) === path) show(slot);
    loadNext();
  }

  function loadWithin(element) {
    container = element;
    clearTimeout(resting);
    resting = setTimeout(() => {
      resting = undefined;
      loadNext();
    }, REST_MS);
  }
  return { register, loadWithin };
}
