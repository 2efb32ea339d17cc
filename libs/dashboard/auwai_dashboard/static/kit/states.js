// What stands in for content that is loading, absent or out of reach.

import { h, put } from "./dom.js";

const latest = new WeakMap();

export function empty(title, ...advice) {
  return h("div.state", h("h2", title), h("p", ...advice));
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
}

/** Fills `parent` with what `load` gives. Of calls that overlap, the last one made wins. */
export async function fill(parent, load, { quietly = false } = {}) {
  const turn = Symbol();
  latest.set(parent, turn);
  parent.setAttribute("aria-busy", "true");
  if (!quietly) put(parent, h("div.state.loading", "Loading…"));
  const content = await load().catch((error) => failure(error, () => fill(parent, load)));
  if (latest.get(parent) !== turn) return;
  parent.removeAttribute("aria-busy");
  put(parent, content);
}
