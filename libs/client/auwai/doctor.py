"""`auwai doctor`: each thing that a checkout depends on, in the order in which it is needed."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal, NamedTuple

from auwai import mishaps
from auwai.checkout import find_root
from auwai.config import config_of
from auwai.errors import AuwaiError, LedgerError, Refused
from auwai.indexing.indexer import CHUNKER_VERSION
from auwai.ledger import Ledger, outbox
from auwai.sync.service import Service
from auwai.workspace import Workspace, open_workspace
from auwai_protocol import VERSION, routes
from auwai_protocol.events import SyncRequest
from auwai_protocol.fields import Model
from auwai_protocol.jobs import ClaimJob
from auwai_protocol.paging import PageQuery
from auwai_protocol.routes import Nothing, Route

_NO_JOB = "auwai.doctor"  # a kind that no job has, so that the trial claim takes none


class Check(NamedTuple):
    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str


def examine(repo: Path | None) -> Iterator[Check]:
    """It stops at a failure on which the later checks depend."""
    yield Check(
        "auwai", "ok", f"{VERSION}, chunker {CHUNKER_VERSION}, SQLite {sqlite3.sqlite_version}"
    )
    if not shutil.which("git"):
        yield Check("git", "warning", "it is not on the PATH, so snapshots carry no commit")
    step = "config"
    try:
        with ExitStack() as stack:
            root = find_root(repo)
            if mishap := mishaps.latest(root):
                yield Check("agents", "warning", f"{mishap}; see {mishaps.log_of(root)}")
            config = config_of(root)
            yield Check(step, "ok", f"team mode, {config.url}" if config.is_team else "local mode")
            step = "ledger"
            work = stack.enter_context(open_workspace(repo))
            yield _ledger(work.ledger)
            if config.is_team:
                yield _outbox(work.ledger)
                step = "service"
                yield from _team(work)
    except AuwaiError as error:
        is_about_token = error.code in ("unauthorized", "forbidden")
        yield Check("token" if is_about_token else step, "failed", str(error))


def _ledger(ledger: Ledger) -> Check:
    (verdict, *_) = ledger.column("PRAGMA quick_check(1)")
    if verdict != "ok":
        raise LedgerError(
            f"{ledger.path} is damaged; restore it, or move it away to start a new one"
        )
    return Check("ledger", "ok", f"{ledger.path}, schema {ledger.meta['schema_version']}")


def _outbox(ledger: Ledger) -> Check:
    if rejected := len(outbox.rejected(ledger)):
        return Check("outbox", "warning", f"{rejected:,} set aside; see: auwai sync --status")
    pending = outbox.pending(ledger)
    return Check("outbox", "ok", f"{pending:,} waiting for: auwai sync" if pending else "empty")


def _team(work: Workspace) -> Iterator[Check]:
    service, repo_id = Service(work), work.repo_id
    health = service.call(routes.HEALTH, Nothing())
    about = f"version {health.version} on {health.database}, with the {health.queue} queue"
    if health.version == VERSION:
        yield Check("service", "ok", about)
    else:
        yield Check("service", "warning", f"{about}; upgrade whichever of the two is older")

    trials: dict[Route[Any, Any], Model] = {
        routes.REPOS: PageQuery(repo_id=repo_id),
        routes.SYNC: SyncRequest(repo_id=repo_id, events=[]),
        routes.CLAIM_JOB: ClaimJob(worker="doctor", repo_id=repo_id, kind=_NO_JOB),
    }
    lacking: list[str] = []
    for route, request in trials.items():
        try:
            service.call(route, request)
        except Refused as refusal:
            if refusal.code != "forbidden":
                raise
            lacking += route.scopes
    if len(lacking) == len(trials):
        yield Check("token", "failed", f"it has no access to {repo_id}; check the repository id")
    elif lacking:
        yield Check("token", "warning", f"it lacks {' and '.join(lacking)} on {repo_id}")
    else:
        yield Check("token", "ok", f"it has every scope on {repo_id}")
