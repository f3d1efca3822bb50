// One open document: the place that is shown, as a picture or as text, and the moves from there.

import { wasAborted } from "../../api.js";
import { fill } from "../../dom.js";
import { fileName } from "../../format.js";
import { empty, loading } from "../../parts.js";
import { placeWords } from "./lines.js";
import { pagePicture } from "./picture.js";
import { documentText } from "./text.js";

const PAGE = /^(page|slide) (\d+)/;
const PATIENCE_MS = 800;
const withoutTile = (place) => place.replace(/, tile \d+$/, "");

export class Reader {
  /** `pane` has the element to scroll in, and what a reader may ask of the pane around it. */
  constructor(doc, find, mode, pane) {
    Object.assign(this, { doc, find, pane, wanted: mode, series: [], refusal: "" });
    this.matches = doc.matches ?? [];
    this.at = doc.at ?? { where: "", place: "" };
    const { body: scroller, signal, reopen } = pane;
    const save = !doc.is_offline && pane.save;
    const onChanged = () => reopen(this.at);
    this.text = doc.span && documentText({ doc, find, scroller, signal, save, onChanged });
    const ahead = this.matches.findIndex(({ start }) => start >= this.at.start);
    const near = this.matches[ahead];
    const isHere = near?.place === this.at.place && near.start - this.at.start < 1000;
    this.match = isHere ? ahead : -1;
  }

  /** "quick", "slow" if it takes LibreOffice, or "" if the place has no picture. */
  get pictureKind() {
    const about = this.text?.places[this.at.place];
    return (this.text ? (about?.picture ?? this.lastKind) : this.doc.picture) ?? "";
  }

  get mode() {
    const { pictureKind: kind, wanted, refusal, text } = this;
    const isWanted = wanted === "picture" || (kind === "quick" && (wanted !== "text" || !text));
    return kind && isWanted && !refusal ? "picture" : "text";
  }

  async render() {
    const signal = this.pane.nextDrawing();
    this.lastKind = this.pictureKind;
    this.waiting = "";
    this.pane.update();
    if (this.mode === "text") return this.#showText();
    try {
      await this.#showPicture(signal);
    } catch (error) {
      if (wasAborted(error) || signal.aborted) return;
      this.refusal = error.message;
    }
    if (this.refusal) this.#showText();
    this.pane.update();
  }

  #showText() {
    const { text, at, doc, pane } = this;
    if (!text) return fill(pane.body, empty("Nothing to show", doc.unread));
    if (at.start === undefined) return pane.reopen({ where: this.citedPlace || doc.message }, this);
    if (!text.element.isConnected) fill(pane.body, text.element);
    const { target, isMatch, isTop } = text.reveal(at.start, this.matches[this.match]?.start);
    pane.scrollTo(isTop && !isMatch ? null : target, isMatch);
  }

  async #showPicture(signal) {
    const { doc, find, pane, at } = this;
    // LibreOffice's pages are not the text's places, so the page is found by the words on it.
    const byOffset = this.pictureKind === "slow" && at.start && !doc.is_mailbox;
    const place = byOffset ? { where: doc.message, offset: at.start } : { where: at.place };
    const key = JSON.stringify(place);
    if (this.drawn?.key !== key) {
      const words = this.pictureKind === "slow" ? "Laying out the pages…" : "Drawing the page…";
      if (this.drawn?.element.isConnected) this.drawn.element.ariaBusy = true;
      else fill(pane.body, loading(words));
      const result = await this.#draw({ path: doc.path, find, ...place }, words, signal);
      this.series = result.series ?? this.series;
      if (result.refusal) return (this.refusal = result.refusal);
      const name = [fileName(doc.path), result.where].filter(Boolean).join(", ");
      this.drawn = { key, ...result, ...pagePicture(result, name) };
    }
    this.drawn.element.ariaBusy = null;
    if (this.mode !== "picture") return; // the person has begun to read the text meanwhile
    if (!this.drawn.element.isConnected) fill(pane.body, this.drawn.element);
    const earlier = this.matches.slice(0, Math.max(this.match, 0));
    // Which of a laid-out page's marks is the current match is not known, so none is singled out.
    const number = byOffset ? -1 : earlier.filter(({ place }) => place === at.place).length;
    pane.scrollTo(this.drawn.reveal(this.match < 0 && this.text ? -1 : number), true);
  }

  /** If the page takes a while, as a scan does, its text is shown until it comes. */
  async #draw(args, words, signal) {
    const timer = setTimeout(() => {
      if (signal.aborted) return;
      this.waiting = words;
      if (this.text && this.at.start !== undefined) this.#showText();
      this.pane.update();
    }, PATIENCE_MS);
    try {
      return await this.pane.draw(args, signal);
    } finally {
      clearTimeout(timer);
      if (!signal.aborted) this.waiting = "";
    }
  }

  /** The place whose number is shown: a picture's own, or else the text's. */
  get #shownPlace() {
    const isDrawn = this.mode === "picture" && this.drawn?.element.isConnected;
    return isDrawn && !this.drawn.element.ariaBusy ? this.drawn.where : this.at.place;
  }

  /** The places of all the pages, and the index of the one that is shown. */
  get #pages() {
    const place = this.#shownPlace;
    const index = this.series.indexOf(place);
    if (index >= 0 && (this.mode === "picture" || this.refusal)) return [this.series, index];
    const [, unit, number] = PAGE.exec(place) ?? [];
    const count = unit && number <= this.doc.pages ? this.doc.pages : 0;
    return [Array.from({ length: count }, (_, n) => `${unit} ${n + 1}`), number - 1];
  }

  /** What to cite. The pages that LibreOffice makes are not the author's, so they are not cited. */
  get citedPlace() {
    const { where, start } = this.at;
    const isLaidOut = this.pictureKind === "slow" && start === undefined && /page \d+$/.test(where);
    return isLaidOut ? "" : withoutTile(where);
  }

  get printedPage() {
    const place = this.#shownPlace;
    const drawn = this.drawn?.where === place && this.drawn.printed_page;
    return drawn || this.text?.places[place]?.printed_page;
  }

  get pageState() {
    const [all, index] = this.#pages;
    if (!all[index]) return null;
    const [unit] = all[index].match(/\w+(?= \d+$)/) ?? ["page"];
    const name = unit === "tile" ? "Part" : placeWords(unit);
    const printed = this.printedPage ? ` (printed ${this.printedPage})` : "";
    const words = `${name} ${index + 1} of ${all.length}${printed}`;
    return { words, hasBack: index > 0, hasNext: index < all.length - 1 };
  }

  get matchState() {
    const { match_count: count, matches_before: before } = this.doc;
    if (!this.find || !this.text) return null;
    const all = `${count ? count.toLocaleString() : "No"} ${count === 1 ? "match" : "matches"}`;
    const words = this.match < 0 ? all : `${(before + this.match + 1).toLocaleString()} of ${all}`;
    return { words, hasBack: count > 0, hasNext: count > 0 };
  }

  async moveTo(at, match = -1) {
    const move = (this.lastMove = Symbol());
    if (at.span !== undefined) await this.text.reach(at.span);
    if (move !== this.lastMove) return;
    Object.assign(this, { at, match, refusal: "" });
    this.pane.moved();
    await this.render();
  }

  turnPage(step) {
    const [all, index] = this.#pages;
    const where = all[index + step];
    if (!where) return;
    const first = this.matches.findIndex(({ place }) => place === where);
    return this.moveTo({ where, place: where }, this.mode === "picture" ? first : -1);
  }

  stepMatch(step) {
    const { matches, at, series } = this;
    if (!matches.length) return;
    const isAhead = ({ start, place }) =>
      at.start === undefined
        ? series.indexOf(place) >= series.indexOf(at.place)
        : start >= at.start;
    const ahead = Math.max(matches.findIndex(isAhead), 0);
    const next = this.match < 0 ? ahead + Math.min(step, 0) : this.match + step;
    const isBeyond = !matches[next] && matches.length < this.doc.match_count;
    const edge = matches.at(step > 0 ? -1 : 0);
    // Only the nearest matches have been sent, so those around the last of them are fetched.
    if (isBeyond && this.match >= 0) return this.pane.reopen(edge);
    const match = (next + matches.length) % matches.length;
    return this.moveTo(matches[match], match);
  }

  /** Follows the person's scrolling through the text. */
  scrolled() {
    const line = this.text?.element.isConnected && this.text.topLine();
    if (!line || line.start === this.at.start) return;
    this.at = { start: line.start, where: line.where, place: line.place };
    this.match = -1;
    this.wanted = "text"; // even where an attachment has pages
    this.pane.moved();
    this.pane.update();
  }
}
