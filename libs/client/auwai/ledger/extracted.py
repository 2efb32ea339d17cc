"""The facts that were extracted here, kept under their chunk's serial, and their word index.

That index has a row for a chunk, not for a fact, and keeps no text. So a row is taken out by
giving its words again, and a change to `words_in` needs a migration that fills the index anew.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from auwai.ledger.connection import IN_LIST, Ledger, as_list
from auwai.parsing.fact_text import words_in
from auwai.parsing.records import FactRow, ParsedChunk
from auwai_protocol.terms import next_revision

_BODY = "kind, text, start_line, end_line, name"  # a `FactRow`, after its key


def store(
    ledger: Ledger, parsed: Iterable[ParsedChunk], serials: Mapping[str, int], *, revises: bool
) -> None:
    """`serials` has every chunk that the files have had, whose facts the new ones may revise."""
    earlier: dict[int, list[FactRow]] = defaultdict(list)
    latest: dict[str, tuple[int, str]] = {}
    for row in ledger.run(
        f"SELECT serial, revision, lower(hex(key_bytes)), {_BODY} FROM extracted"
        f" WHERE serial {IN_LIST} ORDER BY serial, position",
        as_list(serials.values()),
    ):
        serial, revision, key, _, text = row[:5]
        earlier[serial].append(row[2:])
        if revises and revision >= latest.get(key, (0, ""))[0]:
            latest[key] = revision, text

    # A chunk's facts can change while its text does not, as when the class around it is renamed.
    by_serial = {serials[it.chunk.chunk_id]: it for it in parsed}
    new = {serial: it for serial, it in by_serial.items() if earlier.get(serial) != it.facts}
    if outdated := new.keys() & earlier.keys():
        forget(ledger, outdated)
        ledger.run(f"UPDATE chunks SET built_by = NULL WHERE serial {IN_LIST}", as_list(outdated))
    ledger.run_many(
        f"INSERT INTO extracted (serial, position, revision, key_bytes, {_BODY})"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (serial, position, revision, bytes.fromhex(key), kind, text, first, last, name)
            for serial, it in new.items()
            for position, (key, kind, text, first, last, name) in enumerate(it.facts)
            for revision in [next_revision(latest.get(key), text) if latest else 1]
        ),
    )
    add_words(ledger, ((serial, it.fact_words) for serial, it in new.items()))


def forget(ledger: Ledger, serials: Iterable[int]) -> None:
    listed = as_list(serials)
    ledger.run_many(
        "INSERT INTO extracted_words (extracted_words, rowid, words) VALUES ('delete', ?, ?)",
        words(ledger, f"serial {IN_LIST}", listed),
    )
    ledger.run(f"DELETE FROM extracted WHERE serial {IN_LIST}", listed)


def words(ledger: Ledger, where: str, *values: object) -> Iterable[tuple[int, str]]:
    """The rows that the index has for some chunks."""
    sql = f"SELECT serial, group_concat(text, ' ') FROM extracted WHERE {where} GROUP BY serial"
    return [(serial, words_in(texts)) for serial, texts in ledger.run(sql, *values)]


def add_words(ledger: Ledger, rows: Iterable[tuple[int, str]]) -> None:
    ledger.run_many("INSERT INTO extracted_words (rowid, words) VALUES (?, ?)", rows)
