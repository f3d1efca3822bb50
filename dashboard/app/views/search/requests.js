// Asks for results one request at a time: a server goes on with a search that the page aborts.

import { call } from "../../api.js";

/** Gives `ask(args, onAnswer, onError)`. Only the newest request is ever sent or answered. */
export function oneAtATime(name, signal) {
  let newest;
  let isBusy = false;

  async function send() {
    const sent = newest;
    isBusy = true;
    const report = await call(name, sent.args, signal).then(
      (answer) => () => sent.onAnswer(answer),
      (error) => () => sent.onError(error),
    );
    isBusy = false;
    if (signal.aborted) return;
    if (sent === newest) report();
    else send();
  }
  return (args, onAnswer, onError) => {
    newest = { args, onAnswer, onError };
    if (!isBusy) send();
  };
}
