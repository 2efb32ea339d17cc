// Plans and their jobs, live: what is done, who holds what, and what is stuck.

import { link, place } from "../kit/address.js";
import { h, put, update } from "../kit/dom.js";
import { compact, count, number, percent, sum } from "../kit/format.js";
import { badge, meter, when } from "../kit/parts.js";
import { empty, fill } from "../kit/states.js";
import { failureRow, jobRow, leaseRow } from "./job-rows.js";
import { filter, pagedList } from "./lists.js";

const PLANS = 5;
const LEASES = 200;
const FAILURES = 20;

export class JobsView {
  #body = h("div");
  #plans = h("nav.plans", { "aria-label": "Plans" });
  #failures = h("section", { "aria-label": "Failures" });
  #leases = h("section", { "aria-label": "Workers" });
  #filters = h("div.filters");
  #list = h("div");
  #board = h(
    "div.board",
    this.#plans,
    h("div", this.#failures, this.#leases, this.#filters, this.#list),
  );
  #api;
  #repo;
  #planLimit = PLANS;
  #counts;
  #turn = 0;

  constructor(api, repo_id) {
    [this.#api, this.#repo] = [api, { repo_id }];
    this.element = h("div.column", h("header.heading", h("h1", "Plans and jobs")), this.#body);
  }

  show() {
    this.#counts = null;
    if (this.#board.isConnected) this.refresh().catch(() => fill(this.#body, () => this.#load()));
    else fill(this.#body, () => this.#load());
  }

  async refresh() {
    const content = await this.#load();
    if (!content.isConnected && !content.isEqualNode(this.#body.firstChild))
      put(this.#body, content);
  }

  async #load() {
    const turn = ++this.#turn;
    const scope = { ...this.#repo, plan_id: place().plan };
    const [plans, all, counts, leased, failed] = await Promise.all([
      this.#plansWithCounts(),
      this.#count(),
      this.#count(scope.plan_id),
      this.#api.get("jobs", { ...scope, status: "leased", limit: LEASES }),
      this.#api.get("jobs", { ...scope, status: "failed", limit: FAILURES }),
    ]);
    if (!plans.shown.length && !sum(Object.values(all))) {
      const command = h("code", "auwai fullread plan --share --jobs");
      return empty("No plans or jobs yet", command, " shares out a repository among workers.");
    }
    if (turn === this.#turn) {
      this.#showPlans(plans, all);
      this.#showFailures(failed.jobs, counts.failed);
      this.#showLeases(leased.jobs, counts.leased);
      this.#showList(scope, counts);
    }
    return this.#board;
  }

  async #count(plan_id) {
    return (await this.#api.get("jobs/counts", { ...this.#repo, plan_id })).counts;
  }

  async #plansWithCounts() {
    const page = await this.#api.get("plans", {
      ...this.#repo,
      order: "newest",
      limit: this.#planLimit,
    });
    const counted = page.plans.map(async (plan) => [plan, await this.#count(plan.plan_id)]);
    return { shown: await Promise.all(counted), more: Boolean(page.next_cursor) };
  }

  #showPlans({ shown, more }, all) {
    const older = () => {
      this.#planLimit += PLANS;
      this.show();
    };
    const cards = shown.map(([plan, counts]) => {
      const size = `${count(plan.segments, "segment")} · ${compact(plan.tokens)} tokens · `;
      const title = [h("bdi", plan.pack), " ", h("code", plan.plan_id.slice(0, 8))];
      return planCard(plan.plan_id, title, counts, [size, when(plan.created_at)]);
    });
    const button = more && h("button", { onclick: older, "data-key": "older" }, "Older plans");
    update(this.#plans, planCard(undefined, "All jobs", all), cards, button);
  }

  #showFailures(jobs, total) {
    const retry = async (job) => {
      await this.#api.post(`jobs/${encodeURIComponent(job.job_id)}/retry`);
      await this.refresh();
    };
    // Drawn only on a change, so that the reason why a retry was refused stays on show.
    const state = JSON.stringify([total, jobs.map((job) => [job.job_id, job.updated_at])]);
    if (this.#failures.dataset.state === state) return;
    this.#failures.dataset.state = state;
    const rows = jobs.map((job) => failureRow(job, () => retry(job)));
    put(this.#failures, jobs.length > 0 && group(count(total, "failure"), rows, total));
  }

  #showLeases(jobs, total) {
    const workers = new Set(jobs.map((job) => job.worker)).size;
    const soonest = jobs.toSorted((a, b) => Date.parse(a.lease_until) - Date.parse(b.lease_until));
    const rows = soonest.map((job) => leaseRow(job, this.#api.now()));
    const title = jobs.length ? count(workers, "worker") : "No worker holds a lease";
    update(this.#leases, group(title, rows, total));
  }

  #showList(scope, counts) {
    const options = ["queued", "done", "cancelled"].map((value) => ({
      value,
      amount: counts[value],
    }));
    const { value: status } = options.find(({ value }) => value === place().status) ?? options[0];
    update(this.#filters, filter("Status", "status", options));
    // A reader who has asked for further pages keeps them.
    const paged = this.#counts && this.#list.querySelector("[data-extended]");
    if (paged || this.#counts === JSON.stringify(counts)) return;
    this.#counts = JSON.stringify(counts);
    const ifNone = h("p.muted", `No job is ${status}.`);
    const load = () => pagedList(this.#api, "jobs", { ...scope, status }, jobRow, ifNone);
    fill(this.#list, load, { quietly: true });
  }
}

function group(title, rows, total) {
  return [
    h("h2", title),
    rows.length > 0 &&
      h(
        "ul.list.card",
        rows.map((row) => h("li", row)),
      ),
    total > rows.length && h("p.muted", `These are the oldest ${rows.length} of ${number(total)}.`),
  ];
}

function planCard(plan, title, { queued, leased, done, failed }, details) {
  const total = queued + leased + done + failed;
  const counts = Object.entries({ done, leased, failed, queued }).filter(([, amount]) => amount);
  return h(
    "a.plan.card",
    {
      href: link({ plan }),
      "aria-current": plan === place().plan && "true",
      "data-key": plan ?? "*",
    },
    h("b", h("span", title), h("span", total ? percent(done, total) : "No jobs")),
    meter({ done, failed, leased }, total),
    h(
      "span.meta",
      counts.map(([status, amount]) => badge(status, amount)),
    ),
    details && h("span.muted", details),
  );
}
