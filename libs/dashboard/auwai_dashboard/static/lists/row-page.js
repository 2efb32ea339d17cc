// A view of one row of a list, which redraws by itself.

import { h, update } from "../kit/dom.js";
import { fill, refill } from "../kit/states.js";

/** A subclass has `load()`, which promises a `.sheet`, or null if the address has changed. */
export class RowPage {
  #back = h("a");
  #body = h("div");
  #listLink;
  #address;

  constructor(backLabel, listLink, tools) {
    this.#listLink = listLink;
    update(this.#back, `← ${backLabel}`);
    this.element = h("div.column.narrow", h("header.heading", this.#back, tools), this.#body);
  }

  show() {
    this.#back.href = this.#listLink();
    if (this.#address === location.hash && this.#body.querySelector(".sheet")) return;
    this.#address = location.hash;
    scrollTo(0, 0);
    fill(this.#body, () => this.load());
  }

  async refresh(changed) {
    if (changed) await refill(this.#body, () => this.load());
  }

  /** After the reader's own change, which stands even if this fails. */
  catchUp() {
    return this.refresh(true).catch(() => {});
  }
}
