// The map of a snapshot, fed by the API.

import { action } from "../kit/actions.js";
import { place } from "../kit/address.js";
import { h } from "../kit/dom.js";
import { commands, empty, fill, refill } from "../kit/states.js";
import { Explorer } from "../map/explorer.js";
import { Attention } from "./attention.js";
import { BranchChoice } from "./branch-choice.js";
import { mapSource } from "./map-source.js";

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
  #repo;
  #choice;
  #attention;
  #explorer;
  #asked; // which tree the address chooses
  #ready = false;
  #behind = false;
  #restUntil = 0;

  constructor(repo) {
    [this.#repo, this.#choice, this.#attention] = [
      repo,
      new BranchChoice(repo),
      new Attention(repo),
    ];
    this.#explorer = new Explorer(this.#attention.element);
    const heading = h("header.heading", h("h1", "Coverage"), this.#news, this.#choice.element);
    this.element = h("div.coverage", heading, this.#body);
  }

  show() {
    const { branch, snapshot } = place();
    if (this.#asked && this.#asked.branch === branch && this.#asked.snapshot === snapshot)
      return this.#ready && this.#explorer.show();
    [this.#asked, this.#ready] = [{ branch, snapshot }, false];
    this.#attention.element.hidden = Boolean(branch || snapshot); // they are not that tree's
    this.#attention.countJobs();
    fill(this.#body, () => this.#load());
  }

  async refresh(changed) {
    this.#behind ||= changed;
    await Promise.all([this.#attention.countJobs(), changed && this.#attention.countKnowledge()]);
    // Not awaited: however long it takes, the page goes on hearing from the service.
    if (this.#behind && Date.now() >= this.#restUntil) this.#reload().catch(() => {});
    else this.#news.hidden = !this.#behind;
  }

  /** A map that is on show stays if this fails. */
  #reload() {
    return refill(this.#body, () => this.#load());
  }

  async #load() {
    const [asked, started] = [this.#asked, Date.now()];
    [this.#behind, this.#restUntil] = [false, Infinity];
    try {
      return await this.#draw(asked);
    } catch (error) {
      this.#behind ||= Boolean(error.code);
      throw error;
    } finally {
      const rest = Math.min(REST_PER_WORK * (Date.now() - started), LONGEST_REST_MILLIS);
      this.#restUntil = this.#ready ? Date.now() + rest : 0;
      this.#news.hidden = !(this.#behind && this.#ready);
    }
  }

  async #draw(asked) {
    const wanted = this.#repo.tree(asked);
    // These come first, so that no failure wastes the costly answer.
    const [tree] = await Promise.all([wanted, this.#attention.countKnowledge()]).catch((error) => {
      this.#choice.show(wanted).catch(() => {});
      throw error;
    });
    const source = tree.snapshot && (await mapSource(this.#repo, tree));
    if (asked !== this.#asked) return null;
    await this.#choice.show(wanted); // with the map, so that it never names another than is drawn
    this.#ready = Boolean(source?.files.some((file) => file.tokens));
    if (!source)
      return empty("No snapshot yet", "Publish one from a checkout:", commands("auwai sync"));
    if (!this.#ready) return empty("No files", "This snapshot has no text to read.");
    this.#explorer.load(source);
    return this.#explorer.element;
  }
}
