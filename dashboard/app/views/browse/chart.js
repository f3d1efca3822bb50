// A bar chart of one currency's total in each month. Numbers here only size the bars.

import { h, svg } from "../../dom.js";
import { formatDate } from "../../format.js";
import { formatAmount } from "./amounts.js";

const [MIN_MONTHS, MAX_MONTHS] = [6, 24];
const HEIGHT = 36;

const numberOf = (key) => key.slice(0, 4) * 12 + (key.slice(5) - 1);
const keyOf = (number) => `${Math.floor(number / 12)}-${(number % 12) + 1}`;

/** `months` are the list's groups, the newest first. */
export function monthChart(months, currency) {
  const all = months.filter(({ sums }) => currency in sums);
  if (!all.length) return null;
  const last = numberOf(all[0].key);
  const span = Math.min(Math.max(last - numberOf(all.at(-1).key) + 1, MIN_MONTHS), MAX_MONTHS);
  const first = last - span + 1;
  const bars = all
    .filter(({ key }) => numberOf(key) >= first)
    .reverse()
    .map(({ key, sums }) => ({
      at: numberOf(key) - first,
      value: Number(sums[currency]),
      words: `${formatDate(key)}: ${formatAmount(sums[currency], currency)}`,
    }));
  const values = [0, ...bars.map(({ value }) => value)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const y = (value) => 1 + ((high - value) / (high - low || 1)) * (HEIGHT - 2);
  const x = (months) => `${(100 * months) / span}%`;
  const bar = ({ at, value, words }) => {
    const height = Math.max(Math.abs(y(value) - y(0)), 1);
    const box = { x: x(at + 0.15), width: x(0.7), y: y(0) - (value > 0 ? height : 0), height };
    return svg(value < 0 ? "rect.credit" : "rect", { ...box, rx: 1.5 }, svg("title", {}, words));
  };
  const label = `By month. ${bars.map(({ words }) => words).join("; ")}`;
  const start = `${bars.length < all.length ? "… " : ""}${formatDate(keyOf(first))}`;
  return h(
    ".month-chart",
    { role: "img", "aria-label": label },
    svg(
      "svg",
      { width: "100%", height: HEIGHT },
      svg("line", { x2: "100%", y1: y(0), y2: y(0) }),
      bars.map(bar),
    ),
    h("div", {}, h("span", {}, start), h("span", {}, formatDate(keyOf(last)))),
  );
}
