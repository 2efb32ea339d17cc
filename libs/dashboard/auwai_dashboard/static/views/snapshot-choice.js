// The menu of a repository's snapshots, for the views that follow the one in the address.

import { go, link, place } from "../kit/address.js";
import { h, update } from "../kit/dom.js";

const MOMENT = new Intl.DateTimeFormat("en", {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "numeric",
});

export class SnapshotChoice {
  #menu = h("select", { onchange: (event) => go(link({ snapshot: event.target.value })) });
  #api;
  #repo;
  #unchosen;

  element = h("label", "Snapshot", this.#menu);

  /** `unchosen(name)` says what a view shows if none is chosen. It gets the default one's name. */
  constructor(api, repo_id, unchosen) {
    [this.#api, this.#repo, this.#unchosen] = [api, { repo_id }, unchosen];
  }

  async load() {
    const [{ repos }, { snapshots }] = await Promise.all([
      this.#api.get("repos", this.#repo),
      this.#api.get("snapshots", { ...this.#repo, order: "newest" }),
    ]);
    const { snapshot: chosen = "" } = place();
    const names = new Map(snapshots.map((each) => [each.snapshot, describe(each)]));
    if (chosen && !names.has(chosen)) names.set(chosen, chosen.slice(0, 12));
    const options = [["", this.#unchosen(names.get(repos[0]?.default_snapshot))], ...names];
    update(
      this.#menu,
      options.map(([value, name]) => h("option", { value }, name)),
    );
    this.#menu.value = chosen;
  }
}

function describe({ snapshot, branch, commit, dirty, published_at }) {
  const name = [branch, (commit ?? snapshot).slice(0, 7), dirty && "with edits"];
  return `${name.filter(Boolean).join(" ")} · ${MOMENT.format(new Date(published_at))}`;
}
