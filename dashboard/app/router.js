// Keeps the view and its parameters in the address, as `#/search?q=lease`.

const listeners = new Set();

export function current() {
  const [, view = "", query = ""] = /^#\/(\w*)\??(.*)/.exec(location.hash) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function address(view, params = {}) {
  const given = Object.entries(params).filter(([, value]) => value || value === 0);
  return `#/${view}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

/** With `replace`, as for each typed letter, Back skips the address that was there. */
export function go(view, params, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](history.state, "", address(view, params));
  listeners.forEach((listener) => listener());
}

export function onChange(listener, signal) {
  listeners.add(listener);
  addEventListener("hashchange", listener, { signal });
  signal.addEventListener("abort", () => listeners.delete(listener));
}
