// What the team's agents have learned: asked for by a question, or browsed by folder.

import { link, linkTo, place } from "../kit/address.js";
import { h, update } from "../kit/dom.js";
import { count, number } from "../kit/format.js";
import { excerpt } from "../kit/prose.js";
import { commands, empty } from "../kit/states.js";
import { filter, searchBox } from "../lists/filters.js";
import { ListView } from "../lists/list-view.js";
import { BranchChoice } from "./branch-choice.js";
import { citation, noteMeta } from "./note-rows.js";

const KINDS = [
  { label: "all" },
  { value: "answer", label: "answers" },
  { value: "summary", label: "summaries" },
  { value: "fact", label: "facts" },
];
const CITATIONS = 4;
const FITTING_NOTES = 20;
const REST_PER_WORK = 10;

export class KnowledgeView extends ListView {
  #repo;
  #controls;
  #counted = { places: [] }; // the places with notes, and what they were counted for

  constructor(repo) {
    const controls = {
      choice: new BranchChoice(repo),
      ask: searchBox("Ask a question", "query", {
        class: "ask",
        placeholder: "Ask a question about the code",
        "aria-keyshortcuts": "/",
      }),
      kinds: h("div.contents"),
      folders: h("nav.folders.card", { "aria-label": "Folders" }),
    };
    super({
      title: "Knowledge",
      tools: controls.choice.element,
      above: h("div.filters", controls.ask.element, controls.kinds),
      aside: controls.folders,
    });
    [this.#repo, this.#controls] = [repo, controls];
    repo.addEventListener("note", () => this.expire());
  }

  show() {
    this.#controls.ask.show();
    update(this.#controls.kinds, filter("Kind", "kind", KINDS));
    this.#showFolders();
    super.show();
  }

  async surround() {
    const { snapshot, at } = await this.#controls.choice.tree();
    if (this.#counted.snapshot !== snapshot?.snapshot || !this.#counted.at)
      this.#counted = { snapshot: snapshot?.snapshot, at, places: [], restUntil: 0 };
    this.#showFolders();
    this.#count();
  }

  async refresh(changed) {
    await super.refresh(changed);
    this.#count();
  }

  /** It takes a pass over all notes, so nothing waits for it, and it rests in between. */
  async #count() {
    const [counted, { revision }, started] = [this.#counted, this.#repo, Date.now()];
    if (!counted.at || counted.revision === revision || started < counted.restUntil) return;
    counted.restUntil = Infinity;
    const answer = await this.#repo.get("notes/places", counted.at).catch(() => null);
    counted.restUntil = Date.now() + REST_PER_WORK * (Date.now() - started);
    if (answer) Object.assign(counted, answer, { revision });
    this.#showFolders();
  }

  #showFolders() {
    if (this.element.isConnected) update(this.#controls.folders, folders(this.#counted.places));
  }

  list() {
    const here = place();
    const { kind, path } = here;
    const query = here.query?.trim();
    const fetch = async (paging) => {
      const [tree, wanted] = [await this.#repo.tree(here), { kind, path, findings: "false" }];
      const asked = query ? { question: query, limit: FITTING_NOTES } : paging;
      return this.#repo.page("notes", { ...wanted, ...asked }, tree);
    };
    const advice = commands('auwai verify ANSWER.md --question "THE QUESTION"', "auwai sync");
    const ifNone =
      query || kind || path
        ? empty("No note fits", h("a", { href: linkTo("knowledge") }, "Show all notes"))
        : empty("No notes yet", "An answer is kept as a note once it is checked:", advice);
    return { label: "notes", id: "note_id", fetch, draw: (it) => this.#row(it), ifNone };
  }

  #row(note) {
    const href = link({ note: note.note_id });
    const shown = note.citations.slice(0, CITATIONS);
    const more = note.citations.length - shown.length;
    return h(
      "article.entry",
      note.question && h("h2", h("a", { href, dir: "auto" }, note.question)),
      excerpt(note),
      h(
        "p.meta",
        shown.map((at) => citation(at, note, this.#repo.codeUrl)),
        more > 0 && `and ${number(more)} more`,
      ),
      h("p.meta", noteMeta(note), h("a.onward", { href }, "Details")),
    );
  }
}

/** The way to the folder in the address, and what lies in it. For a file, what lies beside it. */
function folders(places) {
  const { path: chosen = "" } = place();
  const parentOf = (path) => path.slice(0, path.slice(0, -1).lastIndexOf("/") + 1);
  const open = chosen.endsWith("/") ? chosen : parentOf(chosen);
  const isAbove = ({ path }) => !path || (path.endsWith("/") && open.startsWith(path));
  const shown = places.filter((it) => isAbove(it) || parentOf(it.path) === open);
  const isFile = ({ path }) => Boolean(path) && !path.endsWith("/");
  shown.sort((a, b) => isFile(a) - isFile(b));
  const row = ({ path, notes, fresh_notes }) => {
    const depth = path.replace(/\/$/, "").split("/").length - !path;
    const properties = {
      href: link({ path }),
      title: `${count(notes, "note")}, ${number(fresh_notes)} fresh`,
      "aria-current": path === chosen && "true",
      "data-key": path || "/",
      style: { paddingLeft: `${8 + 12 * Math.min(depth, 6)}px` },
    };
    const name = path.slice(parentOf(path).length) || "All files";
    return h("li", h("a.row", properties, h("span.about", name), h("span.muted", number(notes))));
  };
  return shown.length > 0 && h("ul", shown.map(row));
}
