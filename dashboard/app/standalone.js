// Starts the app for `recall ui`, whose printed address carries the token.

import { mount } from "./main.js";

const NO_TOKEN =
  "This page needs a new address. Open the one that “recall ui” printed when it last started.";

function takeToken() {
  const [, token] = /^#token=([\w-]+)$/.exec(location.hash) ?? [];
  if (!token) return false;
  // Not a cookie, which the browser would also send to every other port of this machine.
  localStorage.setItem("token", token);
  history.replaceState(null, "", "#/");
  return true;
}

function send(name, options) {
  const Authorization = `Bearer ${localStorage.getItem("token")}`;
  const headers = { ...options.headers, Authorization };
  // Under the page's own policy of no referrer, some browsers would give their origin as null.
  return fetch(`api/${name}`, { ...options, headers, referrerPolicy: "same-origin" });
}

takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());
mount(document.getElementById("recall"), {
  send,
  unauthorized: NO_TOKEN,
  signal: new AbortController().signal,
});
