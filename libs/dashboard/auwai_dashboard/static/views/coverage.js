// The map of a snapshot, fed by the API.

import { link, linkTo, place } from "../kit/address.js";
import { h, put } from "../kit/dom.js";
import { empty, fill } from "../kit/states.js";
import { Explorer } from "../map/explorer.js";
import { Attention } from "./attention.js";
import { action } from "./lists.js";
import { SnapshotChoice } from "./snapshot-choice.js";

// Weighing every file of a large snapshot takes the service seconds, so it rests in between.
const REST_PER_WORK = 50;
const LONGEST_REST_MILLIS = 600_000;

export class CoverageView {
  #body = h("div.contents");
  #news = h(
    "span",
    { hidden: true },
    action("Show changes", () => this.#reload()),
  );
  #api;
  #repo;
  #choice;
  #attention;
  #explorer;
  #asked = null; // the snapshot in the address, which is undefined for the default
  #ready = false;
  #behind = false;
  #restUntil = 0;

  constructor(api, repo_id) {
    [this.#api, this.#repo] = [api, { repo_id }];
    this.#choice = new SnapshotChoice(api, repo_id, (it) => (it ? `Default: ${it}` : "Default"));
    this.#attention = new Attention(api, repo_id);
    this.#explorer = new Explorer(this.#attention.element);
    const heading = h("header.heading", h("h1", "Coverage"), this.#news, this.#choice.element);
    this.element = h("div.coverage", heading, this.#body);
  }

  show() {
    if (this.#asked === place().snapshot) return this.#ready && this.#explorer.show();
    [this.#asked, this.#ready] = [place().snapshot, false];
    this.#attention.element.hidden = Boolean(this.#asked); // they are not that snapshot's
    this.#attention.countJobs();
    fill(this.#body, () => this.#load());
  }

  async refresh(changed) {
    this.#behind ||= changed;
    await this.#attention.countJobs();
    if (this.#behind && Date.now() >= this.#restUntil) return this.#reload();
    if (!changed) return;
    await this.#loadSurroundings();
    this.#news.hidden = !this.#behind;
  }

  /** A map that is on show stays if this fails. */
  async #reload() {
    if (!this.#ready) return fill(this.#body, () => this.#load(), { quietly: true });
    const content = await this.#load();
    if (content && !content.isConnected) put(this.#body, content);
  }

  async #load() {
    const asked = this.#asked;
    await this.#loadSurroundings(); // first, so that no failure wastes the costly answer
    const coverage = await this.#weigh(asked);
    if (asked !== this.#asked) return null;
    this.#ready = Boolean(coverage?.files.length);
    if (!coverage) return unpublished(asked);
    if (!this.#ready) return empty("No files", "This snapshot has no text to read.");
    this.#explorer.load(this.#source(coverage));
    return this.#explorer.element;
  }

  #loadSurroundings() {
    return Promise.all([this.#choice.load(), this.#attention.countKnowledge()]);
  }

  /** Null if there is no such snapshot. */
  async #weigh(snapshot) {
    const started = Date.now();
    [this.#behind, this.#restUntil] = [false, Infinity];
    try {
      return await this.#api.get("coverage", { ...this.#repo, snapshot, by: "file" });
    } catch (error) {
      if (error.code === "not_found") return null;
      this.#behind = true;
      throw error;
    } finally {
      const rest = Math.min(REST_PER_WORK * (Date.now() - started), LONGEST_REST_MILLIS);
      this.#restUntil = Date.now() + rest;
      this.#news.hidden = !this.#behind;
    }
  }

  #source({ files, snapshot }) {
    const at = { ...this.#repo, snapshot };
    return {
      files,
      chunks: async (path) => (await this.#api.get("chunks", { ...at, path })).chunks,
      notes: async ({ chunk_id }) => {
        const [facts, findings] = await Promise.all([
          this.#api.rows("facts", { ...at, chunk_id }),
          this.#api.rows("findings", { ...at, chunk_id, kind: "finding" }),
        ]);
        return { facts, findings };
      },
      linkToFinding: ({ finding_id }) =>
        linkTo("findings", { snapshot: this.#asked, finding: finding_id }),
    };
  }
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
