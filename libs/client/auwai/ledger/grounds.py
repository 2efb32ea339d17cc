"""What each stored judgement rests on, so that only a change to that has it made again."""

from collections.abc import Collection, Iterable
from typing import Literal

from auwai.ledger.connection import IN_LIST, Ledger, as_list, starts_with

Kind = Literal[
    "path",
    "file_name",  # without its folders
    "chunk",
    "content",
    "opening",  # the hash of a line
    "word",
    "note",
    "claim",
    "anchor",
    "session",  # what it has seen or been given
    "day",  # for what may change in more ways than can be listed
]
Ground = str  # a kind and a subject, with a space between them
Judgement = Literal["claim", "absence", "location"]  # by the id of a claim, a note or an anchor

_NOTE_CHARS = 6  # the fewest by which a claim can name a note


def of(kind: Kind, subjects: Iterable[str | None]) -> set[Ground]:
    most = _NOTE_CHARS if kind == "note" else None
    return {f"{kind} {subject[:most]}" for subject in subjects if subject}


TODAY = of("day", ["today"])


def subjects_among(grounds: Iterable[Ground], kind: Kind) -> list[str]:
    return [it.partition(" ")[2] for it in grounds if it.startswith(f"{kind} ")]


def record(ledger: Ledger, judgement: Judgement, key: str, grounds: set[Ground]) -> None:
    """In place of those that it had."""
    where = "WHERE judgement = ? AND key = ?"
    held = set(ledger.column(f"SELECT ground FROM grounds {where}", judgement, key))
    dropped, added = (
        [(judgement, key, it) for it in new] for new in (held - grounds, grounds - held)
    )
    ledger.run_many(f"DELETE FROM grounds {where} AND ground = ?", dropped)
    ledger.run_many("INSERT INTO grounds (judgement, key, ground) VALUES (?, ?, ?)", added)


def resting_on(ledger: Ledger, judgement: Judgement, grounds: Collection[Ground]) -> set[str]:
    sql = "SELECT key FROM grounds INDEXED BY grounds_by_ground WHERE judgement = ? AND ground"
    return set(ledger.column(f"{sql} {IN_LIST}", judgement, as_list(grounds)))


def any_of_kind(ledger: Ledger, judgement: Judgement, kind: Kind) -> bool:
    sql = f"SELECT 1 FROM grounds WHERE judgement = ?1 AND {starts_with('ground', '?2')} LIMIT 1"
    return bool(ledger.column(sql, judgement, f"{kind} "))
