// One note: all of its text, what it rests on, and the objections to it.

import { action, refusalNotice, textBox } from "../kit/actions.js";
import { place } from "../kit/address.js";
import { h, put, update } from "../kit/dom.js";
import { section, when, who } from "../kit/parts.js";
import { FRESHNESS } from "../kit/places.js";
import { hiddenCodeHint, prose } from "../kit/prose.js";
import { Absence, empty } from "../kit/states.js";
import { RowPage } from "../lists/row-page.js";
import { BranchChoice } from "./branch-choice.js";
import { citation, noteMeta } from "./note-rows.js";

const OBJECTION_CHARS = 500;

export class NotePage extends RowPage {
  #sheet = h("div.sheet");
  #about = h("article.card");
  #retracted = new Set();
  #repo;
  #choice;
  #id; // of the note whose form is on show, with whatever the reader has typed

  constructor(repo, listLink) {
    const choice = new BranchChoice(repo);
    super("All notes", listLink, choice.element);
    [this.#repo, this.#choice] = [repo, choice];
  }

  async load() {
    const here = place();
    if (this.#retracted.has(here.note))
      return empty("This note is retracted", "Each ledger drops it at its next pull.");
    const tree = await this.#choice.tree(here);
    const [note] = (await this.#repo.page("notes", { note_id: here.note }, tree)).rows;
    if (!note) {
      const elsewhere = tree.at.snapshot ? ", or it is not about this snapshot's code" : "";
      throw new Absence("No such note", `It was retracted or never synced${elsewhere}.`);
    }
    await this.#repo.prepare(note.disputes);
    if (here.note !== place().note) return null;
    update(this.#about, this.#described(note));
    if (this.#id !== note.note_id) put(this.#sheet, this.#about, this.#form(note));
    this.#id = note.note_id;
    return this.#sheet;
  }

  #described(note) {
    const cited = note.citations.map((at) => citation(at, note, this.#repo.codeUrl));
    const objection = (it) => h("div.note", h("p.meta", who(it), when(it.created_at)), prose(it));
    return [
      note.question && h("h1", { dir: "auto" }, note.question),
      h("header.meta", noteMeta(note), h("code", note.note_id)),
      prose(note),
      hiddenCodeHint([note]),
      note.freshness !== "fresh" && h("p.meta.caveat", FRESHNESS[note.freshness]?.meaning),
      section("Rests on", cited, "It cites no code."),
      note.disputes.length > 0 && section("Disputes", note.disputes.map(objection)),
    ];
  }

  #form({ note_id, principal }) {
    const refusal = this.#repo.refusal("write");
    const isOthers = principal !== this.#repo.principal;
    const barred =
      refusal ?? (isOthers && `Only the principal ${principal} can retract this note.`);
    const objection = textBox("Objection", { refusal, maxlength: OBJECTION_CHARS });
    const dispute = async () => {
      await this.#repo.post("notes/dispute", { note_id, text: objection.required() });
      objection.box.value = "";
      this.#repo.dispatchEvent(new CustomEvent("note", { detail: { note_id } }));
      this.catchUp();
    };
    const retract = async () => {
      if (!confirm("Retract this note? Its text is deleted for the whole team.")) return;
      await this.#repo.post("notes/retract", { note_id });
      this.#retracted.add(note_id);
      this.#repo.dispatchEvent(new CustomEvent("note", { detail: { note_id } }));
      this.catchUp();
    };
    return [
      refusal
        ? refusalNotice(refusal, "dispute or retract notes")
        : barred && h("p.notice", barred),
      h(
        "div.form",
        objection.element,
        h(
          "div.actions",
          action("Retract", retract, { refusal: barred }),
          action("Dispute", dispute, { refusal }),
        ),
      ),
    ];
  }
}
