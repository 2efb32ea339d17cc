// What is shown in place of a repository.

import { link } from "../kit/address.js";
import { h } from "../kit/dom.js";
import { commands, empty } from "../kit/states.js";

const SUGGESTIONS = 5;

export function welcome(needsToken) {
  const url = new URL(".", location.href).href.replace(/\/$/, "");
  return empty(
    "No repositories yet",
    needsToken ? "In a checkout, with a token that has the write scope:" : "In a checkout:",
    commands(
      needsToken && "export AUWAI_KNOWLEDGE_TOKEN=YOUR_TOKEN",
      `auwai init --url ${url}`,
      "auwai facts build",
      "auwai sync",
    ),
  );
}

export function unknownRepository(id, repos) {
  const pairs = (text) => [...text.toLowerCase()].map((it, n, all) => it + all[n + 1]);
  const typed = new Set(pairs(id));
  const likeness = (name) => pairs(name).filter((it) => typed.has(it)).length / (name + id).length;
  const names = repos.map((each) => each.repo_id).sort((a, b) => likeness(b) - likeness(a));
  const suggestion = (repo) => h("li", h("a", { href: link({ repo }) }, repo));
  return empty(
    "No such repository",
    "Nothing has been synced as ",
    h("code", id),
    ".",
    names.length > 0 && [" The service has:", h("ul", names.slice(0, SUGGESTIONS).map(suggestion))],
  );
}
