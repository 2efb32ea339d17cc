// What the list of findings and a finding's own page have in common.

import { action } from "../kit/actions.js";
import { link } from "../kit/address.js";
import { h } from "../kit/dom.js";
import { badge, when, who } from "../kit/parts.js";
import { doubt, freshnessBadge, holds } from "../kit/places.js";

export const SEVERITIES = ["critical", "high", "medium", "low", "info"];

const WORKING_TREES = 3; // each takes the service a pass over the findings
const RECENT_SNAPSHOTS = 100;

/** `more()` gives further fields of the request, and `then` is told what has changed. */
export function statusButtons(repo, finding, { more, then } = {}) {
  const { finding_id } = finding;
  const button = (label, status) => {
    const save = async () => {
      // The tree says whether it was resolved along with a change of its lines.
      await repo.post("findings/status", {
        finding_id,
        status,
        ...finding.linesOf.at,
        ...more?.(),
      });
      const detail = { finding_id, status, fixed_elsewhere: false };
      repo.dispatchEvent(new CustomEvent("finding", { detail }));
      then?.(detail);
    };
    return action(label, save, { key: "status", refusal: repo.refusal("write") });
  };
  return finding.status === "open"
    ? [button("Resolve", "resolved"), button("Dismiss", "dismissed")]
    : [button("Reopen", "open")];
}

/** By severity. One that is fixed elsewhere is still open here. */
export function openCounts({ findings, fixed_elsewhere }) {
  return Object.fromEntries(SEVERITIES.map((it) => [it, findings.open[it] + fixed_elsewhere[it]]));
}

export function statusBadge({ status, fixed_elsewhere }) {
  return badge(fixed_elsewhere ? "fixed elsewhere" : status);
}

/** Why a finding may no longer be what it says: a line for each reason. */
export function caveats(finding) {
  const inWorkingTree = ({ freshness, tree }) => {
    const href = link({ branch: null, snapshot: tree.snapshot });
    const where = h("a", { href }, "the working tree of ", who(tree));
    const words = h("span", "In ", where, ", uncommitted, synced ", when(tree.published_at), ".");
    return [freshnessBadge(freshness), words];
  };
  const reasons = [
    doubt(finding),
    finding.fixed_elsewhere && "It was fixed on another branch. This one still has the old lines.",
    ...(finding.editedIn ?? []).map(inWorkingTree),
  ];
  return reasons.filter(Boolean).map((reason) => h("p.meta.caveat", reason));
}

/**
 * Gives each finding `editedIn`: the working trees on top of `tree` in which its lines are changed
 * or gone. A branch does not follow uncommitted edits, but its reader wants to know of them.
 */
export async function markEdits(repo, findings, tree, query) {
  const holding = findings.filter((it) => it.path && holds(it));
  const trees = holding.length ? await workingTrees(repo, tree) : [];
  const outdated = async (each) => {
    const asked = { ...query, snapshot: each.snapshot, freshness: "changed,gone" };
    const rows = await repo.rows("findings", asked);
    return new Map(
      rows.map(({ finding_id, freshness }) => [finding_id, { freshness, tree: each }]),
    );
  };
  const edits = await Promise.all(trees.map(outdated));
  for (const it of holding) it.editedIn = edits.flatMap((each) => each.get(it.finding_id) ?? []);
}

/** The latest of each author. */
async function workingTrees(repo, { at, snapshot: base }) {
  if (at.snapshot || !base?.branch || base.dirty) return [];
  const query = { branch: base.branch, order: "newest", limit: RECENT_SNAPSHOTS };
  const { snapshots } = await repo.get("snapshots", query);
  const latest = new Map(snapshots.toReversed().map((it) => [`${it.principal} ${it.author}`, it]));
  const isOnTop = (it) => it.dirty && it.commit === base.commit;
  const current = snapshots.filter((it) => isOnTop(it) && [...latest.values()].includes(it));
  return current.slice(0, WORKING_TREES);
}
