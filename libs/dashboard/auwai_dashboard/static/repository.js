// One repository, as the reader's token sees it. Every view asks the service through this.

import { BRIEFLY } from "./api.js";
import { link, place } from "./kit/address.js";
import { h } from "./kit/dom.js";
import { sum } from "./kit/format.js";
import { isPlaced } from "./kit/places.js";
import { Absence } from "./kit/states.js";
import { MarkdownTrees } from "./markdown-trees.js";

/** It sends a `finding` or a `note` event, whose `detail` is what the reader has changed in one. */
export class Repository extends EventTarget {
  #api;
  #access;
  #trees;
  #snapshots = new Map();

  /** Null if the service has nothing under that id. */
  static async open(api, repo_id) {
    const [access, { repos }] = await Promise.all([
      api.get("access", { repo_id }, BRIEFLY),
      api.get("repos", { repo_id }, BRIEFLY),
    ]);
    // One that has only jobs is in no list.
    const jobs = repos.length ? null : await api.get("jobs/counts", { repo_id }, BRIEFLY);
    if (jobs && !sum(Object.values(jobs.counts))) return null;
    return new Repository(api, repo_id, access, repos[0]?.revision);
  }

  constructor(api, id, access, revision) {
    super();
    [this.#api, this.#access, this.#trees] = [api, access, new MarkdownTrees(api)];
    Object.assign(this, { id, revision, principal: access.principal, codeUrl: access.code_url });
  }

  get(path, query, options) {
    return this.#api.get(path, { repo_id: this.id, ...query }, options);
  }

  rows(name, query, options) {
    return this.#api.rows(name, { repo_id: this.id, ...query }, options);
  }

  post(path, body) {
    return this.#api.post(path, { repo_id: this.id, ...body });
  }

  now() {
    return this.#api.now();
  }

  /** Why the token may not do what needs this scope, or null if it may. */
  refusal(scope) {
    return this.#access.scopes.includes(scope) ? null : `Your token lacks the ${scope} scope.`;
  }

  /**
   * The tree that the address chooses: `at` is how to ask the API about it, and `snapshot` is its
   * record, if one has been published. It throws an `Absence` if there is no such tree.
   */
  async tree({ branch, snapshot } = place()) {
    if (snapshot) {
      const { snapshots } = await this.get("snapshots", { prefix: snapshot, limit: 2 });
      if (snapshots.length !== 1) throw unknownSnapshot(snapshot, snapshots.length);
      return { at: { snapshot: snapshots[0].snapshot }, snapshot: snapshots[0] };
    }
    if (branch) {
      const found = (await this.rows("branches", { query: branch })).find((b) => b.name === branch);
      if (!found) throw unknownTree("No such branch", "Nobody has synced ", h("bdi", branch), ". ");
      const record = await this.#snapshot(found.snapshot);
      return { at: { branch }, snapshot: record && { ...record, ...found, branch } };
    }
    const id = (await this.get("repos")).repos[0]?.default_snapshot;
    return { at: {}, snapshot: id && (await this.#snapshot(id, { anew: true })) };
  }

  /**
   * Readies findings, notes or claims to be drawn. Each gets its `markdown`, and in `linesOf`
   * the records of the snapshots whose lines it may give: the `tree`, which is `at` that
   * branch or snapshot, and where it was `recorded`.
   */
  async prepare(rows, tree) {
    const locate = async (row) => {
      const cited = (row.citations ?? [row]).filter((it) => it.path && it.freshness);
      const recorded = cited.every(isPlaced) ? null : await this.#snapshot(row.snapshot);
      row.linesOf = { at: tree?.at, tree: tree?.snapshot, recorded };
    };
    await Promise.all([this.#trees.attachTo(rows), ...rows.map(locate)]);
    return rows;
  }

  /** One page of a list, prepared. */
  async page(name, query, tree) {
    const page = await this.get(name, { ...query, ...tree?.at });
    return { rows: await this.prepare(page[name], tree), cursor: page.next_cursor };
  }

  /** Many rows share a snapshot. The labels of a tree change when it is committed. */
  #snapshot(id, { anew = false } = {}) {
    if (anew || !this.#snapshots.has(id)) {
      const asked = this.get("snapshots", { prefix: id, limit: 1 });
      const record = asked.then(({ snapshots }) => snapshots.find((it) => it.snapshot === id));
      this.#snapshots.set(id, record);
      record.catch(() => null).then((found) => found || this.#snapshots.delete(id));
    }
    return this.#snapshots.get(id);
  }
}

function unknownSnapshot(given, matches) {
  const id = h("code", given);
  return matches
    ? unknownTree("Which snapshot?", "Several ids start with ", id, ". ")
    : unknownTree("No such snapshot", "None that the service holds starts with ", id, ". ");
}

function unknownTree(title, ...reason) {
  const usual = h("a", { href: link({ branch: null, snapshot: null }) }, "Show the default one");
  return new Absence(title, ...reason, usual, ".");
}
