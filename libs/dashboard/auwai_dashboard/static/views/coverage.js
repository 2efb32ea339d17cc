// The map of a snapshot, fed by the API.

import { action } from "../kit/actions.js";
import { place } from "../kit/address.js";
import { h } from "../kit/dom.js";
import { commands, empty, fill, refill } from "../kit/states.js";
import { Explorer } from "../map/explorer.js";
import { isFolder } from "../map/tree.js";
import { Attention } from "./attention.js";
import { BranchChoice } from "./branch-choice.js";
import { mapSource } from "./map-source.js";

// Listing a large snapshot's files and counting its notes take time, so the service rests in between.
const REST_PER_WORK = 50;
const LONGEST_REST_MILLIS = 600_000;
const NOTES_MILLIS = 500;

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
    const rest = (error) => {
      this.#behind ||= Boolean(error?.code);
      const millis = Math.min(REST_PER_WORK * (Date.now() - started), LONGEST_REST_MILLIS);
      this.#restUntil = this.#ready ? Date.now() + millis : 0;
      this.#news.hidden = !(this.#behind && this.#ready);
    };
    const { content, finished } = await this.#draw(asked).catch((error) => {
      rest(error);
      throw error;
    });
    Promise.resolve(finished).then(rest, rest);
    return content;
  }

  /** Gives the `content`, and perhaps the promise that it will be `finished`. */
  async #draw(asked) {
    const wanted = this.#repo.tree(asked);
    // These come first, so that no failure wastes the costly answers.
    const [tree] = await Promise.all([wanted, this.#attention.countKnowledge()]).catch((error) => {
      this.#choice.show(wanted).catch(() => {});
      throw error;
    });
    const { files, places, more } = tree.snapshot ? await this.#weigh(tree.snapshot) : {};
    if (asked !== this.#asked) return {};
    await this.#choice.show(wanted); // with the map, so that it never names another than is drawn
    this.#ready = Boolean(files?.some((file) => file.tokens));
    if (!this.#ready) return { content: nothingToDraw(files) };
    const show = (its) => {
      if (asked === this.#asked)
        this.#explorer.load(mapSource(this.#repo, tree, its.files, its.places));
    };
    const finish = async (next) => {
      const its = await next();
      show(its);
      if (its.more) await finish(its.more);
    };
    show({ files, places });
    return { content: this.#explorer.element, finished: more && finish(more) };
  }

  /**
   * Gives `files` and `places` to draw, and perhaps a way to `more`. The first level of a large
   * snapshot is drawn from its outline, which costs the same at any size.
   */
  async #weigh({ snapshot }) {
    const { path, skip, measure } = place();
    const isPatient = this.#ready || measure === "noted";
    const everyFile = async () => {
      const { files } = await this.#repo.get("coverage", { snapshot, by: "file" });
      return this.#withNotes(snapshot, files, isPatient);
    };
    if (isPatient || path || skip) return everyFile();
    const { areas } = await this.#repo.get("coverage", { snapshot, by: "size" });
    if (areas.some(isFolder)) return { files: areas, more: everyFile };
    return this.#withNotes(snapshot, areas, false);
  }

  /** Many notes take long to count. A first drawing goes ahead, unless it is of them. */
  async #withNotes(snapshot, files, isPatient) {
    const counting = this.#repo.get("notes/places", { snapshot });
    const counted = counting.then(({ places }) => ({ files, places }));
    const early = { files, more: () => counted };
    const late = new Promise((resolve) => setTimeout(resolve, NOTES_MILLIS, early));
    return isPatient ? counted : Promise.race([counted, late]);
  }
}

function nothingToDraw(files) {
  return files
    ? empty("No files", "This snapshot has no text to read.")
    : empty("No snapshot yet", "Publish one from a checkout:", commands("auwai sync"));
}
