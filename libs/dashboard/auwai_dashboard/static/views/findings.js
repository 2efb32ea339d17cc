// Findings: searched, filtered, and resolved or dismissed.

import { refusalNotice } from "../kit/actions.js";
import { link, linkTo, place } from "../kit/address.js";
import { h, update } from "../kit/dom.js";
import { sum } from "../kit/format.js";
import { badge, when, who } from "../kit/parts.js";
import { FRESHNESS, codeLink } from "../kit/places.js";
import { excerpt } from "../kit/prose.js";
import { commands, empty } from "../kit/states.js";
import { filter, menu, searchBox } from "../lists/filters.js";
import { ListView } from "../lists/list-view.js";
import { BranchChoice } from "./branch-choice.js";
import {
  SEVERITIES,
  caveats,
  markEdits,
  openCounts,
  statusBadge,
  statusButtons,
} from "./finding-rows.js";

const STATUSES = ["open", "resolved", "dismissed"];
const NARROWING = ["snapshot", "author", "query", "path", "freshness"];

export class FindingsView extends ListView {
  #repo;
  #controls;

  constructor(repo) {
    const controls = {
      choice: new BranchChoice(repo),
      search: searchBox("Search findings", "query", {
        placeholder: "Search text, path, author or id",
        "aria-keyshortcuts": "/",
      }),
      counted: h("div.contents"),
      author: menu("Author", "author"),
      freshness: menu("Freshness", "freshness"),
      path: searchBox("File or folder", "path"),
    };
    const { choice, search, counted, author, freshness, path } = controls;
    super({
      title: "Findings",
      tools: [choice.element, search.element],
      above: [
        h("div.filters", counted),
        h("div.filters", author.element, freshness.element, path.element),
        refusalNotice(repo.refusal("write"), "resolve, dismiss or reopen findings"),
      ],
    });
    [this.#repo, this.#controls] = [repo, controls];
    repo.addEventListener("finding", ({ detail }) => this.amend(detail.finding_id, detail));
  }

  show() {
    const { search, path, freshness } = this.#controls;
    [search, path].forEach((box) => box.show());
    freshness.show(Object.entries(FRESHNESS).map(([value, { label }]) => [value, label]));
    super.show();
  }

  async surround() {
    const { choice, counted, author } = this.#controls;
    const summary = await this.#repo.get("summary", (await choice.tree()).at);
    if (!this.element.isConnected) return; // the address is another view's
    update(counted, countedFilters(summary));
    author.show(summary.finding_authors.map((name) => [name, name]));
  }

  list() {
    const here = place();
    const { status = "open", severity, author, query, path, freshness } = here;
    const wanted = { kind: "finding", status: status !== "all" && status, severity, author };
    const fetch = async (paging) => {
      const tree = await this.#repo.tree(here);
      const asked = { ...wanted, search: query, path, freshness, order: "newest", ...paging };
      const page = await this.#repo.page("findings", asked, tree);
      await markEdits(this.#repo, page.rows, tree, wanted);
      return page;
    };
    const ifNone =
      isNarrowed() || severity || status !== "open"
        ? empty("No finding matches", h("a", { href: clearLink() }, "Clear the filters"))
        : empty("No open findings", "Agents record them, and share them:", commands(...ADVICE));
    return { label: "findings", id: "finding_id", fetch, draw: (it) => this.#row(it), ifNone };
  }

  #row(finding) {
    const { finding_id, author, status } = finding;
    const meta = h(
      "p.meta",
      finding.path && codeLink(finding, finding.linesOf, this.#repo.codeUrl),
      h("a", { href: link({ author }), title: "Only this author" }, who(finding)),
      when(finding.created_at),
      h("a.onward", { href: link({ finding: finding_id }) }, "Details"),
    );
    return h(
      status === "open" || finding.fixed_elsewhere ? "article.item" : "article.item.closed",
      badge(finding.severity),
      h("div", excerpt(finding), meta, caveats(finding)),
      h(
        "div.actions",
        status !== "open" && statusBadge(finding),
        statusButtons(this.#repo, finding),
      ),
    );
  }
}

const ADVICE = ['auwai findings add "WHAT IS WRONG" --at PATH:LINE', "auwai sync"];

function isNarrowed() {
  return NARROWING.some((key) => place()[key]);
}

function clearLink() {
  return linkTo("findings", {}, { branch: place().branch });
}

function countedFilters(summary) {
  const { status = "open" } = place();
  const counts = (it) => (it === "open" ? openCounts(summary) : summary.findings[it]);
  // The service counts only those of the whole repository.
  const amount = (tallies, severities) =>
    isNarrowed()
      ? undefined
      : sum(tallies.flatMap((it) => severities.map((severity) => it?.[severity] ?? 0)));
  const chosen = status === "all" ? Object.values(summary.findings) : [counts(status)];
  const statuses = STATUSES.map((value) => ({
    value,
    amount: amount([counts(value)], SEVERITIES),
  }));
  const severities = SEVERITIES.map((value) => ({ value, amount: amount(chosen, [value]) }));
  return [
    filter("Status", "status", [...statuses, { value: "all" }]),
    filter("Severity", "severity", [{ label: "any severity" }, ...severities]),
  ];
}
