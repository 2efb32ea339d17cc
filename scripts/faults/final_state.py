"""What the stores and the ledgers hold once a run is over, read without the service's help."""

import asyncio
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from operator import methodcaller
from typing import NamedTuple

from auwai_adapters.database import driver_for, open_database
from auwai_adapters.queues import JobFilter, JobRecord, QueueAddress, open_queue
from auwai_ingest.tables.facts import FACTS, unpacked
from scripts.faults.deployment import Deployment
from scripts.faults.history import Era, Rows
from scripts.faults.members import Member
from scripts.faults.teams import TEAMS
from scripts.faults.views import Views, views_of

_FINDING = "finding_id, text, author, status, status_version"
_FACT = "chunk_id, fact_key, text"
_ANSWERS = "note_id, version, author FROM notes WHERE kind = 'answer'"
_STORED = {
    "events": "event_id FROM seen_events",
    "findings": f"{_FINDING} FROM findings",
    "coverage": "chunk_id, flags FROM coverage",
    "reads": "chunk_id, session, author, complete FROM chunk_reads",
    "claims": "claim_id, author FROM claims",
    "notes": "note_id, version FROM notes",
    "answers": _ANSWERS,
    "history": "entry_id FROM finding_history",
    "plans": "plan_id FROM plans",
    "snapshots": "snapshot FROM snapshots",
}
_KINDS = (*_STORED, "facts", "extracted facts")
_IN_LEDGER = {
    "findings": f"{_FINDING} FROM findings",
    "facts": f"{_FACT} FROM known_facts UNION ALL SELECT {_FACT} FROM extracted_facts",
    "unshared facts": f"{_FACT} FROM extracted_facts JOIN chunks USING (chunk_id)"
    " WHERE built_by IS NULL",
    "coverage": "chunk_id, flags FROM team_marks",
    "reads": "chunk_id, session, author, complete FROM reads",
    "claims": "claim_id, author FROM claims",
    "answers": _ANSWERS,
    "chunks": "chunk_id FROM chunks",
    "outbox": "type, event_id, code FROM outbox",
}
_IN_FIRST_RELEASE = ("findings", "coverage", "reads", "claims", "outbox")


class FinalState(NamedTuple):
    """The rows of each ledger after a run, and what each member is shown."""

    ledgers: dict[str, dict[str, Rows]]  # by member and kind
    views: dict[str, Views]


def final_state_of(deployment: Deployment, members: Sequence[Member]) -> FinalState:
    views = {member.name: views_of(member, deployment.url) for member in members}
    return FinalState({member.name: _read_ledger(member) for member in members}, views)


def read_stores(deployment: Deployment) -> Era:
    return Era(time.monotonic(), *asyncio.run(_read_stores(deployment)))


async def _read_stores(
    deployment: Deployment,
) -> tuple[dict[str, dict[str, Rows]], list[JobRecord]]:
    stored: dict[str, dict[str, Rows]] = {team: {kind: [] for kind in _KINDS} for team in TEAMS}
    kind = "redis" if deployment.setup.queue == "redis" else "db"  # the other brokers store no job
    address = QueueAddress(kind, deployment.direct_urls["broker"], "auwai")
    async with (
        open_database(driver_for(deployment.direct_urls["database"])) as database,
        open_queue(address, database) as queue,
    ):
        for name, columns in _STORED.items():
            fetch = methodcaller("fetch", f"SELECT repo_id, {columns}")
            for team, *row in await database.read(fetch):
                stored[team][name].append(tuple(row))
        for fact in unpacked(await database.read(lambda db: FACTS.select(db, "", []))):
            for name in ("facts", "extracted facts") if fact.source == "extractor" else ("facts",):
                stored[fact.repo_id][name].append((fact.chunk_id, fact.fact_key, fact.text))
        return stored, [job for _, job in await queue.page(JobFilter(None), 0, 10**9)]


def _read_ledger(member: Member) -> dict[str, Rows]:
    with closing(sqlite3.connect(member.root / ".auwai/auwai.sqlite")) as link:
        kinds = _IN_FIRST_RELEASE if member.identity.role == "old" else _IN_LEDGER
        rows = {kind: link.execute(f"SELECT {_IN_LEDGER[kind]}").fetchall() for kind in kinds}
        return rows | {"integrity": link.execute("PRAGMA integrity_check").fetchall()}
