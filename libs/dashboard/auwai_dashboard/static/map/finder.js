// "Go to file": a box, with the paths that match below it.

import { h, put } from "../kit/dom.js";
import { number } from "../kit/format.js";

const MATCHES = 30;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

export class Finder {
  #box = h("input", {
    type: "search",
    placeholder: "Go to file",
    "aria-label": "Go to file",
    "aria-keyshortcuts": "/",
    oninput: () => this.#search(),
    onfocus: () => this.#search(),
  });
  #menu = h("div.menu.card", { hidden: true, tabindex: -1 });
  #parts;

  element = h(
    "div.finder",
    {
      onkeydown: (event) => this.#press(event),
      onclick: (event) => event.target.closest("a") && this.#leave(),
      onfocusout: (event) => (this.#menu.hidden ||= !this.element.contains(event.relatedTarget)),
    },
    this.#box,
    this.#menu,
  );

  /** `nodes()` gives the tree, `row(node, line)` draws a link, and `onLeave` takes the focus. */
  constructor(parts) {
    this.#parts = parts;
  }

  /** The tree has more nodes now. */
  refresh() {
    if (document.activeElement === this.#box) this.#search();
  }

  #search() {
    const { words, line } = parse(this.#box.value);
    this.#menu.hidden = !words.length;
    if (!words.length) return;
    const found = search(this.#parts.nodes(), words);
    const rows = found.slice(0, MATCHES).map((node) => h("li", this.#parts.row(node, line)));
    const cut = `The first ${MATCHES} of ${number(found.length)}. Type more to narrow them.`;
    put(
      this.#menu,
      found.length > MATCHES && h("p.muted", cut),
      found.length
        ? h("ul", { "aria-label": "Matching paths" }, rows)
        : h("p.muted", "No path has those words."),
    );
    // On a phone, the keyboard takes the lower half of the screen.
    if (this.#box.getBoundingClientRect().bottom > innerHeight / 3 && innerWidth <= 900)
      this.#box.scrollIntoView();
  }

  #press(event) {
    const stops = [this.#box, ...(this.#menu.hidden ? [] : this.#menu.querySelectorAll("a"))];
    if (event.key === "Escape") this.#leave();
    else if (event.key === "Enter" && event.target === this.#box) stops[1]?.click();
    else if (!STEPS[event.key]) return;
    else stops.at((stops.indexOf(event.target) + STEPS[event.key]) % stops.length).focus();
    event.preventDefault();
    event.stopPropagation();
  }

  #leave() {
    [this.#box.value, this.#menu.hidden] = ["", true];
    this.#parts.onLeave();
  }
}

/** It takes a place as tools print it: `./a.py`, `a.py:186`, `a.py:186-190` or `a.py#L186`. */
function parse(text) {
  const [, path, line] = text.trim().match(/^(.*?)(?:(?::|#L)(\d*)(?:[-–:,]L?\d*)*)?$/s);
  const words = fold(path).replaceAll("\\", "/").split(/\s+/);
  return { words: words.map((word) => word.replace(/^(\.{0,2}\/)+/, "")).filter(Boolean), line };
}

function fold(text) {
  return text.normalize().toLowerCase();
}

/** Those with every word in their path: first the ones with the last word in their name. */
function search(nodes, words) {
  const last = words.at(-1);
  const found = [];
  for (const node of nodes.values()) {
    const [path, name] = [fold(node.path), fold(node.name)];
    // The second is for a path from outside the checkout's root.
    const isWithin = words.length === 1 && path && last.endsWith(`/${path}`);
    if (!isWithin && !words.every((word) => path.includes(word))) continue;
    const closeness = path === last ? 0 : name === last ? 1 : name.includes(last) ? 2 : 3;
    found.push([isWithin ? 4e4 - path.length : closeness * 1e4 + path.length, node]);
  }
  return found.sort(([a], [b]) => a - b).map(([, node]) => node);
}
