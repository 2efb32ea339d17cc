// Places in the code: how fresh they are, and links to them on the map and at the code's host.

import { linkTo } from "./address.js";
import { h } from "./dom.js";
import { lines } from "./format.js";
import { badge } from "./parts.js";
import { outsideLink } from "./prose.js";

/** `placed` says that its lines are those of the tree on show, not those it was recorded with. */
export const FRESHNESS = {
  fresh: { label: "fresh", placed: true, meaning: "Its lines are as they were." },
  moved: { label: "moved", placed: true, meaning: "Its lines are the same, in another file." },
  changed: {
    label: "changed",
    placed: true,
    meaning: "Its lines have been edited since, so it may no longer hold.",
  },
  gone: { label: "gone", meaning: "Its lines have been deleted since." },
  not_on_branch: { label: "not on this branch", meaning: "It is about another branch's code." },
  unjudged: {
    label: "not judged yet",
    meaning: "No checkout has yet said what has become of its lines here.",
  },
};

/** One that is not judged has its place all the same while its chunk is there. */
export function isPlaced({ freshness = "fresh", stale }) {
  return freshness === "unjudged" ? !stale : Boolean(FRESHNESS[freshness]?.placed);
}

export function holds({ freshness }) {
  return freshness === "fresh" || freshness === "moved";
}

export function freshnessBadge(freshness) {
  const { label = freshness, meaning } = FRESHNESS[freshness] ?? {};
  return Object.assign(badge(label), meaning && { title: meaning });
}

/** A mark and its explanation, for all that is not fresh. */
export function doubt({ freshness = "fresh" }) {
  return freshness !== "fresh" && [freshnessBadge(freshness), FRESHNESS[freshness]?.meaning];
}

export function placeName(at) {
  return at.start_line ? `${at.path}:${lines(at)}` : at.path;
}

/** `linesOf` is as `Repository.prepare` gives it. */
export function codeLink(at, linesOf, codeUrl) {
  const snapshot = isPlaced(at) ? linesOf.tree : linesOf.recorded;
  if (!snapshot) return h("span.code", placeName(at));
  const tree = isPlaced(at) ? linesOf.at : { snapshot: snapshot.snapshot };
  const href = linkTo("coverage", { path: at.path, line: at.start_line }, tree);
  return h("span.place", h("a.code", { href }, placeName(at)), hostLink(at, snapshot, codeUrl));
}

/** `at` has lines of `snapshot`. With `named`, the link shows its host. */
export function hostLink(at, { commit, dirty }, codeUrl, { named = false } = {}) {
  if (!codeUrl || !commit) return null;
  // A commit has neither a working tree's lines, nor those of a notebook's cells.
  const exact = at.start_line && !dirty && !at.path.endsWith(".ipynb");
  const values = {
    commit: encodeURIComponent(commit),
    path: at.path.split("/").map(encodeURIComponent).join("/"),
    start: exact ? at.start_line : 1,
    end: exact ? (at.end_line ?? at.start_line) : 1,
  };
  const template = exact ? codeUrl : codeUrl.replace(/#[^#]*\{start\}[^#]*$/, "");
  const href = template.replace(/\{(commit|path|start|end)\}/g, (_, name) => values[name]);
  const host = href.split("/")[2];
  const without = dirty ? ", without this working tree's edits" : "";
  const title = `Open at ${host}, as of ${commit.slice(0, 7)}${without}`;
  return outsideLink(href, { class: "host", title, "aria-label": title }, named && `${host} `, "↗");
}
