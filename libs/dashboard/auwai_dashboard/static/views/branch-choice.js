// The menu of a repository's branches, for the views that follow the one in the address.

import { link, place } from "../kit/address.js";
import { h, update } from "../kit/dom.js";
import { badge, when, who } from "../kit/parts.js";
import { Absence, fill } from "../kit/states.js";
import { Rows } from "../lists/rows.js";

const BRANCHES = 20;
const SNAPSHOTS = 10;

export class BranchChoice {
  #button = h("button.choice", { onclick: () => this.#toggle(), "aria-expanded": "false" });
  #search = h("input", {
    type: "search",
    placeholder: "Find a branch",
    "aria-label": "Find a branch",
    maxlength: 255,
    oninput: () => this.#list(),
    onkeydown: (event) => event.key === "Enter" && this.#found.querySelector("a")?.click(),
  });
  #found = h("div");
  #menu = h("div.menu.card", { hidden: true, tabindex: -1 }, this.#search, this.#found);
  #repo;

  element = h(
    "div.branches",
    {
      onclick: (event) => event.target.closest("a") && this.#close(),
      onkeydown: (event) => this.#escape(event),
      onfocusout: (event) => this.element.contains(event.relatedTarget) || this.#left(event),
    },
    this.#button,
    this.#menu,
  );

  constructor(repo) {
    this.#repo = repo;
  }

  /** As `Repository.tree`, and names it. */
  async tree(address) {
    const asked = this.#repo.tree(address);
    await this.show(asked);
    return asked;
  }

  /** Names the tree that the address chooses. `asked` is the promise of it. */
  async show(asked) {
    const { branch, snapshot: id } = place();
    const { snapshot } = await asked.catch((error) => {
      if (error instanceof Absence) return {};
      throw error;
    });
    if (branch !== place().branch || id !== place().snapshot) return;
    const name = snapshot ? describe(snapshot) : (id?.slice(0, 12) ?? branch ?? "None yet");
    update(this.#button, h("span.muted", id ? "Snapshot " : "Branch "), name);
  }

  #toggle() {
    if (!this.#menu.hidden) return this.#close();
    [this.#menu.hidden, this.#button.ariaExpanded, this.#search.value] = [false, "true", ""];
    this.#search.focus();
    this.#list();
  }

  #close() {
    this.#button.focus();
    [this.#menu.hidden, this.#button.ariaExpanded] = [true, "false"];
  }

  /** Unless it is the window that has lost the focus, or a button that has been drawn anew. */
  #left({ target }) {
    setTimeout(() => {
      if (!target.isConnected || this.element.contains(document.activeElement)) return;
      [this.#menu.hidden, this.#button.ariaExpanded] = [true, "false"];
    });
  }

  #escape(event) {
    if (event.key !== "Escape" || this.#menu.hidden) return;
    event.stopPropagation(); // or the map would zoom out
    this.#close();
  }

  #list() {
    const query = this.#search.value.trim();
    const load = async () => {
      const [branches, usual] = await Promise.all([
        this.#paged("branches", { query }, "name", BRANCHES, (it) => this.#branchRow(it)),
        !query && this.#repo.tree({}),
      ]);
      return [
        usual?.snapshot && choice({}, ["Default: ", describe(usual.snapshot)]),
        branches ?? h("p.muted", query ? "No branch has that in its name." : "No branch yet."),
        !query && this.#fold("All snapshots, with those of no branch", {}),
      ];
    };
    fill(this.#found, load, { quietly: true });
  }

  #branchRow(branch) {
    const { name, is_default, updated_at } = branch;
    const title = [describe({ ...branch, branch: name }), " ", is_default && badge("default")];
    return [
      choice({ branch: name }, title, [who(branch), when(updated_at)]),
      this.#fold("Working trees and commits", { branch: name }),
    ];
  }

  #fold(title, query) {
    const body = h("div");
    const draw = (it) =>
      choice({ snapshot: it.snapshot }, describe(query.branch ? { ...it, branch: null } : it), [
        h("code", it.snapshot.slice(0, 8)),
        who(it),
        when(it.published_at),
      ]);
    const load = async () =>
      (await this.#paged(
        "snapshots",
        { ...query, order: "newest" },
        "snapshot",
        SNAPSHOTS,
        draw,
      )) ?? h("p.muted", "None.");
    const ontoggle = (event) => event.target.open && fill(body, load);
    return h("details", { ontoggle }, h("summary", title), body);
  }

  /** Null if the list is empty. */
  async #paged(label, query, id, pageRows, draw) {
    const fetch = async (paging) => {
      const page = await this.#repo.get(label, { ...query, ...paging });
      return { rows: page[label], cursor: page.next_cursor };
    };
    const rows = new Rows({ label, id, pageRows, fetch, draw });
    rows.show(await rows.fetch());
    return rows.length ? rows.element : null;
  }
}

function choice({ branch, snapshot }, title, details) {
  const isCurrent = branch === place().branch && snapshot === place().snapshot;
  const properties = { href: link({ branch, snapshot }), "aria-current": isCurrent && "true" };
  return h("a.row", properties, h("span", title), details && h("span.meta", details));
}

function describe({ snapshot, branch, commit, dirty }) {
  const id = h("span.hash", (commit ?? snapshot).slice(0, 7));
  return [branch && [h("bdi", branch), " "], id, commit && dirty && " with edits"];
}
