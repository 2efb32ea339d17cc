// The frame round the views. It follows the address, and keeps the view on show up to date.

import { BRIEFLY } from "./api.js";
import { amend, go, link, linkTo, place } from "./kit/address.js";
import { h, put } from "./kit/dom.js";
import { brand } from "./kit/parts.js";
import "./kit/shortcuts.js";
import { empty, fill } from "./kit/states.js";
import { themeButton } from "./kit/theme.js";
import { Pulse } from "./pulse.js";
import { Repository } from "./repository.js";
import { AnswerPage } from "./views/answer-page.js";
import { ClaimsView } from "./views/claims.js";
import { CoverageView } from "./views/coverage.js";
import { FindingPage } from "./views/finding-page.js";
import { FindingsView } from "./views/findings.js";
import { JobsView } from "./views/jobs.js";
import { KnowledgeView } from "./views/knowledge.js";
import { NotePage } from "./views/note-page.js";
import { unknownRepository, welcome } from "./views/welcome.js";

// A view is made with its `Repository`. It has an `element`, `show()` for a new address, and
// `refresh(changed)`, which is told whether the repository's knowledge has changed. A `Page` is a
// view of the one row that the address names under `key`, and is also given a link to its list.
const VIEWS = [
  { name: "coverage", label: "Coverage", View: CoverageView },
  { name: "findings", label: "Findings", View: FindingsView, key: "finding", Page: FindingPage },
  { name: "claims", label: "Claims", View: ClaimsView, key: "answer", Page: AnswerPage },
  { name: "jobs", label: "Jobs", View: JobsView },
  { name: "knowledge", label: "Knowledge", View: KnowledgeView, key: "note", Page: NotePage },
];

export class Shell {
  #choice = h("select", {
    "aria-label": "Repository",
    onchange: (event) => go(link({ repo: event.target.value, view: place().view }, {})),
  });
  #tabs = h("nav.tabs", { "aria-label": "Views" });
  #main = h("main");
  #gate = h("div.column"); // on show until the repository is open
  #closing = new AbortController();
  #api;
  #repos;
  #needsToken;
  #pulse;
  #repo;
  #made = new Map(); // by class. Views are kept, since a large map takes seconds to fetch.
  #left = new Map(); // by entry of `VIEWS`, the place where the reader last was
  #shown = {};

  /** `account` is the button to sign out or in with. */
  constructor(api, repos, { account, needsToken }) {
    [this.#api, this.#repos, this.#needsToken] = [api, repos, needsToken];
    const { signal } = this.#closing;
    this.#pulse = new Pulse(() => this.#refresh(), signal);
    const end = h("div.end", this.#pulse.status, themeButton(), account);
    const bar = h("header.bar", brand(), this.#choice, this.#tabs, end);
    this.element = h("div.contents", bar, this.#pulse.warning, this.#main);
    history.scrollRestoration = "manual"; // the browser would scroll the view that is being left
    addEventListener("hashchange", () => this.#show(), { signal });
    this.#show();
  }

  close() {
    this.#closing.abort();
    this.#api.close();
  }

  #show() {
    const here = place();
    if (!here.repo && this.#repos.length) return amend(link({ repo: this.#repos[0].repo_id }));
    const isOpen = Boolean(here.repo) && here.repo === this.#repo?.id;
    this.#listRepos(isOpen);
    this.#tabs.hidden = !isOpen;
    if (!isOpen) return this.#enter();

    const current = VIEWS.find(({ name }) => name === here.view) ?? VIEWS[0];
    const Kind = current.Page && here[current.key] ? current.Page : current.View;
    if (!this.#made.has(Kind)) {
      const view = new Kind(this.#repo, () => this.#listLink(current));
      this.#made.set(Kind, { view, revision: this.#repo.revision });
    }
    const next = Object.assign(this.#made.get(Kind), { place: here });
    this.#left.set(current, here);
    document.title = `${current.label} · ${here.repo} · Auwai`;
    put(
      this.#tabs,
      VIEWS.map((each, n) => this.#tab(each, n + 1, each === current)),
    );
    const isReturn = this.#shown !== next && "top" in next;
    if (this.#shown !== next) this.#switchTo(next, next.view.element);
    next.view.show();
    if (isReturn) this.#pulse.beat(); // it has not been kept up to date
  }

  #listRepos(isOpen) {
    const { repo } = place();
    const names = new Set([...this.#repos.map((each) => each.repo_id), ...(isOpen ? [repo] : [])]);
    this.#choice.hidden = !names.size;
    put(
      this.#choice,
      !names.has(repo) && h("option", { selected: true, disabled: true }, "Choose a repository"),
      [...names].map((it) => h("option", { value: it, selected: it === repo }, it)),
    );
  }

  #tab(entry, key, isCurrent) {
    const { name, label } = entry;
    const href = isCurrent ? this.#listLink(entry) : linkTo(name, this.#left.get(entry));
    const properties = { "aria-current": isCurrent && "page", "aria-keyshortcuts": key };
    return h("a", { href, "data-key": name, ...properties }, label);
  }

  /** With the filters that the list had when the reader left it, or else those of the address. */
  #listLink({ name, key, View }) {
    return linkTo(name, { ...(this.#made.get(View)?.place ?? place()), [key]: null });
  }

  /** A reader who comes back to a view finds their place in it. */
  #switchTo(next, element) {
    const focused = this.#main.contains(document.activeElement) ? document.activeElement : null;
    Object.assign(this.#shown, { top: scrollY, focused });
    this.#shown = next;
    put(this.#main, element);
    scrollTo(0, next.top ?? 0);
    if (document.activeElement === document.body) next.focused?.focus({ preventScroll: true });
  }

  #enter() {
    document.title = "Auwai";
    this.#switchTo({}, this.#gate);
    fill(this.#gate, () => this.#open());
  }

  /** Gives what to show in place of the repository, if that cannot be opened. */
  async #open() {
    const { repo: id } = place();
    if (!id) return welcome(this.#needsToken);
    const repo = await Repository.open(this.#api, id).catch((error) => {
      if (["forbidden", "bad_request"].includes(error.code)) return error;
      throw error;
    });
    if (repo instanceof Error) return empty("This repository is out of reach", repo.message);
    if (!repo) return unknownRepository(id, this.#repos);
    if (id === place().repo && id !== this.#repo?.id && !this.#closing.signal.aborted) {
      [this.#repo, this.#made, this.#left] = [repo, new Map(), new Map()];
      this.#show();
    }
    return null;
  }

  async #refresh() {
    const [shown, repo] = [this.#shown, this.#repo];
    if (!shown.view) {
      this.#repos = await this.#api.rows("repos", {}, BRIEFLY);
      return place().repo ? this.#open() : this.#repos.length && this.#show();
    }
    const { revision } = (await repo.get("repos", {}, BRIEFLY)).repos[0] ?? {};
    repo.revision = revision;
    await shown.view.refresh(revision !== shown.revision);
    shown.revision = revision;
  }
}
