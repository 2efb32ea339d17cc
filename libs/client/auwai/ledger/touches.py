"""The log of which grounds have changed. Each of its followers keeps its own place in it."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, get_args

from auwai.ledger import chunks, grounds
from auwai.ledger.connection import Ledger
from auwai.ledger.grounds import Ground, Judgement

# The key in `meta` of each one's place.
Follower = Literal[
    "claims_judged_to", "facts_posted_to", "fixes_noticed_to", "published_placements_to"
]


class Touched(NamedTuple):
    """What has changed since a follower last looked, and the place to go on from."""

    grounds: set[Ground] | None  # None if anything may have
    place: int


def touch(ledger: Ledger, changed: Iterable[Ground]) -> None:
    """Call this in the transaction that changes them."""
    ledger.run_many("REPLACE INTO touches (ground) VALUES (?)", zip(changed))


def touch_everything(ledger: Ledger) -> None:
    touch(ledger, grounds.TODAY)
    _forget_to(ledger, _last(ledger))


def since(ledger: Ledger, follower: Follower) -> Touched:
    with ledger.reading():
        place = ledger.meta[follower]
        if not place or int(place) < int(ledger.meta["touches_forgotten_to"] or 0):
            return Touched(None, _last(ledger))
        found = ledger.column("SELECT ground FROM touches WHERE serial > ?", int(place))
        return Touched(set(found), _last(ledger))


def follow(ledger: Ledger, follower: Follower, work: Callable[[set[Ground] | None], None]) -> None:
    """If anything has changed, deal with it in a write transaction, and go past what that does."""
    if since(ledger, follower).grounds != set():
        with ledger.writing():
            work(since(ledger, follower).grounds)
            ledger.meta[follower] = _last(ledger)


def affected(ledger: Ledger, judgement: Judgement, touched: set[Ground]) -> set[str]:
    """The keys of the judgements that rest on these, or on a word that one of these files has."""
    found = grounds.resting_on(ledger, judgement, touched)
    if grounds.any_of_kind(ledger, judgement, "word"):
        for path in grounds.subjects_among(touched, "path"):
            words = grounds.of("word", set(re.findall(r"\w+", chunks.text_of(ledger, path))))
            found |= grounds.resting_on(ledger, judgement, words)
    return found


def forget_followed(ledger: Ledger) -> None:
    """A follower that has never looked will look at everything, and so holds nothing back."""
    places = (ledger.meta[follower] for follower in get_args(Follower))
    _forget_to(ledger, min(map(int, filter(None, places)), default=_last(ledger)))


def _forget_to(ledger: Ledger, place: int) -> None:
    ledger.run("DELETE FROM touches WHERE serial <= ?", place)
    ledger.meta["touches_forgotten_to"] = max(place, int(ledger.meta["touches_forgotten_to"] or 0))


def _last(ledger: Ledger) -> int:
    return int(sum(ledger.column("SELECT seq FROM sqlite_sequence WHERE name = 'touches'")))
