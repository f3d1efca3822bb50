// Starts the app inside Hermes's dashboard, which mounts it anew for each profile.

import { mount } from "./main.js";

const SIGNED_OUT = "Hermes has restarted, or signed you out. Reload the page.";

/** `authedFetch` is Hermes's own `fetch`, which adds its token or cookie. */
export function embed(host, authedFetch, signal) {
  // Read once, so that every call goes to the profile that the page names.
  const profile = new URLSearchParams(location.search).get("profile");
  const query = profile ? `?${new URLSearchParams({ profile })}` : "";
  const send = (name, options) => authedFetch(`/api/plugins/recall/${name}${query}`, options);
  followTheme(host, signal);
  return mount(host, { send, unauthorized: SIGNED_OUT, signal, isEmbedded: true });
}

// tab.css takes the colours from Hermes, whose themes do not say if they are light or dark.
function followTheme(host, signal) {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  function update() {
    canvas.fillStyle = getComputedStyle(host).getPropertyValue("--background-base");
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
    host.style.colorScheme = 0.3 * red + 0.59 * green + 0.11 * blue > 128 ? "light" : "dark";
  }
  const observer = new MutationObserver(update);
  observer.observe(document.documentElement, { attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
  update();
}
