// The answers that were checked, by the status of their claims.

import { link, place } from "../kit/address.js";
import { h, update } from "../kit/dom.js";
import { sum } from "../kit/format.js";
import { badge, when, who } from "../kit/parts.js";
import { excerpt } from "../kit/prose.js";
import { commands, empty } from "../kit/states.js";
import { filter } from "../lists/filters.js";
import { ListView } from "../lists/list-view.js";

export class ClaimsView extends ListView {
  #repo;
  #filters;

  constructor(repo) {
    const filters = h("div.filters");
    super({ title: "Claims", above: filters });
    [this.#repo, this.#filters] = [repo, filters];
  }

  async surround() {
    const { claims } = await this.#repo.get("summary");
    const options = Object.entries(claims).map(([value, amount]) => ({ value, amount }));
    const all = { label: "all", amount: sum(Object.values(claims)) };
    if (this.element.isConnected)
      update(this.#filters, filter("Status", "status", [all, ...options]));
  }

  list() {
    const { status } = place();
    const advice = commands('auwai verify ANSWER.md --question "THE QUESTION"', "auwai sync");
    const ifNone = status
      ? empty("No claim has this status", h("a", { href: link({ status: null }) }, "Show all"))
      : empty("No claims yet", "Checking an answer records its claims:", advice);
    const fetch = (paging) => this.#repo.page("answers", { status, ...paging });
    return { label: "answers", id: "answer_id", fetch, draw: answerRow, ifNone };
  }
}

function answerRow(answer) {
  const href = link({ answer: answer.answer_id });
  const counts = Object.entries(answer.claims).filter(([, amount]) => amount);
  const meta = [who(answer), when(answer.created_at), h("a.onward", { href }, "Details")];
  return h(
    "article.item.answer",
    h(
      "div",
      answer.question && h("h2", h("a", { href, dir: "auto" }, answer.question)),
      excerpt(answer),
      h("p.meta", meta),
    ),
    h(
      "div.actions",
      counts.map(([status, amount]) => badge(status, amount)),
    ),
  );
}
