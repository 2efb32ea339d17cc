// What stands in for content that is loading, absent or out of reach.

import { h, put, update } from "./dom.js";

const QUIET_MILLIS = 400;

const latest = new WeakMap(); // by parent, the turn of its content
let turns = 0;

export function empty(title, ...advice) {
  return h("div.state", h("h2", title), h("div", ...advice));
}

export function loading() {
  return h("div.state.loading", "Loading…");
}

/** Lines to type into a shell, each of which is needed. */
export function commands(...lines) {
  return h("pre.commands", h("code", lines.filter(Boolean).join("\n")));
}

/** Thrown when what the address names is not there. That is an answer, and not a failure. */
export class Absence extends Error {
  constructor(title, ...advice) {
    super(title);
    this.element = empty(title, ...advice);
  }
}

/** For `catch`: what to show of an `Absence`. Any other error goes on. */
export function absent(error) {
  if (error instanceof Absence) return error.element;
  throw error;
}

function failure(error, retry) {
  return h(
    "div.state",
    { role: "alert" },
    h("h2", "This could not be loaded"),
    h("p", error.message),
    h("button", { onclick: retry }, "Try again"),
  );
}

export function retryFailures() {
  for (const button of document.querySelectorAll(".state[role=alert] button")) button.click();
  for (const problem of document.querySelectorAll(".action .problem")) put(problem);
}

/**
 * Fills `parent` with what `load` gives. Of calls that overlap, the last one made wins. `quietly`
 * leaves the old content for a moment, against flicker, but never so long that it could mislead.
 */
export async function fill(parent, load, { quietly = false } = {}) {
  const turn = ++turns;
  latest.set(parent, turn);
  parent.setAttribute("aria-busy", "true");
  const wait = () => latest.get(parent) === turn && put(parent, loading());
  const timer = quietly ? setTimeout(wait, QUIET_MILLIS) : void wait();
  const content = await load()
    .catch(absent)
    .catch((error) => failure(error, () => fill(parent, load)));
  clearTimeout(timer);
  if (latest.get(parent) !== turn) return;
  parent.removeAttribute("aria-busy");
  settle(parent, content);
}

/** Brings what `fill` has loaded up to date. If this fails, it throws, and the content stays. */
export async function refill(parent, load) {
  const turn = ++turns;
  const content = await load().catch(absent);
  if (latest.get(parent) > turn) return;
  latest.set(parent, turn); // this is newer than any `fill` that still waits
  parent.removeAttribute("aria-busy");
  settle(parent, content);
}

/** What is there already stays, with its focus and its selection. */
function settle(parent, content) {
  if (content?.parentNode === parent) return;
  if (content?.matches?.(".state:not([role])")) update(parent, content);
  else put(parent, content);
}
