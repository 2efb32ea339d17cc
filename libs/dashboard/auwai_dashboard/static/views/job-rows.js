// A job as a row of a list. Any program may have made it, so its payload may be any JSON.

import { linkTo } from "../kit/address.js";
import { h } from "../kit/dom.js";
import { compact, count, duration } from "../kit/format.js";
import { badge, meter, prose, when, who } from "../kit/parts.js";
import { action } from "./lists.js";

const LAST_PART = 0.25; // of a lease: a live worker has renewed it by then
const REASON_CHARS = 2000;

export function jobRow(job) {
  const summary = job.result?.finding_id;
  const href = typeof summary === "string" && linkTo("findings", { finding: summary });
  return h(
    "article.item.job",
    badge(job.status),
    title(job),
    h("p.meta", href && h("a.code", { href }, "Summary"), worker(job), when(job.updated_at)),
  );
}

export function failureRow(job, retry) {
  const said = job.result?.error ?? job.result ?? "The worker gave no reason.";
  const reason = (typeof said === "string" ? said : JSON.stringify(said)).slice(0, REASON_CHARS);
  const meta = h(
    "p.meta",
    worker(job),
    h("span", count(job.attempts, "attempt")),
    when(job.updated_at),
  );
  return h(
    "article.item",
    badge("failed"),
    h("div", title(job), prose(reason), meta),
    h("div.actions", action("Retry", retry, job.job_id)),
  );
}

export function leaseRow(job, now) {
  const until = Date.parse(job.lease_until);
  const [left, length] = [until - now, until - Date.parse(job.updated_at)];
  const state = left <= 0 ? "expired" : left < LAST_PART * length ? "expiring" : "leased";
  const note = left > 0 ? `${duration(left / 1000)} left` : "Free to claim";
  return h(
    "article.item.job",
    badge(state),
    h("p.meta", h("b", worker(job)), title(job)),
    h("p.meta", note, meter({ [state]: Math.max(left, 0) }, length)),
  );
}

function title({ kind, job_id, payload }) {
  const name =
    typeof payload?.segment === "string" ? payload.segment : `${kind} ${job_id.slice(0, 8)}`;
  const size = typeof payload?.tokens === "number" && ` ${compact(payload.tokens)} tokens`;
  return h("span.title", { title: job_id }, h("bdi", name), h("span.muted", size));
}

function worker(job) {
  return job.worker && who({ author: job.worker, principal: job.principal });
}
