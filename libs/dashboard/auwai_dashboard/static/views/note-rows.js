// What the list of notes and a note's own page have in common.

import { h } from "../kit/dom.js";
import { badge, when, who } from "../kit/parts.js";
import { codeLink, freshnessBadge } from "../kit/places.js";

export function noteMeta(note) {
  return [
    badge(note.kind),
    note.citations.length > 0 && freshnessBadge(note.freshness),
    note.disputes.length > 0 && badge("disputed"),
    who(note),
    when(note.created_at),
  ];
}

export function citation(at, note, codeUrl) {
  const mark = at.freshness !== "fresh" && freshnessBadge(at.freshness);
  return h("span.meta.citation", codeLink(at, note.linesOf, codeUrl), mark);
}
