// Starts the page that `auwai report --format html` writes: the explorer, on data in the page.

import { link } from "./kit/address.js";
import { h, put } from "./kit/dom.js";
import { count, lines } from "./kit/format.js";
import { badge, brand, prose, who } from "./kit/parts.js";
import { empty } from "./kit/states.js";
import { themeButton } from "./kit/theme.js";
import { Explorer } from "./map/explorer.js";

const report = JSON.parse(document.querySelector("#report").textContent);
const files = new Map(report.files.map((file) => [file.path, file]));
const findings = new Map(report.findings.map((finding) => [finding.finding_id, finding]));

function map() {
  if (!files.size) return empty(report.diff ? "No indexed line has changed" : "No line is indexed");
  const explorer = new Explorer();
  explorer.load({
    files: report.files,
    chunks: async (path) => files.get(path).chunks,
    notes: async (chunk) => notesOn(chunk),
  });
  addEventListener("hashchange", () => explorer.show());
  return explorer.element;
}

function notesOn(chunk) {
  const facts = chunk.facts.map(([kind, text, line, author]) => {
    const start_line = chunk.start_line + line - 1;
    return { kind, text, start_line, author, source: author ? "agent" : "extractor" };
  });
  return { facts, findings: chunk.finding_ids.map((id) => findings.get(id)) };
}

function findingRow(finding) {
  const { path, start_line, freshness } = finding;
  const name = path && [path, start_line && `:${lines(finding)}`];
  const toMap = { href: link({ path, line: start_line }, {}), onclick: () => scrollTo(0, 0) };
  const where = files.has(path) ? h("a.code", toMap, name) : name && h("span", name);
  const meta = h("p.meta", where, freshness !== "fresh" && badge(freshness), who(finding));
  return h("li.item", badge(finding.severity), h("div", prose(finding.text), meta));
}

const open = report.findings.filter((finding) => finding.status === "open");
const scope = report.diff ? ` of the changes since ${report.diff}` : "";
const title = `${report.of_team ? "Team read" : "Read"} coverage${scope}`;
const snapshot = h("span.muted", "Snapshot ", h("code", report.snapshot.slice(0, 12)));

document.title = `${title} · ${report.repo_id}`;
put(
  document.body,
  h(
    "div.page",
    h("header.bar", brand(), h("bdi", report.repo_id), h("div.end", themeButton())),
    h("main", h("div.coverage", h("header.heading", h("h1", title), snapshot), map())),
  ),
  open.length > 0 &&
    h(
      "section.appendix",
      { "aria-label": "Open findings" },
      h("h2", count(open.length, "open finding")),
      h("ul.list.card", open.map(findingRow)),
    ),
);
