"""Making a plan, and keeping it in the ledger."""

import json
from typing import NamedTuple

from auwai import coverage, git
from auwai.errors import BadInput
from auwai.facts.building import build_facts
from auwai.fullread.segments import cut_segments, tokens
from auwai.indexing.indexer import CHUNKER_VERSION
from auwai.ledger import Ledger, chunks, now, outbox
from auwai.workspace import Workspace
from auwai_protocol import ids
from auwai_protocol.coverage import Mark

DEFAULT_CONTEXT_WINDOW = 128_000


class Segment(NamedTuple):
    segment: str
    tokens: int
    chunk_ids: list[str]


class Plan(NamedTuple):
    plan_id: str
    snapshot: str
    pack: str
    context_window: int
    chunker_version: int
    commit: str | None
    segments: list[Segment]


def make_plan(
    workspace: Workspace, pack: str, context_window: int, already_read: list[Mark] | None
) -> Plan:
    """A segment takes half the window, and leaves the rest for the prompt and for thinking."""
    from auwai.packs import pack_filter
    from auwai.roles import roles_of
    from auwai.search.graph import ties

    ledger, in_pack = workspace.ledger, pack_filter(workspace.config, pack)
    build_facts(workspace)
    with ledger.reading():
        snapshot = workspace.snapshot
        wanted = (
            chunks.current(ledger)
            if already_read is None
            else coverage.measure(ledger, already_read).unread
        )
        roles = roles_of(workspace.root, ledger, chunks.indexed_paths(ledger))
        bound = ties(ledger, roles)
    paths = {path for path, role in roles.items() if in_pack(path, role)}
    wanted = [chunk for chunk in wanted if chunk.path in paths]
    for chunk in wanted:
        if chunk.tokens > context_window:
            raise BadInput(
                f"--context-window {context_window} cannot hold {chunk.path}:{chunk.start_line}, "
                f"a chunk of {chunk.tokens} tokens"
            )
    segments = [
        Segment(f"read-{number}", tokens(held), [chunk.chunk_id for chunk in held])
        for number, held in enumerate(cut_segments(wanted, context_window // 2, bound), start=1)
    ]
    lists = [segment.chunk_ids for segment in segments]
    plan_id = ids.plan_id(workspace.repo_id, snapshot, pack, context_window, lists)
    commit = git.labels(workspace.root).commit
    plan = Plan(plan_id, snapshot, pack, context_window, CHUNKER_VERSION, commit, segments)
    _store(ledger, plan, workspace.author)
    return plan


def load_plan(ledger: Ledger, plan_id: str) -> Plan | None:
    columns = "plan_id, snapshot, pack, context_window, chunker_version, git_commit"
    row = ledger.run(f"SELECT {columns} FROM plans WHERE plan_id = ?", plan_id).fetchone()
    rows = ledger.run(
        "SELECT position, tokens, chunk_ids FROM segments WHERE plan_id = ? ORDER BY position",
        plan_id,
    )
    segments = [Segment(f"read-{number}", size, json.loads(held)) for number, size, held in rows]
    return Plan._make([*row, segments]) if row else None


def _store(ledger: Ledger, plan: Plan, author: str) -> None:
    with ledger.writing():
        ledger.meta["latest_plan"] = plan.plan_id
        insert = "INSERT OR IGNORE INTO plans VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        if ledger.run(insert, *plan[:6], author, now()).rowcount:
            ledger.run_many(
                "INSERT INTO segments (job_id, plan_id, position, tokens, chunk_ids)"
                " VALUES (?, ?, ?, ?, ?)",
                (
                    (ids.digest(plan.plan_id, name), plan.plan_id, number, size, json.dumps(held))
                    for number, (name, size, held) in enumerate(plan.segments, start=1)
                ),
            )
            outbox.post(ledger, "plan", plan.plan_id)
        ledger.run(
            "UPDATE segments SET status = 'queued', worker = NULL, lease_token = NULL,"
            " lease_until = 0 WHERE plan_id = ? AND status = 'failed'",
            plan.plan_id,
        )
