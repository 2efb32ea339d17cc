// A job as a row of a list. Any program may have made it, so its payload may be any JSON.

import { link, linkTo } from "../kit/address.js";
import { h } from "../kit/dom.js";
import { compact, count, duration } from "../kit/format.js";
import { badge, meter, when, who } from "../kit/parts.js";
import { codeLink } from "../kit/places.js";
import { excerpt } from "../kit/prose.js";

const LAST_PART = 0.25; // of a lease: a live worker has renewed it by then
const REASON_CHARS = 2000;
const NAMED_FILES = 2;

export function planName({ pack, plan_id }) {
  return [pack && [h("bdi", pack), " "], h("span.hash", plan_id.slice(0, 8))];
}

/** Each of these takes a job that `JobSubjects` has described. */
export function jobRow(job) {
  const summary = job.result?.finding_id;
  const href = typeof summary === "string" && linkTo("knowledge", { note: summary }, {});
  return h(
    "article.item",
    badge(job.status),
    h("div", title(job), files(job)),
    h("p.meta", href && h("a.onward", { href }, "Summary"), worker(job), when(job.updated_at)),
  );
}

export function failureRow(job, retry) {
  const said = job.result?.error ?? job.result ?? "The worker gave no reason.";
  const reason = typeof said === "string" ? said : JSON.stringify(said);
  const text = reason.length > REASON_CHARS ? `${reason.slice(0, REASON_CHARS)}…` : reason;
  const attempts = h("span", count(job.attempts, "attempt"));
  const meta = h("p.meta", worker(job), attempts, when(job.updated_at));
  return h(
    "article.item",
    badge("failed"),
    h("div", title(job), files(job), excerpt({ text }), meta),
    h("div.actions", retry),
  );
}

export function hasExpired(job, now) {
  return Date.parse(job.lease_until) <= now;
}

/** Its `tick(now)` shows the time that is left. */
export function leaseRow(job) {
  const [state, clock] = [h("div.contents"), h("p.meta")];
  const element = h(
    "article.item",
    state,
    h("div", h("b", worker(job)), title(job), files(job)),
    clock,
  );

  function tick(now) {
    const until = Date.parse(job.lease_until);
    const [left, length] = [until - now, until - Date.parse(job.updated_at)];
    const word = left <= 0 ? "expired" : left < LAST_PART * length ? "expiring" : "leased";
    const note = left > 0 ? `${duration(left / 1000)} left` : "Free to claim";
    state.replaceChildren(badge(word));
    clock.replaceChildren(note, meter({ [word]: Math.max(left, 0) }, length));
  }

  return Object.assign(element, { tick });
}

function title({ kind, job_id, payload, plan }) {
  const name =
    typeof payload?.segment === "string" ? payload.segment : `${kind} ${job_id.slice(0, 8)}`;
  const size =
    typeof payload?.tokens === "number" && h("span", `${compact(payload.tokens)} tokens`);
  const of = plan && h("a", { href: link({ plan: plan.plan_id }) }, "Plan ", planName(plan));
  return h("p.meta", h("bdi.title", { title: job_id }, name), of, size);
}

function files({ paths, snapshot, codeUrl }) {
  if (!paths?.length) return null;
  const linesOf = { tree: snapshot, at: { snapshot: snapshot.snapshot } };
  const links = (some) => some.map((path) => codeLink({ path }, linesOf, codeUrl));
  if (paths.length <= NAMED_FILES) return h("p.meta", links(paths));
  const all = h("p.meta");
  const ontoggle = () => all.hasChildNodes() || all.append(...links(paths));
  const named = `${count(paths.length, "file")}: ${paths.slice(0, NAMED_FILES).join(", ")}, …`;
  return h("details.files", { ontoggle }, h("summary", named), all);
}

function worker(job) {
  return job.worker && who({ author: job.worker, principal: job.principal });
}
