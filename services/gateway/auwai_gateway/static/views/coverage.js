// The map of a snapshot, fed by the API, under the figures that need a lead's attention.

import { go, link, linkTo, place } from "../kit/address.js";
import { h, update } from "../kit/dom.js";
import { ago, number, percent, sum } from "../kit/format.js";
import { meter, tile } from "../kit/parts.js";
import { empty, fill } from "../kit/states.js";
import { Explorer } from "../map/explorer.js";

export class CoverageView {
  #body = h("div.contents");
  #knowledge = h("div.contents");
  #work = h("div.contents");
  #choice = h("select", { onchange: (event) => go(link({ snapshot: event.target.value })) });
  #explorer = new Explorer([this.#knowledge, this.#work]);
  #api;
  #repo;
  #asked = null; // the snapshot in the address, which is undefined for the default
  #ready = false;

  constructor(api, repo_id) {
    [this.#api, this.#repo] = [api, { repo_id }];
    const heading = h("header.heading", h("h1", "Coverage"), h("label", "Snapshot", this.#choice));
    this.element = h("div.coverage", heading, this.#body);
  }

  show() {
    if (this.#asked === place().snapshot) return this.#ready && this.#explorer.show();
    [this.#asked, this.#ready] = [place().snapshot, false];
    fill(this.#body, () => this.#load());
  }

  async refresh(changed) {
    if (!changed) return this.#countJobs();
    if (this.#ready) return this.#load();
    await fill(this.#body, () => this.#load(), { quietly: true });
  }

  async #load() {
    const asked = this.#asked;
    const [coverage] = await Promise.all([
      this.#api.get("coverage", { ...this.#repo, snapshot: asked, by: "file" }).catch(unlessAbsent),
      this.#listSnapshots(),
      this.#countKnowledge(),
      this.#countJobs(),
    ]);
    if (asked !== this.#asked) return null;
    if (!coverage) return unpublished(asked);
    if (!coverage.files.length) return empty("No files", "This snapshot has no text to read.");
    this.#explorer.load(this.#source(coverage));
    this.#ready = true;
    return this.#explorer.element;
  }

  #source({ files, snapshot }) {
    const at = { ...this.#repo, snapshot };
    return {
      files,
      chunks: async (path) => (await this.#api.get("chunks", { ...at, path })).chunks,
      notes: async ({ chunk_id }) => {
        const lists = ["facts", "findings"].map((name) =>
          this.#api.rows(name, { ...at, chunk_id }),
        );
        const [facts, findings] = await Promise.all(lists);
        return { facts, findings };
      },
      linkToFinding: ({ finding_id }) => linkTo("findings", { finding: finding_id }),
    };
  }

  async #listSnapshots() {
    const [{ repos }, { snapshots }] = await Promise.all([
      this.#api.get("repos", this.#repo),
      this.#api.get("snapshots", { ...this.#repo, order: "newest" }),
    ]);
    const names = new Map(snapshots.map((each) => [each.snapshot, describe(each)]));
    const usual = names.get(repos[0]?.default_snapshot);
    if (this.#asked && !names.has(this.#asked)) names.set(this.#asked, this.#asked.slice(0, 12));
    const options = [["", usual ? `Default: ${usual}` : "Default"], ...names];
    update(
      this.#choice,
      options.map(([value, name]) => h("option", { value }, name)),
    );
    this.#choice.value = this.#asked ?? "";
  }

  async #countKnowledge() {
    const { findings, claims } = await this.#api.get("summary", this.#repo);
    const { critical, high, medium, low, info } = findings.open;
    const [open, made] = [findings.open, claims].map((counts) => sum(Object.values(counts)));
    update(
      this.#knowledge,
      tile({
        label: "Open findings",
        value: number(open),
        note: `${number(critical + high)} high or critical`,
        bar: meter({ high: critical + high, medium, low, info }, open),
        href: linkTo("findings"),
      }),
      tile({
        label: "Claims verified",
        value: made ? percent(claims.verified, made) : "–",
        note: `${number(claims.verified)} of ${number(made)}`,
        bar: meter({ verified: claims.verified }, made),
        href: linkTo("claims"),
      }),
    );
  }

  async #countJobs() {
    const { queued, leased, done, failed } = (await this.#api.get("jobs/counts", this.#repo))
      .counts;
    const jobs = tile({
      label: "Jobs to do",
      value: number(queued + leased),
      note: `${number(leased)} leased, ${number(failed)} failed`,
      bar: meter({ done, failed, leased }, queued + leased + done + failed),
      href: linkTo("jobs"),
    });
    update(this.#work, jobs);
  }
}

function unlessAbsent(error) {
  if (error.code !== "not_found") throw error;
}

function unpublished(snapshot) {
  if (!snapshot) {
    return empty(
      "No snapshot yet",
      "Run ",
      h("code", "auwai sync"),
      " in a checkout to publish one.",
    );
  }
  const usual = h("a", { href: link({ snapshot: null }) }, "Show the default one");
  return empty("No such snapshot", "It was never published, or has been pruned. ", usual, ".");
}

function describe({ snapshot, branch, commit, dirty, published_at }) {
  const name = [branch, (commit ?? snapshot).slice(0, 7), dirty && "with edits"];
  return `${name.filter(Boolean).join(" ")}, ${ago(published_at)}`;
}
