import { empty } from "../../parts.js";

export function memoryView() {
  return { element: empty("memory"), update() {} };
}
