// What is said beside the map: of a folder, a search, a file or a chunk.

import { h } from "../kit/dom.js";
import { compact, count, lines, percent } from "../kit/format.js";
import { badge, meter, prose, when, who } from "../kit/parts.js";
import { largestGaps } from "./tree.js";

const GAPS = 12;

export function folderPanel(folder, measure, linkTo) {
  const gaps = largestGaps(folder, measure.key, GAPS);
  const gap = (node) => node.tokens - node[measure.key];
  const row = (node) =>
    pathRow(
      node,
      folder.path,
      linkTo,
      `${compact(gap(node))} tokens`,
      meter({ unread: gap(node) }, gap(gaps[0])),
    );
  return [
    heading(folder, measure, count(folder.files, "file")),
    section(measure.gaps, gaps.map(row), `Everything here is ${measure.label.toLowerCase()}.`),
  ];
}

export function searchPanel(found, measure, linkTo) {
  const row = (node) => pathRow(node, "", linkTo, percent(node[measure.key], node.tokens));
  return section("Matching paths", found.map(row), "No path has those words.");
}

export function filePanel(file, chunks, measure, linkTo) {
  const row = (chunk) =>
    h(
      "a.row",
      { href: linkTo(chunk), "data-key": chunk.name },
      h("span.name", chunk.name),
      h(
        "span",
        chunk.open_findings > 0 && [badge("open", chunk.open_findings), " "],
        readBadge(chunk),
      ),
      chunk.about && h("span.about.muted", chunk.about),
    );
  return [
    heading(file, measure, count(chunks.length, "chunk")),
    section("Chunks", chunks.map(row), "The file is empty."),
  ];
}

/** A report has no times of reading, and no page for `linkToFinding` to lead to. */
export function chunkPanel(chunk, { facts, findings }, linkToFinding) {
  const reader = (read) =>
    h(
      "div.row",
      who(read),
      h(
        "span.meta",
        read.complete === false && badge("in part"),
        read.read_at && when(read.read_at),
      ),
    );
  const finding = (it) =>
    h(
      linkToFinding ? "a.note" : "div.note",
      { href: linkToFinding?.(it) },
      h("span.meta", badge(it.severity), it.status !== "open" && badge(it.status), who(it)),
      prose(it.text),
    );
  const fact = (it) =>
    h(
      "div.note",
      h(
        "span.meta",
        h("span.badge.plain", it.kind),
        `Line ${it.start_line}`,
        it.source === "agent" && who(it),
      ),
      prose(it.text),
    );
  return [
    h("header", h("h2", chunk.name), h("p.meta", readBadge(chunk), count(chunk.tokens, "token"))),
    section("Read by", chunk.readers.map(reader), "Nobody yet."),
    section("Findings", findings.map(finding), "None."),
    section("Facts", facts.map(fact), ["Run ", h("code", "auwai facts build"), "."]),
  ];
}

function heading(node, { key, label }, contents) {
  const share = `${percent(node[key], node.tokens)} ${label.toLowerCase()}`;
  return h(
    "header",
    h("h2", node.name || "All files"),
    h("p.muted", `${contents} · ${compact(node.tokens)} tokens · ${share}`),
  );
}

function section(title, rows, ifNone) {
  const list = rows.length
    ? h(
        "ul",
        rows.map((row) => h("li", row)),
      )
    : h("p.muted", ifNone);
  return h("section", { "aria-label": title }, h("h3", title), list);
}

function pathRow(node, base, linkTo, figure, bar) {
  const folders = node.path.slice(base.length, -node.name.length);
  return h(
    "a.row",
    { href: linkTo(node), title: node.path, "data-key": node.path },
    h("span.name.path", h("span.muted", folders), h("span", node.name)),
    h("span.muted", figure),
    bar,
  );
}

function readBadge(chunk) {
  return badge(chunk.complete ? "read in full" : chunk.read ? "partly read" : "unread");
}
