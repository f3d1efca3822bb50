// A page as a picture, with a box on each match.

import { call } from "../../api.js";
import { h } from "../../dom.js";

/**
 * Gives a function that asks for a page. Drawing can take seconds and cannot be called off, so one
 * page is drawn at a time, and a request that has gone stale meanwhile is never sent.
 */
export function pictureQueue(outer) {
  let busy = Promise.resolve();
  return (args, signal) => {
    const result = busy.then(async () => {
      signal.throwIfAborted();
      const picture = await call("document_picture", args, outer);
      signal.throwIfAborted();
      return picture;
    });
    busy = result.catch(() => {});
    return result;
  };
}

export function pagePicture({ image, marks, text }, name) {
  const percent = (share) => `${100 * share}%`;
  const box = ([left, top, right, bottom]) =>
    h("span.doc-mark", {
      style: {
        left: percent(left),
        top: percent(top),
        width: percent(right - left),
        height: percent(bottom - top),
      },
    });
  const boxes = marks.map((words) => words.map(box));
  const { mime_type, data, width, height } = image;
  const element = h(
    "figure.doc-picture",
    {},
    h("img", { src: `data:${mime_type};base64,${data}`, width, height, alt: name }),
    boxes,
    h("figcaption.for-screen-readers", { dir: "auto" }, text || "No text was read in it."),
  );
  return {
    element,
    /** Singles out the match of this number on the page, and gives its box. */
    reveal(number) {
      const current = boxes[Math.min(number, boxes.length - 1)] ?? [];
      boxes.flat().forEach((each) => each.classList.toggle("is-current", current.includes(each)));
      return current[0];
    },
  };
}
