// A list under filters that show counts. When the counts change, it offers to load again: rows
// must not move under a reader who is about to click one.

import { h, put } from "../kit/dom.js";
import { fill } from "../kit/states.js";

export class CountedList {
  #filters = h("div.filters");
  #news = h("span", { role: "status" });
  #list = h("div");
  #parts;
  #counts;
  #address;

  /** `counts()` and `rows()` give promises, and `filters(counts)` gives elements. */
  constructor({ title, tools, ...parts }) {
    this.#parts = parts;
    const heading = h("header.heading", h("h1", title), this.#news, tools);
    this.element = h("div.column", heading, this.#filters, this.#list);
  }

  /** Coming back to the same rows keeps them, with any further pages. */
  show() {
    if (this.#address !== location.hash || !this.#list.querySelector("li")) this.#load();
  }

  #load() {
    this.#address = location.hash;
    put(this.#news);
    const load = async () => (await Promise.all([this.#parts.rows(), this.recount()]))[0];
    fill(this.#list, load, { quietly: this.#list.hasChildNodes() });
  }

  async refresh(changed) {
    const before = JSON.stringify(this.#counts);
    if (changed) await this.recount();
    if (before === JSON.stringify(this.#counts)) return;
    if (!this.#list.querySelector("li")) this.#load();
    else put(this.#news, h("button", { onclick: () => this.#load() }, "Show changes"));
  }

  async recount() {
    this.#counts = await this.#parts.counts();
    put(this.#filters, this.#parts.filters(this.#counts));
  }
}
