"""How reads and facts become coverage of a snapshot, in a ledger and in the service alike."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

READ = 1
COMPLETE = 2
FACT = 4


class Mark(NamedTuple):
    """What is known about one chunk, in whichever snapshot it was learnt."""

    chunk_id: str
    content_id: str | None
    flags: int


class Tally(NamedTuple):
    total_chunks: int
    read_chunks: int
    complete_chunks: int
    covered_chunks: int
    semantic_coverage: float


class Weights(NamedTuple):
    """As `Tally`, in tokens."""

    tokens: int
    read_tokens: int
    complete_tokens: int
    covered_tokens: int


def credit(contents: Mapping[str, str], marks: Iterable[Mark]) -> dict[str, int]:
    """The flags of each chunk of a snapshot, given as content ids by chunk id.

    A marked chunk that has left the snapshot passes its flags to one chunk with the same text:
    a move keeps its credit, and a copy earns none.
    """
    flags = dict.fromkeys(contents, 0)
    departed: dict[str | None, list[int]] = defaultdict(list)
    for mark in marks:
        if mark.chunk_id in flags:
            flags[mark.chunk_id] |= mark.flags
        else:
            departed[mark.content_id].append(mark.flags)

    for estate in departed.values():
        estate.sort(key=_worth)
    heirs = [chunk_id for chunk_id, content_id in contents.items() if content_id in departed]
    for heir in sorted(heirs, key=lambda chunk_id: (flags[chunk_id] & COMPLETE, chunk_id)):
        if estate := departed[contents[heir]]:
            flags[heir] |= estate.pop()
    return flags


def _worth(flags: int) -> tuple[int, int, int]:
    return flags & COMPLETE, flags & READ, flags & FACT


def is_covered(flags: int) -> bool:
    return bool(flags & READ and flags & FACT)


def weigh(chunks: Iterable[tuple[int, int]]) -> Weights:
    """Each chunk is its tokens and its flags."""
    total = read = complete = covered = 0
    for tokens, flags in chunks:
        total += tokens
        read += tokens * bool(flags & READ)
        complete += tokens * bool(flags & COMPLETE)
        covered += tokens * is_covered(flags)
    return Weights(total, read, complete, covered)


def tally(flags: Iterable[int]) -> Tally:
    total = read = complete = covered = 0
    for each in flags:
        total += 1
        read += bool(each & READ)
        complete += bool(each & COMPLETE)
        covered += is_covered(each)
    return Tally(total, read, complete, covered, covered / total if total else 0.0)
