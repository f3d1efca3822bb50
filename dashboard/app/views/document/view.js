import { empty } from "../../parts.js";

export function documentView() {
  return { element: empty("document"), update() {} };
}

/** Shows one document. `show({path, where, offset, find, versions})` may be called again and again. */
export function documentPane({ signal, onMove }) {
  const element = empty("document");
  return { element, show() {} };
}
