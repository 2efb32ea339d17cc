"""How reads and facts become coverage of a snapshot, in a ledger and in the service alike."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import cycle
from typing import NamedTuple

READ = 1
COMPLETE = 2
FACT = 4


class Credit(NamedTuple):
    """What is known about one chunk, in whichever snapshot it was learnt."""

    chunk_id: str
    content_id: str | None
    flags: int
    moved_to: str | None = None  # the chunk that took its place, if a ledger saw that happen


class Tally(NamedTuple):
    """How many chunks there are, and how many have been read."""

    total_chunks: int
    read_chunks: int
    complete_chunks: int
    covered_chunks: int
    semantic_coverage: float

    @classmethod
    def of(cls, total: int, read: int, complete: int, covered: int) -> "Tally":
        return cls(total, read, complete, covered, covered / total if total else 0.0)


class Weights(NamedTuple):
    """The same counts as a `Tally`, in tokens."""

    tokens: int
    read_tokens: int
    complete_tokens: int
    covered_tokens: int


def successors(contents: Mapping[str, str], credits: Iterable[Credit]) -> dict[str, str]:
    """For each chunk that has left a snapshot, the chunk there that takes over its credit.

    `contents` has the snapshot's content ids by chunk id, in the order of paths and lines.
    Credit passes to one chunk with the same text, so a move keeps it and a copy earns none. Where
    nobody saw the move, the best credit goes to the first such chunk that lacks a complete read.
    """
    known = _by_chunk(credits)
    departed = [each for each in known.values() if each.chunk_id not in contents]
    found = {it.chunk_id: it.moved_to for it in departed if it.moved_to and it.moved_to in contents}
    untraced: dict[str | None, list[Credit]] = defaultdict(list)
    for each in sorted(departed, key=_best_first):
        if each.chunk_id not in found:
            untraced[each.content_id].append(each)

    twins = defaultdict(list)
    for chunk_id, content_id in contents.items():
        if content_id in untraced:
            twins[content_id].append(chunk_id)
    taken = {*found.values(), *(it.chunk_id for it in known.values() if it.flags & COMPLETE)}
    for content_id, chunk_ids in twins.items():
        in_turn = cycle(sorted(chunk_ids, key=taken.__contains__))
        found |= {each.chunk_id: next(in_turn) for each in untraced[content_id]}
    return found


def chunk_flags(contents: Mapping[str, str], credits: Collection[Credit]) -> dict[str, int]:
    """The flags of each chunk of a snapshot: its own, and those that it has taken over."""
    flags, moves = dict.fromkeys(contents, 0), successors(contents, credits)
    for each in credits:
        if (holder := moves.get(each.chunk_id, each.chunk_id)) in flags:
            flags[holder] |= each.flags
    return flags


def _by_chunk(credits: Iterable[Credit]) -> dict[str, Credit]:
    """A ledger and its team may both know of a chunk, which still passes its credit on once."""
    known: dict[str, Credit] = {}
    for each in credits:
        other = known.get(each.chunk_id)
        known[each.chunk_id] = other._replace(flags=other.flags | each.flags) if other else each
    return known


def _best_first(credit: Credit) -> tuple[bool, bool, bool, str]:
    flags = credit.flags
    return not flags & COMPLETE, not flags & READ, not flags & FACT, credit.chunk_id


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
    return Tally.of(total, read, complete, covered)
