"""`auwai doctor`: each thing that a checkout depends on, in the order in which it is needed."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from auwai.advice import Step
from auwai.checkout import error_log
from auwai.checkout.config import config_of
from auwai.checkout.remotes import are_twins
from auwai.errors import AuwaiError, Refused
from auwai.indexing.versions import CHUNKER_VERSION
from auwai.ledger import reads
from auwai.ledger.open import SQLITE_VERSION, require_intact
from auwai.setup.init import doubt_about
from auwai.sync.comparing import compare
from auwai.sync.service import Service
from auwai.sync.status import outbox_status
from auwai.workspace import Caller, Workspace, open_workspace
from auwai_protocol import VERSION, routes
from auwai_protocol.events import SyncRequest
from auwai_protocol.fields import Model
from auwai_protocol.jobs import ClaimJob
from auwai_protocol.paging import PageQuery
from auwai_protocol.routes import Nothing, Route

_NO_JOB = "auwai.doctor"  # a kind that no job has, so that the trial claim takes none


class Check(NamedTuple):
    """One thing that was checked, and how it stands."""

    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str


class Diagnosis(NamedTuple):
    """Every check that was made. It is `ok` unless one has failed."""

    ok: bool
    checks: list[Check]


def diagnose(root: Path, caller: Caller) -> Diagnosis:
    checks = list(_checks(root, caller))
    return Diagnosis(all(check.status != "failed" for check in checks), checks)


def _checks(root: Path, caller: Caller) -> Iterator[Check]:
    """They stop at a failure on which the later ones depend."""
    yield Check("auwai", "ok", f"{VERSION}, chunker {CHUNKER_VERSION}, SQLite {SQLITE_VERSION}")
    if not shutil.which("git"):
        yield Check("git", "warning", "it is not on the PATH, so snapshots carry no commit")
    if failure := error_log.latest(root):
        yield Check("agents", "warning", f"{failure}; see {error_log.log_of(root)}")
    name = "config"
    try:
        config = config_of(root)
        yield Check(name, "ok", f"team mode, {config.url}" if config.is_team else "local mode")
        name = "ledger"
        with open_workspace(root, caller) as work:
            ledger = work.ledger
            require_intact(ledger)
            yield Check(name, "ok", f"{ledger.path}, schema {ledger.meta['schema_version']}")
            confirmed, total = reads.count_confirmed(ledger)
            if total:
                only = f"{total - confirmed:,} only printed"
                yield Check("reads", "ok", f"{confirmed:,} confirmed by a hook, {only}")
            if config.is_team:
                if doubt := doubt_about(root, work.repo_id, caller.wording):
                    yield Check("repository", "warning", doubt)
                yield _outbox(work)
                name = "service"
                yield from _team(work)
    except AuwaiError as error:
        is_about_token = error.code in ("unauthorized", "forbidden")
        yield Check("token" if is_about_token else name, "failed", error.worded(caller.wording))


def _outbox(work: Workspace) -> Check:
    status, say = outbox_status(work), work.caller.wording.say
    if status.rejected:
        detail = say(f"{status.rejected:,} set aside; see ", Step.of("sync_status"))
        return Check("outbox", "warning", detail)
    if status.held:
        return Check("outbox", "warning", f"{status.held:,} held until the service is upgraded")
    detail = say(f"{status.pending:,} waiting for ", Step.of("sync")) if status.pending else "empty"
    return Check("outbox", "ok", detail)


def _team(work: Workspace) -> Iterator[Check]:
    service, repo_id = Service(work), work.repo_id
    service.credentials.forget()  # so that a token command is tried too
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
    if "read" not in lacking:
        yield _agreement(work, service)
    yield from _twins(work, service)
    if len(lacking) == len(trials):
        yield Check("token", "failed", f"it has no access to {repo_id}; check the repository id")
    elif lacking:
        yield Check("token", "warning", f"it lacks {' and '.join(lacking)} on {repo_id}")
    else:
        yield Check("token", "ok", f"it has every scope on {repo_id}")


def _twins(work: Workspace, service: Service) -> Iterator[Check]:
    """Only those that the token may read are seen."""
    with suppress(Refused):
        for page in service.pages(routes.REPOS, PageQuery()):
            for twin in (it.repo_id for it in page.repos if are_twins(it.repo_id, work.repo_id)):
                detail = work.caller.wording.say(
                    f"the service also has {twin}, which is much like {work.repo_id}. "
                    "If they are one repository, join it with ",
                    Step.of("init", repo_id=twin),
                    ", or have an admin merge the two",
                )
                yield Check("repository", "warning", detail)


def _agreement(work: Workspace, service: Service) -> Check:
    found = compare(work.ledger, service, shares_own=work.config.notes.share)
    counts = {
        "only at the service": found.only_there,
        "only here": found.only_here,
        "different": found.different,
    }
    problems = [f"{number:,} {what}" for what, number in counts.items() if number]
    if not (problems or found.has_lost):
        return Check("agreement", "ok", f"{found.same:,} findings and notes, as at the service")
    lost = ["the service has lost some of what it had"] * found.has_lost
    resend = {"resend": True} if found.only_here and not found.has_lost else {}
    detail = ", ".join([*lost, f"{found.same:,} findings and notes the same", *problems])
    remedy = Step.of("sync", pull=True, **resend)
    return Check("agreement", "warning", work.caller.wording.say(f"{detail}; run ", remedy))
