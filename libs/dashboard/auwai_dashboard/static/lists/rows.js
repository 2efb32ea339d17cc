// One of the API's lists, as far as the reader has paged through it.

import { action } from "../kit/actions.js";
import { h, put } from "../kit/dom.js";

// These say where a row's code is and how it is drawn. They are no reason to hold a row back.
const INCIDENTAL = [
  ...["freshness", "stale", "path", "start_line", "end_line", "chunk_id", "chunk_ids"],
  ...["citations", "linesOf", "editedIn", "markdown"],
];

export class Rows {
  #list;
  #more = h("div.more");
  #parts;
  #rows = [];
  #drawn = new Map(); // by id, `{state, element}`
  #amended = new Set();

  /** `fetch({cursor, limit})` promises `{rows, cursor}`, and `id` is the key that names a row. */
  constructor({ label, pageRows = 50, ...parts }) {
    this.#parts = { pageRows, ...parts };
    this.#list = h("ul.list.card", { "aria-label": label });
    this.element = h("div", this.#list, this.#more);
  }

  get length() {
    return this.#rows.length;
  }

  /** As many rows as are on show, or else the first page, as the service has them now. */
  async fetch() {
    const { fetch, pageRows } = this.#parts;
    const [rows, wanted] = [[], Math.max(this.#rows.length, pageRows)];
    let cursor;
    do {
      const page = await fetch({ cursor, limit: wanted - rows.length });
      rows.push(...page.rows);
      cursor = page.cursor;
    } while (cursor && rows.length < wanted);
    return { rows, cursor };
  }

  /** As `fetch`, but never fewer than are on show by the time that it ends. */
  async fetchAll() {
    const page = await this.fetch();
    return page.cursor && page.rows.length < this.#rows.length ? this.fetchAll() : page;
  }

  show({ rows, cursor }) {
    this.#amended.clear();
    this.#draw(rows);
    this.#offer(cursor);
  }

  /** The reader's own change. The row stays, even if it no longer fits, to let a slip be undone. */
  amend(id, changes) {
    this.#amended.add(id);
    this.#draw(this.#rows.map((row) => (this.#id(row) === id ? { ...row, ...changes } : row)));
  }

  /** Whether a fetched page has other rows than those on show, or says other things of them. */
  differs({ rows, cursor }) {
    const present = new Set(rows.map((row) => this.#id(row)));
    const stays = (id) => present.has(id) || !this.#amended.has(id);
    const shown = this.#rows.filter((row) => stays(this.#id(row)));
    const isCut = this.#more.hasChildNodes();
    if (cursor && !isCut) return true;
    const essence = (all) => JSON.stringify(all.map((row) => ({ ...row, ...incidentalsOf({}) })));
    return essence(shown) !== essence(isCut ? rows.slice(0, shown.length) : rows);
  }

  /** Takes from a fetched page only where each row's code is now, and how fresh it is. */
  follow({ rows }) {
    const now = new Map(rows.map((row) => [this.#id(row), row]));
    const followed = (row, next) => (next?.text === row.text ? incidentalsOf(next) : {});
    this.#draw(this.#rows.map((row) => ({ ...row, ...followed(row, now.get(this.#id(row))) })));
  }

  #id(row) {
    return row[this.#parts.id];
  }

  #offer(cursor) {
    if (!cursor) return put(this.#more);
    if (this.#more.dataset.cursor === cursor && this.#more.hasChildNodes()) return;
    this.#more.dataset.cursor = cursor;
    put(
      this.#more,
      action("Show more", () => this.#extend(cursor)),
    );
  }

  async #extend(cursor) {
    const page = await this.#parts.fetch({ cursor, limit: this.#parts.pageRows });
    const added = page.rows.filter((row) => !this.#drawn.has(this.#id(row)));
    this.#draw([...this.#rows, ...added]);
    this.#drawn.get(added[0] && this.#id(added[0]))?.element.focus({ preventScroll: true });
    this.#offer(page.cursor);
  }

  /** A row that has not changed keeps its elements, and so whatever the reader has opened in it. */
  #draw(rows) {
    const drawn = rows.map((row) => {
      const [id, state] = [this.#id(row), JSON.stringify(row)];
      const { element = h("li", { tabindex: -1 }), state: before } = this.#drawn.get(id) ?? {};
      if (state !== before) put(element, this.#parts.draw(row));
      return [id, { state, element }];
    });
    [this.#rows, this.#drawn] = [rows, new Map(drawn)];
    const elements = new Set(drawn.map(([, { element }]) => element));
    for (const old of [...this.#list.children]) if (!elements.has(old)) old.remove();
    let next = this.#list.firstChild;
    for (const element of elements) {
      if (element === next) next = next.nextSibling;
      else this.#list.insertBefore(element, next);
    }
  }
}

function incidentalsOf(row) {
  return Object.fromEntries(INCIDENTAL.map((key) => [key, row[key]]));
}
