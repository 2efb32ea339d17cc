"""Keeps a ledger from being behind its team in silence. Most calls load nothing that pulls."""

from typing import Literal

from auwai.advice import Step
from auwai.errors import AuwaiError
from auwai.ledger import now
from auwai.workspace import Workspace

Subject = Literal["notes", "facts"]  # findings go with the first

_MINUTE = 60_000
_OLD_MILLIS = 10 * _MINUTE
_RECOVERY_MILLIS = 60 * _MINUTE  # during which teammates are still sending what they know
_PATIENCE_SECONDS = 2.0


def catch_up(workspace: Workspace, subject: Subject = "notes") -> list[str]:
    """Pull, if that is due. Returns what the caller should know."""
    ledger, say = workspace.ledger, workspace.caller.wording

    def is_recent(key: str, millis: int = _OLD_MILLIS) -> bool:
        return abs(now() - int(ledger.meta[key] or 0)) < millis

    pulled_at, failed_at = f"{subject}_pulled_at", f"{subject}_pull_failed_at"
    is_recovering = is_recent("started_over_at", _RECOVERY_MILLIS)
    if is_recent(pulled_at) and (not is_recovering or is_recent(failed_at)):
        return []
    reason = say.hint("; run ", Step.of("sync", pull=True))
    if not is_recent(failed_at):
        from auwai.sync.exchange import pull_facts, pull_notes

        try:
            pull = pull_notes if subject == "notes" else pull_facts
            return skipped_warnings(pull(workspace, _PATIENCE_SECONDS))
        except AuwaiError as error:
            reason = f": {error.worded(say)}"
            with ledger.writing():
                ledger.meta[failed_at] = now()
    if last := ledger.meta[pulled_at]:
        return [f"The team's {subject} were last pulled {_ago(now() - int(last))}{reason}."]
    return [f"The team's {subject} could not be pulled yet{reason}."]


def skipped_warnings(skipped: int) -> list[str]:
    problem = f"Skipped {skipped:,} of the team's changes, which this auwai cannot read"
    return [f"{problem}; a later release will try them again."] if skipped else []


def _ago(millis: int) -> str:
    minutes = max(millis // _MINUTE, 0)
    if minutes < 120:
        return f"{minutes} min ago"
    return f"{minutes // 60} h ago" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days ago"
