// The totals of a whole repository that may need a lead's attention: findings, claims and jobs.

import { BRIEFLY } from "../api.js";
import { linkTo } from "../kit/address.js";
import { h, update } from "../kit/dom.js";
import { number, percent, sum } from "../kit/format.js";
import { meter, tile } from "../kit/parts.js";
import { openCounts } from "./finding-rows.js";

export class Attention {
  #knowledge = h("div.contents");
  #work = h("div.contents");
  #repo;

  element = h("div.contents", this.#knowledge, this.#work);

  constructor(repo) {
    this.#repo = repo;
  }

  async countKnowledge() {
    const summary = await this.#repo.get("summary");
    update(this.#knowledge, findingsTile(openCounts(summary)), claimsTile(summary.claims));
  }

  /** It never fails: the queue may be down while all else works. */
  async countJobs() {
    const figures = await this.#repo.get("jobs/counts", {}, BRIEFLY).then(
      ({ counts }) => jobFigures(counts),
      () => ({ value: "–", note: "unavailable", bar: meter({}) }),
    );
    update(this.#work, tile({ label: "Jobs to do", href: linkTo("jobs"), ...figures }));
  }
}

function findingsTile(counts) {
  const { critical, high, medium, low, info } = counts;
  const open = sum(Object.values(counts));
  return tile({
    label: "Open findings",
    value: number(open),
    note: `${number(critical + high)} high or critical`,
    bar: meter({ high: critical + high, medium, low, info }, open),
    href: linkTo("findings"),
  });
}

function claimsTile(counts) {
  const [{ verified, relayed }, made] = [counts, sum(Object.values(counts))];
  return tile({
    label: "Claims verified",
    value: made ? percent(verified, made) : "–",
    note: `${number(verified)} of ${number(made)}${relayed ? `, ${number(relayed)} relayed` : ""}`,
    bar: meter({ verified, relayed }, made),
    href: linkTo("claims"),
  });
}

function jobFigures({ queued, leased, done, failed, cancelled }) {
  return {
    value: number(queued + leased),
    note: `${number(done)} done, ${number(failed)} failed`,
    bar: meter({ done, failed }, queued + leased + done + failed + cancelled),
  };
}
