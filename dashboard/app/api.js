// Calls recall. Each home says how a request is sent.

let home;

/** `send(name, options)` is like `fetch`. `unauthorized` is said when the token is refused. */
export function connect(send, unauthorized) {
  home = { send, unauthorized };
}

/** The call's result. It throws an Error whose message is for the person. */
export async function call(name, args = {}, signal = undefined) {
  const result = await (await post(name, args, signal)).json();
  if (result.error) throw new Error(result.error);
  return result;
}

/** Saves what the call returns as a file. The browser never renders it. */
export async function download(name, args) {
  const response = await post(name, args);
  const [, fileName] =
    /filename\*=UTF-8''(.+)/.exec(response.headers.get("Content-Disposition")) ?? [];
  if (!fileName) throw new Error((await response.json()).error);
  const bytes = new Blob([await response.blob()], { type: "application/octet-stream" });
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(bytes), download: decodeURIComponent(fileName) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Gives a function that returns a new signal and aborts the last, so no stale answer is shown. */
export function latestOnly(outer) {
  let last;
  return () => {
    last?.abort();
    last = new AbortController();
    return AbortSignal.any([last.signal, outer]);
  };
}

export const wasAborted = (error) => error.name === "AbortError";

async function post(name, args, signal) {
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(args), signal };
  const response = await home.send(name, options).catch((error) => {
    throw wasAborted(error) ? error : new Error("recall does not answer. Is it still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) throw new Error(home.unauthorized);
  const { error, detail } = await response.json().catch(() => ({}));
  throw new Error(error ?? detail ?? `recall answered with status ${response.status}.`);
}
