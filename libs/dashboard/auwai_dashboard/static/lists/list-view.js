// A view that is a list under filters. When its rows change, it offers to show that: they must not
// move under a reader who is about to click one.

import { link, place } from "../kit/address.js";
import { h } from "../kit/dom.js";
import { Absence, fill, refill } from "../kit/states.js";
import { Rows } from "./rows.js";

/**
 * A subclass has `list()`, which gives what `Rows` needs for the address, and `ifNone`. It may have
 * `surround()`, which promises to bring all round the list up to date.
 */
export class ListView {
  #body = h("div");
  #offer = h("button", { onclick: () => this.#accept(), hidden: true }, "Show changes");
  #address;
  #rows;
  #ifNone;
  #offered; // the page that "Show changes" would show
  #isBehind = false;

  /** `above` goes over the list, and `aside` beside it. */
  constructor({ title, tools, above, aside }) {
    const news = h("span", { role: "status" }, this.#offer);
    const heading = h("header.heading", h("h1", title), news, tools);
    const body = aside ? h("div.beside", aside, this.#body) : this.#body;
    this.element = h("div.column", heading, above, body);
  }

  async surround() {}

  /** Coming back to the same rows keeps them, with any further pages. */
  show() {
    const address = link(Object.fromEntries(Object.entries(place()).sort()), {});
    if (address !== this.#address || !this.#rows.length) this.#load();
    this.#address = address;
  }

  /** The reader has changed a row from elsewhere, so the list loads anew when next shown. */
  expire() {
    this.#address = null;
  }

  amend(id, changes) {
    this.#rows?.amend(id, changes);
    this.#propose(null); // it is from before this change
    this.#isBehind = true;
    this.surround().catch(() => {}); // the change stands, and the next refresh tries again
  }

  async refresh(changed) {
    if (!changed && !this.#isBehind) return;
    this.#isBehind = true;
    const rows = this.#rows;
    if (!rows.element.isConnected) await refill(this.#body, () => this.#first(rows));
    else await Promise.all([this.#compare(rows), this.surround()]);
    this.#isBehind = this.#isAimedAt();
  }

  #load() {
    const { ifNone, ...parts } = this.list();
    const rows = new Rows(parts);
    [this.#rows, this.#ifNone] = [rows, ifNone];
    this.#propose(null);
    fill(this.#body, () => this.#first(rows), { quietly: this.#body.hasChildNodes() });
  }

  async #first(rows) {
    const ifNone = this.#ifNone;
    const [page] = await Promise.all([rows.fetchAll(), this.surround()]);
    rows.show(page);
    return rows.length ? rows.element : ifNone;
  }

  async #compare(rows) {
    const page = await rows.fetchAll().catch((error) => {
      if (error instanceof Absence) return { rows: [] }; // its snapshot has been pruned
      throw error;
    });
    if (rows !== this.#rows) return;
    if (!this.#isAimedAt()) rows.follow(page);
    this.#propose(rows.differs(page) ? page : null);
  }

  /** Even a new mark may wrap a line, and so move the buttons below it. */
  #isAimedAt() {
    return matchMedia("(hover)").matches && Boolean(this.#body.querySelector("button:hover"));
  }

  #propose(page) {
    [this.#offered, this.#offer.hidden] = [page, !page];
  }

  #accept() {
    if (!this.#offered.rows.length) return this.#load();
    this.#rows.show(this.#offered);
    this.#propose(null);
  }
}
