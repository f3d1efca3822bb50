import { empty } from "../../parts.js";

export function foldersView() {
  return { element: empty("folders"), update() {} };
}
