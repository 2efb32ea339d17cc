"""Stored findings. Lists hold the oldest first."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from auwai.checkout.spans import Chunk
from auwai.ledger import history, notes, outbox
from auwai.ledger.connection import IN_LIST, Ledger, as_list, starts_with
from auwai.ledger.notes import Part, StoredNote
from auwai_protocol.freshness import Cited
from auwai_protocol.history import settled
from auwai_protocol.terms import FindingKind, FindingStatus, Severity

_MAY_BE_OPEN = "(status = 'open' OR with_fix) AND kind = 'finding'"  # as its index has it
_ORDER = "ORDER BY created_at, finding_id"
_LOST_FILES = f"""
    SELECT path FROM (SELECT DISTINCT path FROM findings WHERE {_MAY_BE_OPEN} AND path NOT NULL) own
    WHERE NOT EXISTS (SELECT 1 FROM files WHERE path = own.path AND file_id NOT NULL)
"""
# A finding that may be open is a note too. One that lies inside another chunk is not near.
_NEAR = """
    SELECT note_id FROM note_places place
    LEFT JOIN chunks ON chunks.chunk_id = place.chunk_id AND current CROSS JOIN notes ON id = note
    WHERE (place.path IN (SELECT value FROM json_each(?1))
        OR place.content_id IN (SELECT value FROM json_each(?2))
        OR opening IN (SELECT value FROM json_each(?3)))
    AND (chunks.chunk_id IS NULL OR chunks.chunk_id IN (SELECT value FROM json_each(?4))
        OR chunks.path IN (SELECT value FROM json_each(?1))
        AND place.end_line > chunks.end_line - chunks.start_line + 1)
    AND kind = 'finding'
"""


class StoredFinding(NamedTuple):
    """A finding as it was recorded, with the anchor of its lines."""

    finding_id: str
    text: str
    severity: Severity
    snapshot: str
    author: str
    created_at: int
    status: FindingStatus = "open"
    status_version: int = 0
    session: str | None = None
    principal: str | None = None
    chunk_id: str | None = None
    content_id: str | None = None
    path: str | None = None
    start_line: int | None = None
    end_line: int | None = None
    chunk_start: int = 1
    lines_hash: str | None = None
    kind: FindingKind = "finding"
    with_fix: int = 0

    @property
    def cited(self) -> Cited | None:
        return Cited.of_finding(self._asdict())


def _select(ledger: Ledger, where: str, *values: object) -> list[StoredFinding]:
    return ledger.select(StoredFinding, f"FROM findings WHERE {where} {_ORDER}", *values)


def get(ledger: Ledger, finding_id: str) -> StoredFinding | None:
    return next(iter(_select(ledger, "finding_id = ?", finding_id)), None)


def by_id_prefix(ledger: Ledger, prefix: str) -> dict[str, StoredFinding]:
    return {it.finding_id: it for it in _select(ledger, starts_with("finding_id", "?1"), prefix)}


def matching(
    ledger: Ledger, status: FindingStatus | None = None, session: str | None = None
) -> Iterator[StoredFinding]:
    """Those that may be fixed elsewhere are among the open ones. A page is read at a time."""
    where = "(?1 IS NULL OR status = ?1 OR ?1 = 'open' AND with_fix)"
    if session is not None:
        yield from _select(ledger, f"{where} AND session = ?2", status, session)
        return
    clauses = (
        f"FROM findings WHERE {where} AND (created_at, finding_id) > (?2, ?3) {_ORDER} LIMIT 100"
    )
    after: tuple[float, str] = -math.inf, ""
    while page := ledger.select(StoredFinding, clauses, status, *after):
        yield from page
        after = page[-1].created_at, page[-1].finding_id


def perhaps_open_on(
    ledger: Ledger, near: list[Chunk], openings: Iterable[str]
) -> list[StoredFinding]:
    """Those that were recorded in these chunks or their files, or that may have moved to them."""
    paths = {chunk.path for chunk in near}
    names = {path.rpartition("/")[2] for path in paths}
    paths.update(it for it in ledger.column(_LOST_FILES) if it.rpartition("/")[2] in names)
    lists = paths, (it.content_id for it in near), openings, (it.chunk_id for it in near)
    return _select(ledger, f"finding_id IN ({_NEAR}) AND {_MAY_BE_OPEN}", *map(as_list, lists))


def resolved_without_fix(
    ledger: Ledger, paths: list[str] | None, since: int
) -> list[StoredFinding]:
    """Those with an entry from this ledger since then. None stands for any path."""
    where = """status = 'resolved' AND NOT with_fix AND EXISTS (SELECT 1 FROM finding_history own
        WHERE own.finding_id = findings.finding_id AND own.principal IS NULL AND at >= ?)"""
    if paths is None:
        return _select(ledger, where, since)
    return _select(ledger, f"{where} AND path {IN_LIST}", since, as_list(paths))


def any_may_be_open(ledger: Ledger) -> bool:
    return bool(ledger.column(f"SELECT 1 FROM findings WHERE {_MAY_BE_OPEN} LIMIT 1"))


def count_open(ledger: Ledger) -> int:
    sql = f"SELECT COUNT(*) FROM findings WHERE {_MAY_BE_OPEN} AND status = 'open'"
    return int(ledger.column(sql)[0])


def save(ledger: Ledger, finding: StoredFinding) -> StoredFinding:
    """Store a change that was made here, which the team has yet to hear of."""
    outbox.post(ledger, "finding", finding.finding_id)
    return store(ledger, finding)


def store(ledger: Ledger, finding: StoredFinding) -> StoredFinding:
    """Returns it as its history leaves it."""
    entries = history.of_finding(ledger, finding.finding_id)
    finding = finding._replace(**settled(finding._asdict(), entries))
    ledger.put("findings", finding)
    _mirror(ledger, finding)
    return finding


def _mirror(ledger: Ledger, finding: StoredFinding) -> None:
    """An open finding is a note too. So is a summary, which may come with a note of its own."""
    own = notes.get(ledger, finding.finding_id)
    if own and own.version:
        return
    if finding.status != "open" and not finding.with_fix:
        notes.forget(ledger, finding.finding_id)
        return
    citations = [finding.cited] if finding.cited else []
    parts = [Part(finding.text, citations=(0,) * len(citations))]
    origin = finding.snapshot, finding.session, finding.author, finding.principal
    note = StoredNote(
        finding.finding_id,
        finding.kind,
        None,
        parts,
        citations,
        0,
        False,
        *origin,
        finding.created_at,
    )
    notes.save(ledger, note)


def keep_lines(ledger: Ledger, finding_id: str, lines: list[str]) -> None:
    ledger.run("REPLACE INTO finding_lines VALUES (?, ?)", finding_id, "\n".join(lines))


def kept_lines(ledger: Ledger, finding_id: str) -> list[str]:
    kept = ledger.column("SELECT text FROM finding_lines WHERE finding_id = ?", finding_id)
    return [line for text in kept for line in text.split("\n")]
