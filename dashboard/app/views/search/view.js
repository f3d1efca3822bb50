import { empty } from "../../parts.js";

export function searchView() {
  return { element: empty("search"), update() {} };
}
