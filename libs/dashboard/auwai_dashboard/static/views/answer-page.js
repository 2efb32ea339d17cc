// One answer: its claims, each with the evidence that it cites.

import { place } from "../kit/address.js";
import { h, update } from "../kit/dom.js";
import { badge, when, who } from "../kit/parts.js";
import { codeLink, freshnessBadge } from "../kit/places.js";
import { hiddenCodeHint, prose } from "../kit/prose.js";
import { Absence } from "../kit/states.js";
import { RowPage } from "../lists/row-page.js";

const MEANINGS = {
  verified: "The session had read these lines. The claim may still be false.",
  relayed: "It rests on a note whose evidence was fresh. It passes, but is second-hand.",
  unread: "The session was not given the cited lines.",
  stale: "The cited lines changed after the session read them.",
  misquoted: "The quoted code is not in the cited lines.",
  incomplete: "It says that a definition has no other use, and there is one.",
  missing: "There is no such file, or no such lines.",
  uncited: "It cites nothing.",
};

export class AnswerPage extends RowPage {
  #sheet = h("div.sheet");
  #repo;

  constructor(repo, listLink) {
    super("All answers", listLink);
    this.#repo = repo;
  }

  async load() {
    const here = place();
    const tree = await this.#repo.tree(here);
    // A snapshot would leave out the claims that cite none of its code.
    const asked = tree.at.snapshot ? await this.#repo.tree({}) : tree;
    const claims = await this.#repo.rows("claims", { answer_id: here.answer, ...asked.at });
    if (!claims.length) throw new Absence("No such answer", "It was never synced.");
    await this.#repo.prepare(claims, asked);
    if (here.answer !== place().answer) return null;
    const [first] = claims;
    const rows = claims.map((claim) => h("li", this.#claimRow(claim)));
    update(
      this.#sheet,
      h("h1", { dir: "auto" }, first.question ?? "An answer whose question was not recorded"),
      h("p.meta", who(first), when(first.created_at)),
      h("ul.list.card", { "aria-label": "claims" }, rows),
      hiddenCodeHint(claims),
    );
    return this.#sheet;
  }

  #claimRow(claim) {
    const cited = claim.citations.map((citation) =>
      h(
        "span.meta.citation",
        codeLink(citation, claim.linesOf, this.#repo.codeUrl),
        badge(citation.status),
        citation.freshness !== "fresh" && citation.chunk_id && freshnessBadge(citation.freshness),
      ),
    );
    const reasons = claim.misquotes.length
      ? claim.misquotes.map(misquote)
      : [MEANINGS[claim.status]];
    return h(
      "article.item",
      badge(claim.status),
      h(
        "div",
        prose(claim),
        cited.length > 0 && h("p.meta", cited),
        reasons.map((reason) => h("p.meta.caveat", h("span", reason))),
      ),
    );
  }
}

/** Code stays in its checkout, so a quote is known here by its place, or at most by its name. */
function misquote({ number, quotes, name, is_block }) {
  const which = `${is_block ? "Code block" : "Quote"} ${number} of ${quotes}`;
  return [which, name && [", ", h("code", name), ","], " is not in the cited lines."];
}
