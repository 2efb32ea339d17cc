// What is said beside the map: of a folder, a file or a chunk.

import { h } from "../kit/dom.js";
import { compact, count, lines, percent } from "../kit/format.js";
import { badge, meter, section, when, who } from "../kit/parts.js";
import { doubt, freshnessBadge, hostLink } from "../kit/places.js";
import { excerpt, prose } from "../kit/prose.js";
import { largestGaps } from "./tree.js";

const GAPS = 12;

export function folderPanel(folder, measure, linkTo) {
  const gaps = largestGaps(folder, measure.key, GAPS);
  const gap = (node) => node.tokens - node[measure.key];
  const row = (node) =>
    pathRow(
      node,
      folder.path,
      linkTo(node),
      `${compact(gap(node))} tokens`,
      meter({ unread: gap(node) }, gap(gaps[0])),
    );
  return [
    heading(folder, measure, count(folder.files, "file")),
    section(measure.gaps, gaps.map(row), "None."),
  ];
}

/** `line` is one that was asked for, and that the file lacks. */
export function filePanel(file, chunks, { measure, linkTo, source, line }) {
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
    heading(file, measure, count(chunks.length, "chunk"), toHost(file, source)),
    line > 0 && h("p.notice", `The file has no line ${line}.`),
    section("Chunks", chunks.map(row), "The file is empty."),
  ];
}

/** A report has no times of reading, no notes, and no pages for links to lead to. */
export function chunkPanel(chunk, { facts, findings, notes }, source) {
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
  const onward = (href) => href && h("a.onward", { href }, "Details");
  const finding = (it) =>
    h(
      "div.note",
      h(
        "p.meta",
        badge(it.severity),
        it.status !== "open" && badge(it.fixed_elsewhere ? "fixed elsewhere" : it.status),
        it.start_line &&
          h("span", `${it.end_line > it.start_line ? "Lines" : "Line"} ${lines(it)}`),
        toHost(it, source, { named: false }),
      ),
      excerpt(it),
      doubt(it) && h("p.meta.caveat", doubt(it)),
      h("p.meta", who(it), onward(source.linkToFinding?.(it))),
    );
  const note = (it) =>
    h(
      "div.note",
      h(
        "p.meta",
        badge(it.kind),
        freshnessBadge(it.freshness),
        it.disputes.length > 0 && badge("disputed"),
      ),
      it.question && h("b", { dir: "auto" }, it.question),
      excerpt(it),
      h("p.meta", who(it), when(it.created_at), onward(source.linkToNote(it))),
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
      prose(it),
    );
  const about = [readBadge(chunk), count(chunk.tokens, "token"), toHost(chunk, source)];
  return [
    h("header", h("h2", chunk.name), h("p.meta", about)),
    section("Read by", chunk.readers.map(reader), "Nobody yet."),
    section("Findings", findings.map(finding), "None."),
    notes && section("Notes", notes.map(note), "None."),
    section("Facts", facts.map(fact), source.ifNoFacts),
  ];
}

export function pathRow(node, base, href, figure, bar) {
  const folders = node.path.slice(base.length, -node.name.length);
  return h(
    "a.row",
    { href, title: node.path, "data-key": node.path },
    h("span.name.path", h("span.muted", folders), h("span", node.name)),
    h("span.muted", figure),
    bar,
  );
}

function toHost(at, { snapshot, codeUrl }, options = { named: true }) {
  return hostLink(at, snapshot, codeUrl, options);
}

function heading(node, { key, phrase }, contents, link) {
  const share = node.tokens > 0 && ` · ${percent(node[key], node.tokens)} ${phrase}`;
  return h(
    "header",
    h("h2", node.name || "All files"),
    h("p.muted", `${contents} · ${compact(node.tokens)} tokens`, share),
    link && h("p.meta", link),
  );
}

function readBadge(chunk) {
  return badge(chunk.complete ? "read in full" : chunk.read ? "partly read" : "unread");
}
