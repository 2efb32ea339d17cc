// One finding: all of its text, its history, and the means to add to that.

import { action, refusalNotice, textBox } from "../kit/actions.js";
import { place } from "../kit/address.js";
import { h, put, update } from "../kit/dom.js";
import { badge, when, who } from "../kit/parts.js";
import { codeLink, placeName } from "../kit/places.js";
import { prose } from "../kit/prose.js";
import { Absence } from "../kit/states.js";
import { RowPage } from "../lists/row-page.js";
import { BranchChoice } from "./branch-choice.js";
import { SEVERITIES, caveats, markEdits, statusBadge, statusButtons } from "./finding-rows.js";

const TEXT_CHARS = 20_000;
const COMMENT_CHARS = 2000;

export class FindingPage extends RowPage {
  #repo;
  #choice;
  #sheet; // kept while its finding is on show, with whatever the reader has typed

  constructor(repo, listLink) {
    const choice = new BranchChoice(repo);
    super("All findings", listLink, choice.element);
    [this.#repo, this.#choice] = [repo, choice];
  }

  async load() {
    const here = place();
    const tree = await this.#choice.tree(here);
    const { finding, history } = await this.#repo
      .get(`findings/${encodeURIComponent(here.finding)}`, tree.at)
      .catch((error) => {
        if (error.code !== "not_found") throw error;
        throw new Absence("No such finding", "None has the id ", h("code", here.finding), ".");
      });
    const { finding_id } = finding;
    await Promise.all([
      this.#repo.prepare([finding, ...history], tree),
      markEdits(this.#repo, [finding], tree, { finding_id }),
    ]);
    if (here.finding !== place().finding) return null;
    if (this.#sheet?.id !== finding_id)
      this.#sheet = new Sheet(this.#repo, finding_id, () => this.catchUp());
    this.#sheet.show(finding, history);
    return this.#sheet.element;
  }
}

class Sheet {
  #labels = h("div.contents");
  #about = h("div.contents");
  #editor = h("div.form");
  #history = h("ul.list.card", { "aria-label": "History" });
  #buttons = h("div.contents");
  #repo;
  #catchUp;
  #comment;
  #finding;

  constructor(repo, id, catchUp) {
    [this.#repo, this.id, this.#catchUp] = [repo, id, catchUp];
    const refusal = repo.refusal("write");
    this.#comment = textBox("Comment", { refusal, maxlength: COMMENT_CHARS });
    const comment = action("Comment", () => this.#saveComment(), { refusal });
    const edit = action("Edit", () => this.#edit(), { refusal });
    this.element = h(
      "div.sheet",
      h("article.card", h("header.meta", this.#labels, edit), this.#about, this.#editor),
      h("h2", "History"),
      this.#history,
      refusalNotice(refusal, "comment on this finding, or change it"),
      h("div.form", this.#comment.element, h("div.actions", this.#buttons, comment)),
    );
  }

  show(finding, history) {
    this.#showFinding(finding);
    const recorded = { ...finding, at: finding.created_at, text: null, action: "recorded" };
    update(this.#history, [recorded, ...history].map(historyRow));
  }

  #showFinding(finding) {
    const state = (it) => JSON.stringify([it?.status, it?.linesOf.at]);
    const isNew = state(finding) !== state(this.#finding);
    this.#finding = finding;
    const label = finding.kind === "summary" ? "summary" : finding.severity;
    const where = finding.path && codeLink(finding, finding.linesOf, this.#repo.codeUrl);
    update(this.#labels, badge(label), statusBadge(finding), where, h("code", finding.finding_id));
    update(this.#about, prose(finding), caveats(finding));
    // What is typed in the box goes with a change of status, as its reason.
    const more = () => ({ note: this.#comment.box.value.trim() || undefined });
    const then = (changes) => {
      this.#comment.box.value = "";
      this.#showFinding({ ...this.#finding, ...changes });
      this.#catchUp();
    };
    if (isNew) put(this.#buttons, statusButtons(this.#repo, finding, { more, then }));
  }

  async #saveComment() {
    const text = this.#comment.required();
    await this.#repo.post("findings/comment", { finding_id: this.id, text });
    this.#comment.box.value = "";
    this.#catchUp();
  }

  #edit() {
    const before = this.#finding;
    const { principal } = before;
    const refusal =
      principal !== this.#repo.principal && `Only the principal ${principal} can reword it.`;
    const text = textBox("Text", { refusal, rows: 6, maxlength: TEXT_CHARS });
    const options = SEVERITIES.map((it) => h("option", { selected: it === before.severity }, it));
    const severity = h("select", { "aria-label": "Severity" }, options);
    const save = async () => {
      const typed = Object.entries({
        text: refusal ? before.text : text.required(),
        severity: severity.value,
      });
      const changes = Object.fromEntries(typed.filter(([key, value]) => value !== before[key]));
      if (Object.keys(changes).length)
        await this.#repo.post("findings/edit", { finding_id: this.id, ...changes });
      put(this.#editor);
      this.#catchUp();
    };
    const cancel = h("button", { onclick: () => put(this.#editor) }, "Cancel");
    text.box.value = before.text;
    put(
      this.#editor,
      text.element,
      refusal && h("p.notice", refusal),
      h("div.actions", severity, cancel, action("Save", save)),
    );
    (refusal ? severity : text.box).focus();
  }
}

function historyRow(entry) {
  const earlier = entry.was && h("details", h("summary", "Before"), prose({ text: entry.was }));
  return h(
    "li.entry",
    h("p.meta", h("span", h("b", who(entry)), " ", deed(entry)), when(entry.at)),
    entry.text && prose(entry),
    earlier,
  );
}

function deed(entry) {
  const { action, was, severity, path } = entry;
  if (action === "commented") return action;
  const edits = [
    was && "reworded it",
    severity && `rated it ${severity}`,
    path && `moved it to ${placeName(entry)}`,
  ];
  return (action === "edited" && edits.filter(Boolean).join(", and ")) || `${action} it`;
}
