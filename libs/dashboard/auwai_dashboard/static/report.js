// Starts the page that `auwai report --format html` writes: the explorer, on data in the page.

import { link } from "./kit/address.js";
import { h, put } from "./kit/dom.js";
import { count, moment } from "./kit/format.js";
import { badge, brand, who } from "./kit/parts.js";
import { doubt, hostLink, isPlaced, placeName } from "./kit/places.js";
import { excerpt } from "./kit/prose.js";
import { empty } from "./kit/states.js";
import { themeButton } from "./kit/theme.js";
import { Explorer } from "./map/explorer.js";
import { READING } from "./map/measures.js";

const report = JSON.parse(document.querySelector("#report").textContent);
const files = new Map(report.files.map((file) => [file.path, file]));
const findings = new Map(report.findings.map((finding) => [finding.finding_id, finding]));

function map() {
  if (!report.files.some((file) => file.tokens))
    return empty(report.diff ? "No indexed line has changed" : "No line is indexed");
  const explorer = new Explorer();
  explorer.load({
    files: report.files,
    measures: READING,
    snapshot: report,
    codeUrl: report.code_url,
    chunks: async (path) => files.get(path).chunks,
    details: async (chunk) => detailsOf(chunk),
    ifNoFacts: ["None. Run ", h("code", "auwai facts build"), ", and write the report again."],
    whole: report.diff ? "these changes" : "this snapshot",
  });
  addEventListener("hashchange", () => explorer.show());
  return explorer.element;
}

function detailsOf(chunk) {
  const facts = chunk.facts.map(([kind, text, line, author, markdown]) => {
    const start_line = chunk.start_line + line - 1;
    return { kind, text, markdown, start_line, author, source: author ? "agent" : "extractor" };
  });
  return { facts, findings: chunk.finding_ids.map((id) => findings.get(id)) };
}

function findingRow(finding) {
  const { path, start_line } = finding;
  const toMap = { href: link({ path, line: start_line }, {}), onclick: () => scrollTo(0, 0) };
  const where =
    files.has(path) && isPlaced(finding)
      ? h(
          "span.place",
          h("a.code", toMap, placeName(finding)),
          hostLink(finding, report, report.code_url),
        )
      : path && h("span.code", placeName(finding));
  const caveat = doubt(finding) && h("p.meta.caveat", doubt(finding));
  const body = h("div", excerpt(finding), h("p.meta", where, who(finding)), caveat);
  return h("li.item", badge(finding.severity), body);
}

function origin({ branch, commit, dirty, snapshot, created_at }) {
  return h(
    "p.meta.origin",
    branch && h("span", "Branch ", h("b", h("bdi", branch))),
    commit && h("span", "Commit ", h("code", commit.slice(0, 7)), dirty && " with edits"),
    h("span", "Snapshot ", h("code", snapshot.slice(0, 12))),
    h("span", `Written ${moment(created_at)}`),
  );
}

const open = report.findings.filter((finding) => finding.status === "open");
const scope = report.diff ? ` of the changes since ${report.diff}` : "";
const title = `${report.of_team ? "Team read" : "Read"} coverage${scope}`;

document.title = `${title} · ${report.repo_id}`;
put(
  document.body,
  h(
    "div.page",
    h("header.bar", brand(), h("bdi", report.repo_id), h("div.end", themeButton())),
    h("main", h("div.coverage", h("header.heading", h("h1", title), origin(report)), map())),
  ),
  open.length > 0 &&
    h(
      "section.appendix",
      { "aria-label": "Open findings" },
      h("h2", count(open.length, "open finding")),
      h("ul.list.card", open.map(findingRow)),
    ),
);
