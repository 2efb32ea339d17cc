"""Which snapshot is each branch's latest, and which is the default, as checkouts publish theirs."""

from auwai_ingest.merge.state import Merge, Sent
from auwai_ingest.tables.trees import BRANCHES, MAINLINE, BranchRow, branch_key
from auwai_protocol.events import SnapshotEvent

# How far a snapshot's labels can be relied on. An operator's reset makes it 0.
_BY_NAME, _BY_REMOTE = 1, 2


async def move_branches(merge: Merge, sent: Sent[SnapshotEvent]) -> None:
    event, labels = sent.event, sent.event.data.labels
    names = {branch_key(labels.branch): labels.branch} if labels.branch else {}
    if labels.is_mainline:
        names[MAINLINE] = labels.default_name or labels.branch or "main"
    stored = await BRANCHES.find(merge.db, "branch_key", names, repo_id=merge.repo_id)
    held = {row.branch_key: row for row in stored}
    for key, name in names.items():
        new = BranchRow(
            repo_id=merge.repo_id,
            branch_key=key,
            serial_no=merge.next_serial(),
            name=name,
            snapshot=event.snapshot,
            chunker_version=event.data.chunker_version,
            git_commit=labels.commit,
            committed_at=min(labels.committed_at, merge.now // 1000),
            ancestors=" ".join(labels.ancestors),
            depth=labels.depth,
            dirty=int(labels.dirty),
            standing=_BY_REMOTE if labels.default_name else _BY_NAME,
            author=event.author,
            principal=sent.principal,
            updated_at=merge.now,
        )
        old = held.get(key)
        if old and not leads(new, old):
            new = old._replace(updated_at=merge.now)  # somebody is still at work on it
        await BRANCHES.put(merge.db, [new])


def leads(new: BranchRow, old: BranchRow) -> bool:
    return (_leads_mainline if new.branch_key == MAINLINE else _leads_branch)(new, old)


def _leads_branch(new: BranchRow, old: BranchRow) -> bool:
    """A branch may be rewritten, so any commit leads but one that is known to be earlier."""
    return not new.dirty if new.dirty != old.dirty else not _descends(old, new)


def _leads_mainline(new: BranchRow, old: BranchRow) -> bool:
    if new.standing != old.standing:
        return new.standing > old.standing
    if new.standing == _BY_REMOTE and new.git_commit == old.git_commit:
        return new.chunker_version > old.chunker_version
    if _descends(new, old) or _descends(old, new):
        return _descends(new, old)
    if new.depth is not None and old.depth is not None:
        return new.depth >= old.depth
    return new.committed_at >= old.committed_at  # a shallow clone may show nothing better


def _descends(later: BranchRow, earlier: BranchRow) -> bool:
    return (earlier.git_commit or "").startswith(tuple(later.ancestors.split()))
