// Plans and their jobs, live: what is done, who holds what, and what is stuck.

import { BRIEFLY } from "../api.js";
import { action, refusalNotice } from "../kit/actions.js";
import { link, place } from "../kit/address.js";
import { h, put, update } from "../kit/dom.js";
import { compact, count, number, percent, sum } from "../kit/format.js";
import { badge, meter, when } from "../kit/parts.js";
import { commands, empty, fill, refill } from "../kit/states.js";
import { filter } from "../lists/filters.js";
import { Rows } from "../lists/rows.js";
import { failureRow, hasExpired, jobRow, leaseRow, planName } from "./job-rows.js";
import { JobSubjects } from "./job-subjects.js";

const PLANS = 5;
const LEASES = 200;
const FAILURES = 20;
const LISTED = ["queued", "done", "cancelled"];

export class JobsView {
  #body = h("div");
  #plans = h("nav.plans", { "aria-label": "Plans" });
  #failures = new Group("Failures", (job) => failureRow(job, this.#retryButton(job)));
  #leases = new Group("Workers", leaseRow);
  #filters = h("div.filters");
  #list = h("div");
  #board = h(
    "div.beside",
    this.#plans,
    h("div", this.#failures.element, this.#leases.element, this.#filters, this.#list),
  );
  #repo;
  #subjects;
  #planLimit = PLANS;
  #asked = {}; // the plan and the status in the address, and the `rows` that have them
  #turn = 0;

  constructor(repo) {
    [this.#repo, this.#subjects] = [repo, new JobSubjects(repo)];
    this.element = h("div.column", h("header.heading", h("h1", "Plans and jobs")), this.#body);
  }

  show() {
    const plan_id = place().plan;
    const status = LISTED.find((it) => it === place().status) ?? LISTED[0];
    if (plan_id === this.#asked.plan_id && status === this.#asked.status) return;
    const fetch = (paging) => this.#jobs({ plan_id, status, ...paging });
    const rows = new Rows({ label: "jobs", id: "job_id", fetch, draw: jobRow });
    this.#asked = { plan_id, status, rows };
    fill(this.#body, () => this.#load(), { quietly: this.#board.isConnected });
  }

  refresh() {
    return refill(this.#body, () => this.#load());
  }

  async #load() {
    const [turn, { plan_id, status, rows }] = [++this.#turn, this.#asked];
    const [plans, all, counts, leased, failed, page] = await Promise.all([
      this.#plansWithCounts(),
      this.#count(),
      this.#count(plan_id),
      this.#jobs({ plan_id, status: "leased", limit: LEASES }),
      this.#jobs({ plan_id, status: "failed", limit: FAILURES }),
      rows.fetchAll(),
    ]);
    const everyLease = plan_id ? await this.#jobs({ status: "leased", limit: LEASES }) : leased;
    if (!plans.shown.length && !sum(Object.values(all))) {
      const advice = commands("auwai fullread plan --share --jobs");
      return empty("No plans or jobs yet", "Share out a repository among workers:", advice);
    }
    if (turn === this.#turn && this.element.isConnected) {
      this.#showPlans(plans, all, everyLease.rows);
      this.#showFailures(failed.rows, counts.failed);
      this.#showLeases(leased.rows, counts.leased);
      const options = LISTED.map((value) => ({ value, amount: counts[value] }));
      update(this.#filters, filter("Status", "status", options));
      rows.show(page);
      if (!rows.length) update(this.#list, h("p.muted", `No job is ${status}.`));
      else if (rows.element.parentNode !== this.#list) put(this.#list, rows.element);
    }
    return this.#board;
  }

  async #jobs(query) {
    const page = await this.#repo.get("jobs", query, BRIEFLY);
    return { rows: await this.#subjects.describe(page.jobs), cursor: page.next_cursor };
  }

  async #count(plan_id) {
    return (await this.#repo.get("jobs/counts", { plan_id }, BRIEFLY)).counts;
  }

  async #plansWithCounts() {
    const page = await this.#repo.get(
      "plans",
      { order: "newest", limit: this.#planLimit },
      BRIEFLY,
    );
    const counted = page.plans.map(async (plan) => [plan, await this.#count(plan.plan_id)]);
    return { shown: await Promise.all(counted), more: Boolean(page.next_cursor) };
  }

  #showPlans({ shown, more }, all, leases) {
    const expired = leases.filter((job) => hasExpired(job, this.#repo.now()));
    const cards = shown.map(([plan, counts]) => {
      const its = expired.filter((job) => job.plan?.plan_id === plan.plan_id);
      return planCard(plan, counts, its.length);
    });
    const older = () => {
      this.#planLimit += PLANS;
      return this.refresh();
    };
    const button = more && action("Older plans", older, { key: "older" });
    update(this.#plans, planCard(null, all, expired.length), cards, button);
  }

  #retryButton({ job_id }) {
    const retry = async () => {
      await this.#repo.post(`jobs/${encodeURIComponent(job_id)}/retry`);
      this.#failures.drop(job_id);
      this.refresh().catch(() => {}); // the job is queued, and the next refresh tries again
    };
    return action("Retry", retry, { key: job_id, refusal: this.#repo.refusal("jobs") });
  }

  #showFailures(jobs, total) {
    const notice = refusalNotice(this.#repo.refusal("jobs"), "retry jobs");
    this.#failures.show(jobs.length > 0 && count(total, "failure"), jobs, total, notice);
  }

  #showLeases(jobs, total) {
    const now = this.#repo.now();
    const live = jobs.filter((job) => !hasExpired(job, now));
    const workers = new Set(live.map((job) => `${job.principal} ${job.worker}`)).size;
    const title = [
      workers ? count(workers, "worker") : "No worker holds a lease",
      live.length < jobs.length && `, ${count(jobs.length - live.length, "expired lease")}`,
    ];
    const soonest = jobs.toSorted((a, b) => Date.parse(a.lease_until) - Date.parse(b.lease_until));
    this.#leases.show(title, soonest, total);
    for (const row of this.#leases.element.querySelectorAll("article")) row.tick(now);
  }
}

/** The oldest jobs of one status, under a title. */
class Group {
  #head = h("div.contents");
  #foot = h("div.contents");
  #rows;
  #jobs = [];

  constructor(label, draw) {
    this.#rows = new Rows({ id: "job_id", draw });
    const properties = { "aria-label": label, hidden: true };
    this.element = h("section", properties, this.#head, this.#rows.element, this.#foot);
  }

  show(title, jobs, total, notice) {
    this.element.hidden = !title;
    update(this.#head, h("h2", title), notice);
    this.#draw(jobs);
    const cut = `These are the oldest ${jobs.length} of ${number(total)}.`;
    update(this.#foot, total > jobs.length && h("p.muted", cut));
  }

  drop(id) {
    this.#draw(this.#jobs.filter((job) => job.job_id !== id));
  }

  #draw(rows) {
    [this.#jobs, this.#rows.element.hidden] = [rows, !rows.length];
    this.#rows.show({ rows });
  }
}

/** Cancelled work is not done, and neither is a segment that has no job. */
function planCard(plan, { queued, leased, done, failed, cancelled }, expired) {
  const jobs = queued + leased + done + failed + cancelled;
  const total = Math.max(jobs, plan?.segments ?? 0);
  const held = Math.max(leased - expired, 0);
  const counts = Object.entries({ done, leased: held, expired, failed, queued, cancelled });
  const size = plan && `${count(plan.segments, "segment")} · ${compact(plan.tokens)} tokens · `;
  return h(
    "a.plan.card",
    {
      href: link({ plan: plan?.plan_id }),
      "aria-current": plan?.plan_id === place().plan && "true",
      "data-key": plan?.plan_id ?? "*",
    },
    h(
      "b",
      h("span", plan ? planName(plan) : "All jobs"),
      h("span", jobs ? percent(done, total) : "No jobs"),
    ),
    meter({ done, failed, leased: held }, total),
    h(
      "span.meta",
      counts.map(([status, amount]) => amount > 0 && badge(status, amount)),
    ),
    plan && h("span.muted", size, when(plan.created_at)),
  );
}
