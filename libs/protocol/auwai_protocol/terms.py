"""The closed vocabularies, and the rules by which ledgers and the service agree on them."""

from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal, get_args

FactSource = Literal["extractor", "agent"]
Severity = Literal["info", "low", "medium", "high", "critical"]
FindingStatus = Literal["open", "dismissed", "resolved"]
ClaimStatus = Literal[
    "verified", "unread", "stale", "misquoted", "missing", "uncited", "relayed", "incomplete"
]
FindingKind = Literal["finding", "summary"]
NoteKind = Literal["answer", "fact", "summary", "finding"]
PartStatus = Literal["verified", "relayed", "uncited", "stated"]  # `stated` in all but answers
Freshness = Literal["fresh", "moved", "changed", "gone", "not_on_branch"]
ServiceFreshness = Literal[Freshness, "unjudged"]  # no ledger has looked yet
FindingAction = Literal["resolved", "dismissed", "reopened", "edited", "commented"]
JobStatus = Literal["queued", "leased", "done", "failed", "cancelled"]
Scope = Literal["read", "write", "jobs"]

# What a ledger pushes, and what it pulls. Each place that handles these matches on them all, so
# after a name is added here, mypy lists the parts that are missing.
FirstEventType = Literal["snapshot", "facts", "read", "finding", "claim", "plan"]  # of release 1.0
EventType = Literal[FirstEventType, "note", "dispute", "history", "placements", "purge"]
FirstChangeKind = Literal["findings", "facts", "coverage"]
ChangeKind = Literal[FirstChangeKind, "notes", "anchors"]


def status_order(version: int, status: FindingStatus) -> tuple[int, int]:
    """Of two states of one finding, the greater wins, whichever arrives first."""
    return version, get_args(FindingStatus).index(status)


def citation_status(own: ClaimStatus, of_claim: ClaimStatus) -> ClaimStatus:
    """A quote is looked for in all of a claim's lines, so a wrong one is in none of them."""
    return of_claim if of_claim == "misquoted" else own


def gravest_first(severity: Severity) -> int:
    return -get_args(Severity).index(severity)


def next_revision(latest: tuple[int, str] | None, text: str) -> int:
    """The revision of a fact with `text`, given the latest revision and text of its key."""
    if latest is None:
        return 1
    revision, latest_text = latest
    return revision if text == latest_text else revision + 1


@lru_cache(maxsize=1024)  # an answer's rows tend to share their times
def rfc3339(milliseconds: int) -> str:
    seconds, rest = divmod(milliseconds, 1000)
    return f"{_to_the_second(seconds)}.{rest:03}Z"


@lru_cache(maxsize=1024)
def _to_the_second(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat().removesuffix("+00:00")
