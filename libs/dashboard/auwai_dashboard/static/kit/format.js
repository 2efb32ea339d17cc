// Numbers, times and places, as people read them.

const WHOLE = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const UNITS = [
  ["d", 86400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
];

export const number = WHOLE.format;
export const compact = COMPACT.format;

export function count(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** It says 0% only of nothing, and 100% only of everything. */
export function percent(part, whole) {
  if (!part) return "0%";
  if (part * 100 < whole) return "<1%";
  return `${Math.min(Math.round((100 * part) / whole), part < whole ? 99 : 100)}%`;
}

export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? UNITS.at(-1);
  return `${Math.floor(seconds / size)} ${unit}`;
}

export function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  return seconds < 60 ? "just now" : `${duration(seconds)} ago`;
}

export function moment(time) {
  return new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
}

export function lines({ start_line, end_line }) {
  return end_line > start_line ? `${start_line}–${end_line}` : `${start_line}`;
}

export function sum(numbers) {
  return numbers.reduce((total, each) => total + each, 0);
}
