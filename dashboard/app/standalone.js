// Starts the app for `recall ui`, whose printed address carries the token.

import { mount } from "./main.js";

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
  return fetch(`api/${name}`, { ...options, headers: { ...options.headers, Authorization } });
}

takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());
mount(document.getElementById("recall"), { send, signal: new AbortController().signal });
