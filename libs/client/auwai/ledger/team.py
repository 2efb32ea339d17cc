"""What this ledger remembers of the service: what it has published, and the team's coverage."""

import json
from collections.abc import Iterable, Mapping, Sequence

from auwai.ledger import anchors, outbox
from auwai.ledger.connection import IN_LIST, Ledger, as_list, now
from auwai_protocol.coverage import Credit


def readers(ledger: Ledger, chunk_ids: Iterable[str] | None = None) -> dict[str, list[str]]:
    """The authors who have read each chunk, as of the last pull."""
    where, values = (
        ("1", []) if chunk_ids is None else (f"chunk_id {IN_LIST}", [as_list(chunk_ids)])
    )
    rows = ledger.run(f"SELECT chunk_id, readers FROM team_marks WHERE {where}", *values)
    return {chunk_id: json.loads(names) for chunk_id, names in rows}


def save_credit(ledger: Ledger, credit: Credit, authors: Sequence[str]) -> None:
    listed = as_list(authors) if authors else "[]"  # as for most chunks of a tree
    ledger.run("REPLACE INTO team_marks VALUES (?, ?, ?, ?)", *credit[:3], listed)


def published_files(ledger: Ledger) -> dict[str, str]:
    """The file ids, by path, of the manifest that the service last accepted."""
    return dict(ledger.run("SELECT path, file_id FROM published_files"))


def forget_published_files(ledger: Ledger) -> None:
    ledger.run("DELETE FROM published_files")


def update_published_files(
    ledger: Ledger, file_ids: Mapping[str, str], removed: Iterable[str] = ()
) -> None:
    ledger.run_many("DELETE FROM published_files WHERE path = ?", zip(removed))
    ledger.run_many("REPLACE INTO published_files VALUES (?, ?)", file_ids.items())


def restorer_of(ledger: Ledger, note_id: str) -> str | None:
    found = ledger.column("SELECT principal FROM restorers WHERE note_id = ?", note_id)
    return next(iter(found), None)


def set_restorer(ledger: Ledger, note_id: str, principal: str | None) -> None:
    ledger.run("DELETE FROM restorers WHERE note_id = ?", note_id)
    if principal:
        ledger.run("INSERT INTO restorers VALUES (?, ?)", note_id, principal)


def must_publish_again(ledger: Ledger, labels_version: int) -> bool:
    """The service counts the prunes and resets that may have cost it what this ledger published."""
    known = ledger.meta["service_labels_version"]
    if known != str(labels_version):
        with ledger.writing():
            ledger.meta["service_labels_version"] = labels_version
            if known:
                outbox.post(ledger, "snapshot")
    return known not in ("", str(labels_version))


def pull_again(ledger: Ledger) -> None:
    """From the start of the change feed. Call this in a write transaction."""
    ledger.run("DELETE FROM meta WHERE key GLOB 'service_cursor_*' OR key = 'skipped_by'")


def start_over(ledger: Ledger, lost_checkpoint: str, *, with_copies: bool) -> None:
    """For a service that has lost some of what it had. Call this in a write transaction.

    What teammates wrote stays, since this ledger may be the last to have it.
    """
    outbox.post_everything(ledger, with_copies=with_copies)
    ledger.run("DELETE FROM team_marks")
    ledger.run("DELETE FROM facts WHERE principal IS NOT NULL AND source = 'extractor'")
    ledger.run("DELETE FROM anchors")
    anchors.forget_told(ledger)
    ledger.run("DELETE FROM meta WHERE key GLOB 'service_*' OR key GLOB 'published_*'")
    ledger.meta["service_restoring"], ledger.meta["started_over_at"] = lost_checkpoint, now()
