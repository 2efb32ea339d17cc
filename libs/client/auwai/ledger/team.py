"""What this ledger remembers of the service: what it has published, and the team's coverage."""

import json
from collections.abc import Iterable, Mapping

from auwai.ledger import outbox
from auwai.ledger.connection import IN_LIST, Ledger, as_list
from auwai_protocol.coverage import Credit


def readers(ledger: Ledger, chunk_ids: Iterable[str] | None = None) -> dict[str, list[str]]:
    """The authors who have read each chunk, as of the last pull."""
    where, values = (
        ("1", []) if chunk_ids is None else (f"chunk_id {IN_LIST}", [as_list(chunk_ids)])
    )
    rows = ledger.run(f"SELECT chunk_id, readers FROM team_marks WHERE {where}", *values)
    return {chunk_id: json.loads(names) for chunk_id, names in rows}


def save_credit(ledger: Ledger, credit: Credit, authors: Iterable[str]) -> None:
    ledger.run("REPLACE INTO team_marks VALUES (?, ?, ?, ?)", *credit[:3], as_list(authors))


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


def start_over(ledger: Ledger) -> None:
    """For a service that has not heard what was sent before: a new one, or a restored one."""
    with ledger.writing():
        outbox.post_everything(ledger)
        ledger.run("DELETE FROM team_marks")
        ledger.run("DELETE FROM facts WHERE principal IS NOT NULL")
        ledger.run(
            "DELETE FROM findings WHERE principal IS NOT NULL AND json_array(finding_id)"
            " NOT IN (SELECT subject FROM outbox WHERE type = 'finding')"
        )
        ledger.run("DELETE FROM disputes WHERE principal IS NOT NULL")
        ledger.run(
            "DELETE FROM notes WHERE principal IS NOT NULL"
            " AND note_id NOT IN (SELECT finding_id FROM findings)"
            " AND json_array(note_id) NOT IN (SELECT subject FROM outbox WHERE type = 'note')"
        )
        ledger.run("DELETE FROM meta WHERE key GLOB 'service_*' OR key GLOB 'published_*'")
