// Answers, and the claims of each with the evidence that they cite.

import { link, place } from "../kit/address.js";
import { h } from "../kit/dom.js";
import { sum } from "../kit/format.js";
import { badge, prose, when, who } from "../kit/parts.js";
import { empty } from "../kit/states.js";
import { CountedList } from "./counted-list.js";
import { codeLink, filter, pagedList } from "./lists.js";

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

export class ClaimsView extends CountedList {
  constructor(api, repo_id) {
    super({
      title: "Claims",
      counts: async () => (await api.get("summary", { repo_id })).claims,
      filters,
      rows: () => rows(api, repo_id),
    });
  }
}

function filters(counts) {
  if (place().answer) return h("a", { href: link({ answer: null }) }, "← All answers");
  const options = Object.entries(counts).map(([value, amount]) => ({ value, amount }));
  const all = { label: "all", amount: sum(Object.values(counts)) };
  return filter("Status", "status", [all, ...options]);
}

function rows(api, repo_id) {
  const { answer, status } = place();
  if (answer) {
    const ifNone = empty("No such answer", "It was never synced, or has been pruned.");
    return pagedList(api, "claims", { repo_id, answer_id: answer }, claimRow, ifNone);
  }
  const ifNone = status
    ? empty("No claim has this status", h("a", { href: link({ status: null }) }, "Show all"))
    : empty("No claims yet", h("code", "auwai verify"), " records those of an answer.");
  return pagedList(api, "answers", { repo_id, status }, answerRow, ifNone);
}

function answerRow(answer) {
  const counts = Object.entries(answer.claims).filter(([, amount]) => amount);
  return h(
    "a.item.answer",
    { href: link({ answer: answer.answer_id }) },
    h("div", prose(answer.text), h("p.meta", who(answer), when(answer.created_at))),
    h(
      "div.actions",
      counts.map(([status, amount]) => badge(status, amount)),
    ),
  );
}

function claimRow(claim) {
  const cited = claim.citations.map((citation) => [
    codeLink(citation, citation.stale ? claim.snapshot : null),
    citation.status !== claim.status && badge(citation.status),
  ]);
  return h(
    "article.item",
    badge(claim.status),
    h("div", prose(claim.text), h("p.meta", cited, MEANINGS[claim.status])),
    h("p.meta", who(claim)),
  );
}
