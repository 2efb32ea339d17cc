"""The closed vocabularies, and the rules by which ledgers and the service agree on them."""

from datetime import UTC, datetime
from typing import Literal, get_args

FactSource = Literal["extractor", "agent"]
Severity = Literal["info", "low", "medium", "high", "critical"]
FindingStatus = Literal["open", "dismissed", "resolved"]
ClaimStatus = Literal["verified", "unread", "stale", "misquoted", "missing", "uncited"]
JobStatus = Literal["queued", "leased", "done", "failed", "cancelled"]
ChangeKind = Literal["facts", "findings", "coverage"]
Scope = Literal["read", "write", "jobs"]


def status_order(version: int, status: FindingStatus) -> tuple[int, int]:
    """Of two states of one finding, the greater wins, whichever arrives first."""
    return version, get_args(FindingStatus).index(status)


def next_revision(latest: tuple[int, str] | None, text: str) -> int:
    """The revision of a fact with `text`, given the latest revision and text of its key."""
    if latest is None:
        return 1
    revision, latest_text = latest
    return revision if text == latest_text else revision + 1


def rfc3339(milliseconds: int) -> str:
    moment = datetime.fromtimestamp(milliseconds / 1000, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
