import { empty } from "../../parts.js";

export function browseView() {
  return { element: empty("browse"), update() {} };
}
