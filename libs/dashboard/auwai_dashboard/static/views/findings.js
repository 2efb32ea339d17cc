// Findings: searched, filtered, and resolved or dismissed.

import { amend, link, linkTo, place } from "../kit/address.js";
import { h, put } from "../kit/dom.js";
import { sum } from "../kit/format.js";
import { badge, prose, when, who } from "../kit/parts.js";
import { empty } from "../kit/states.js";
import { CountedList } from "./counted-list.js";
import { action, codeLink, filter, pagedList } from "./lists.js";
import { SnapshotChoice } from "./snapshot-choice.js";

const STATUSES = ["open", "resolved", "dismissed"];
const SEVERITIES = ["critical", "high", "medium", "low", "info"];
const TYPING_MILLIS = 250;

export class FindingsView extends CountedList {
  #search;

  constructor(api, repo_id) {
    const search = searchBox();
    const choice = new SnapshotChoice(api, repo_id, () => "Any");
    const counts = async () => {
      const [summary] = await Promise.all([api.get("summary", { repo_id }), choice.load()]);
      return summary.findings;
    };
    const save = async ({ finding_id }, status) => {
      await api.post("findings/status", { repo_id, finding_id, status });
      await this.recount();
    };
    super({
      title: "Findings",
      tools: [choice.element, search],
      counts,
      filters,
      rows: () => rows(api, repo_id, save),
    });
    this.#search = search;
  }

  show() {
    if (!this.#search.dataset.typing) this.#search.value = place().query ?? "";
    super.show();
  }
}

function searchBox() {
  const box = h("input", {
    type: "search",
    placeholder: "Search findings",
    "aria-label": "Search findings",
    "aria-keyshortcuts": "/",
    maxlength: 1000,
    oninput() {
      clearTimeout(box.dataset.typing);
      box.dataset.typing = setTimeout(() => {
        delete box.dataset.typing;
        if (box.isConnected) amend(link({ query: box.value, finding: null }));
      }, TYPING_MILLIS);
    },
  });
  return box;
}

function filters(counts) {
  const { status = "open", snapshot, author, query, finding } = place();
  if (finding) return h("a", { href: linkTo("findings", { snapshot }) }, "← All findings");
  // The service counts only those of the whole repository.
  const amount = (statuses, severities) =>
    snapshot || author || query
      ? undefined
      : sum(statuses.flatMap((it) => severities.map((severity) => counts[it]?.[severity] ?? 0)));
  const chosen = status === "all" ? STATUSES : [status];
  const statuses = STATUSES.map((value) => ({ value, amount: amount([value], SEVERITIES) }));
  const severities = SEVERITIES.map((value) => ({ value, amount: amount(chosen, [value]) }));
  return [
    filter("Status", "status", [...statuses, { value: "all" }]),
    filter("Severity", "severity", [{ label: "any severity" }, ...severities]),
    author && h("a.button", { href: link({ author: null }) }, "By ", h("bdi", author), " ×"),
  ];
}

function rows(api, repo_id, save) {
  const { status = "open", snapshot, severity, author, query, finding } = place();
  // A job links to its summary by id, and that is the only way to one.
  const wanted = finding
    ? { finding_id: finding }
    : { kind: "finding", status: status !== "all" && status, severity, author, query };
  const ifNone =
    finding || snapshot || severity || author || query || status !== "open"
      ? empty("No finding matches", h("a", { href: linkTo("findings") }, "Clear the filters"))
      : empty("No open findings", "Agents record them with ", h("code", "auwai findings add"), ".");
  const request = { repo_id, snapshot, ...wanted, order: "newest" };
  return pagedList(api, "findings", request, (each) => row(each, save), ifNone);
}

/** It stays in the list once it is closed, so that a slip can be undone. */
function row(finding, save) {
  const [{ finding_id, author }, { snapshot }] = [finding, place()];
  const element = h("article.item");
  const button = (label, status) =>
    action(label, () => save(finding, status).then(() => draw(status)), "status");

  function draw(status) {
    const meta = h(
      "p.meta",
      finding.path && codeLink(finding, finding.stale ? finding.snapshot : snapshot),
      finding.stale && badge("stale"),
      h("a", { href: link({ author, finding: null }), title: "Only this author" }, who(finding)),
      h(
        "a",
        { href: linkTo("findings", { snapshot, finding: finding_id }) },
        when(finding.created_at),
      ),
    );
    const actions =
      status === "open"
        ? h("div.actions", button("Resolve", "resolved"), button("Dismiss", "dismissed"))
        : h("div.actions", badge(status), button("Reopen", "open"));
    element.classList.toggle("closed", status !== "open");
    const label = finding.kind === "summary" ? "summary" : finding.severity;
    put(element, badge(label), h("div", prose(finding.text), meta), actions);
  }

  draw(finding.status);
  return element;
}
