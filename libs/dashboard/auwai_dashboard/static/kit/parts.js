// The small pieces that every view is made of.

import { h, update } from "./dom.js";
import { ago, moment, number } from "./format.js";

const TONES = {
  bad: [
    "critical",
    "high",
    "failed",
    "misquoted",
    "incomplete",
    "missing",
    "expired",
    "gone",
    "disputed",
  ],
  warn: ["medium", "unread", "stale", "expiring", "partly read", "changed"],
  good: ["verified", "done", "resolved", "read in full", "fresh"],
  busy: ["leased", "low", "relayed", "moved"],
};

function toneOf(word) {
  return Object.keys(TONES).find((tone) => TONES[tone].includes(word)) ?? "plain";
}

/** A status or a severity. The word carries the meaning, and the colour only repeats it. */
export function badge(word, amount) {
  return h(`span.badge.${toneOf(word)}`, amount === undefined ? word : `${number(amount)} ${word}`);
}

/** `parts` are amounts by status, drawn from the left. */
export function meter(parts, whole) {
  const bars = Object.entries(parts).map(([word, amount]) =>
    h(`i.${toneOf(word)}`, { style: { width: `${(100 * amount) / (whole || 1)}%` } }),
  );
  return h("span.meter", { "aria-hidden": "true" }, bars);
}

export function tile({ label, value, note, href, current, bar }) {
  return h(
    "a.tile.card",
    { href, "aria-current": current && "true", "data-key": label },
    h("span.label", label),
    h("span.figure", h("strong", value), h("span.muted", note)),
    bar,
  );
}

export function when(time) {
  return h("time", { datetime: time, title: moment(time) }, ago(time));
}

export function refreshTimes() {
  for (const time of document.querySelectorAll("time")) update(time, ago(time.dateTime));
}

/** An author is whatever a client says. The principal is what its token proved. */
export function who({ author, principal }) {
  const proved = principal && principal !== author;
  return h("span.who", h("bdi", author), proved && h("span.muted", " via ", h("bdi", principal)));
}

/** A titled list, or a word in its place. */
export function section(title, rows, ifNone) {
  const items = rows.map((row) => h("li", row));
  const list = rows.length ? h("ul", items) : h("p.muted", ifNone);
  return h("section", { "aria-label": title }, h("h3", title), list);
}

export function brand() {
  return h("span.brand", h("span.logo", h("i"), h("i"), h("i")), "Auwai");
}
