// The `recall` tab of Hermes's dashboard, which loads this as a plain script.

(() => {
  const { React, authedFetch } = window.__HERMES_PLUGIN_SDK__;
  const module = new URL("app/embedded.js", document.currentScript.src).href;

  function Tab() {
    const host = React.useRef();
    React.useEffect(() => {
      const element = host.current;
      const left = new AbortController();
      import(module).then(
        ({ embed }) => left.signal.aborted || embed(element, authedFetch, left.signal),
        () => (element.textContent = "recall's files did not load. Reload the page."),
      );
      return () => left.abort();
    }, []);
    return React.createElement("div", { id: "recall", ref: host });
  }

  window.__HERMES_PLUGINS__.register("recall", Tab);
})();
