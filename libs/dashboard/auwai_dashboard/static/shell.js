// The frame round the views. It follows the address, and asks the service what has changed.

import { amend, go, link, linkTo, place } from "./kit/address.js";
import { h, put } from "./kit/dom.js";
import { brand, refreshTimes } from "./kit/parts.js";
import "./kit/shortcuts.js";
import { empty, retryFailures } from "./kit/states.js";
import { themeButton } from "./kit/theme.js";
import { ClaimsView } from "./views/claims.js";
import { CoverageView } from "./views/coverage.js";
import { FindingsView } from "./views/findings.js";
import { JobsView } from "./views/jobs.js";

// A view is made with `(api, repo_id)`. It has an `element`, `show()` for a new address, and
// `refresh(changed)`, which is told whether the repository's knowledge has changed.
const VIEWS = [
  { name: "coverage", label: "Coverage", View: CoverageView },
  { name: "findings", label: "Findings", View: FindingsView },
  { name: "claims", label: "Claims", View: ClaimsView },
  { name: "jobs", label: "Jobs", View: JobsView },
];
const PAUSE_MILLIS = 2000;
const PAUSE_PER_WORK = 5; // so that an open page never keeps the service busy

export class Shell {
  #choice = h("select", {
    "aria-label": "Repository",
    onchange: (event) => go(link({ repo: event.target.value, view: place().view }, {})),
  });
  #tabs = h("nav.tabs", { "aria-label": "Views" });
  #status = h("span.status", { role: "status" });
  #main = h("main");
  #closing = new AbortController();
  #api;
  #repos;
  #made = new Map(); // views are kept, since a large map takes seconds to fetch
  #shown = {};
  #timer;

  constructor(api, repos, signOut) {
    [this.#api, this.#repos] = [api, repos];
    const leave = h("button.quiet", { onclick: signOut }, "Sign out");
    const end = h("div.end", this.#status, themeButton(), leave);
    const bar = h("header.bar", brand(), this.#choice, this.#tabs, end);
    this.element = h("div.contents", bar, this.#main);
    history.scrollRestoration = "manual"; // the browser would scroll the view that is being left
    addEventListener("hashchange", () => this.#show(), { signal: this.#closing.signal });
    this.#show();
    this.#report();
    this.#timer = setTimeout(() => this.#poll(), PAUSE_MILLIS);
  }

  close() {
    this.#closing.abort();
    clearTimeout(this.#timer);
  }

  #show() {
    const { repo, view: wanted } = place();
    const names = new Set([...this.#repos.map((each) => each.repo_id), repo].filter(Boolean));
    this.#choice.hidden = this.#tabs.hidden = !names.size;
    if (!repo) return names.size ? amend(link({ repo: [...names][0] })) : this.#welcome();

    const current = VIEWS.find(({ name }) => name === wanted) ?? VIEWS[0];
    document.title = `${current.label} · ${repo} · Auwai`;
    put(
      this.#choice,
      [...names].map((it) => h("option", { value: it, selected: it === repo }, it)),
    );
    put(
      this.#tabs,
      VIEWS.map((each, n) => tab(each, n + 1, each === current)),
    );
    if (this.#made.get(current)?.repo !== repo) {
      const { revision } = this.#repos.find((each) => each.repo_id === repo) ?? {};
      this.#made.set(current, { repo, revision, view: new current.View(this.#api, repo) });
    }
    if (this.#shown !== this.#made.get(current)) this.#switchTo(this.#made.get(current));
    this.#shown.view.show();
  }

  /** A reader who comes back to a view finds their place in it. */
  #switchTo(next) {
    const focused = this.#main.contains(document.activeElement) ? document.activeElement : null;
    Object.assign(this.#shown, { top: scrollY, focused });
    this.#shown = next;
    put(this.#main, next.view.element);
    scrollTo(0, next.top ?? 0);
    if (document.activeElement === document.body) next.focused?.focus({ preventScroll: true });
  }

  #welcome() {
    const url = new URL(".", location.href).href.replace(/\/$/, "");
    const commands = [h("code", `auwai init --url ${url}`), " and ", h("code", "auwai sync")];
    document.title = "Auwai";
    this.#shown = {};
    put(this.#main, empty("No repositories yet", "In a checkout, run ", commands, "."));
  }

  async #poll() {
    const started = performance.now();
    if (!document.hidden)
      await this.#refresh().then(
        () => this.#report(),
        (e) => this.#report(e),
      );
    if (this.#closing.signal.aborted) return;
    refreshTimes();
    const pause = Math.min(PAUSE_PER_WORK * (performance.now() - started), 60_000);
    this.#timer = setTimeout(() => this.#poll(), Math.max(PAUSE_MILLIS, pause));
  }

  async #refresh() {
    const shown = this.#shown;
    const found = await this.#api.rows("repos", { repo_id: shown.repo });
    const others = this.#repos.filter((each) => each.repo_id !== shown.repo);
    if (!shown.repo) {
      this.#repos = found;
      return found.length && this.#show();
    }
    this.#repos = [...others, ...found].sort((a, b) => (a.repo_id < b.repo_id ? -1 : 1));
    await shown.view.refresh(found[0]?.revision !== shown.revision);
    shown.revision = found[0]?.revision;
  }

  #report(error) {
    const text = error ? "Not updating" : "Live";
    this.#status.title = error?.message ?? "This page follows the service.";
    if (!error && this.#status.classList.contains("down")) retryFailures();
    this.#status.classList.toggle("down", Boolean(error));
    if (this.#status.textContent !== text) put(this.#status, text);
  }
}

function tab({ name, label }, key, current) {
  const properties = { "aria-current": current && "page", "aria-keyshortcuts": key };
  const href = linkTo(name, { snapshot: place().snapshot });
  return h("a", { href, "data-key": name, ...properties }, label);
}
