"""Checks on what a caller passes in, and each number's default and range."""

import os
from collections.abc import Collection, Mapping
from typing import Generic, NamedTuple, TypeVar, get_args

from auwai.advice import Argument
from auwai.errors import BadInput
from auwai_protocol import limits

T = TypeVar("T")
Word = TypeVar("Word", bound=str)
Amount = TypeVar("Amount", bound=float)

_LARGEST = 2**63 - 1  # that SQLite takes
# Agents' tools cut a longer output. Copilot CLI gives its model only a preview of one over 20 KiB.
_PAGE = 18_000 if "COPILOT_AGENT_SESSION_ID" in os.environ else 24_000


class Number(NamedTuple, Generic[Amount]):
    """A numeric argument. It is a whole number if its default is."""

    name: str
    default: Amount
    least: int = 1
    most: int = _LARGEST

    def checked(self, value: Amount) -> Amount:
        is_whole = isinstance(self.default, int)
        is_number = isinstance(value, int if is_whole else int | float) and type(value) is not bool
        if not (is_number and self.least <= value <= self.most):
            extent = f" to {self.most:,}" if self.is_capped else " up"
            kind = "a whole number" if is_whole else "a number"
            raise BadInput(Argument(self.name), f" must be {kind} from {self.least:,}{extent}")
        return value

    @property
    def is_capped(self) -> bool:
        return self.most != _LARGEST


SEARCH_LIMIT = Number("limit", 10, most=1000)
REFS_LIMIT = Number("limit", 100)
IMPACT_DEPTH = Number("depth", 2, most=10)
IMPACT_TOKENS = Number("tokens", 1000, least=100)
FACTS_LIMIT = Number("limit", 20, most=10**9)
RECALL_LIMIT = Number("limit", 3, most=50)
RECALL_TOKENS = Number("tokens", 1000, least=50, most=100_000)
SEARCH_TOKENS = Number("tokens", 1500, least=100, most=_PAGE // 3)  # the most is a page
LIST_LIMIT = Number("limit", 50)
MAP_TOKENS = Number("tokens", 2000, least=20)
PAGE_BYTES = Number("max_bytes", _PAGE, least=0)
KEPT_DAYS = Number("older_than", 14, least=0, most=100_000)  # long enough to come back to a branch
SESSION_DAYS = KEPT_DAYS._replace(name="sessions_older_than", default=90)  # unless configured
CONTEXT_WINDOW = Number("context_window", 128_000, most=10**9)
LEASE_SECONDS = Number("lease_seconds", limits.DEFAULT_LEASE_SECONDS, most=limits.LEASE_SECONDS)
RUN_LEASE_SECONDS = LEASE_SECONDS._replace(default=120)
RUN_WORKERS = Number("workers", 1, most=100)  # each takes about eight file descriptors
RUN_TIMEOUT = Number("timeout", 1800.0, least=0)
RUN_OUTAGE_SECONDS = Number("outage_seconds", 300, least=0)
RUN_MAX_FAILURES = Number("max_failures", 3)
RUN_LIMIT = Number("limit", 1)

ANSWER_BYTES = 256 * 1024


def list_limit(limit: int | None) -> int:
    """A list is whole unless it is limited."""
    return _LARGEST if limit is None else LIST_LIMIT.checked(limit)


def storable(what: str | Argument, text: object) -> str:
    """`text` with any lone surrogate replaced, since neither SQLite nor a hash takes one."""
    if not isinstance(text, str):
        raise BadInput(what, f" must be a string, not {type(text).__name__}")
    return text.encode(errors="replace").decode()


def bounded(what: str | Argument, text: str, limit: int) -> str:
    """`text` without the space around it, if the service would take it too."""
    text = storable(what, text).strip()
    if not text:
        raise BadInput(what, " is empty")
    if len(text) > limit:
        raise BadInput(what, f" has {len(text):,} characters; the limit is {limit:,}")
    return text


def require_answer_size(size: int) -> None:
    if size > ANSWER_BYTES:
        raise BadInput(f"the answer is over {ANSWER_BYTES:,} bytes")


def one_of(name: str, given: str, choices: Collection[Word]) -> Word:
    """The choice that `given` names, in any letter case."""
    wanted = storable(Argument(name), given).lower()
    for choice in choices:
        if choice == wanted:
            return choice
    raise BadInput(Argument(name), f" must be one of {', '.join(choices)}")


def optional_choice(name: str, given: Word | None, words: object) -> Word | None:
    """One of a `Literal`'s words, if any was given."""
    return None if given is None else one_of(name, given, get_args(words))


def by_prefix(noun: str, prefix: str, candidates: Mapping[str, T]) -> T | None:
    """The candidate whose id is `prefix`, or else the only one whose id starts with it."""
    if prefix in candidates:
        return candidates[prefix]
    found = [each for key, each in candidates.items() if key.startswith(prefix)]
    if len(found) > 1:
        raise BadInput(f"{len(found)} {noun}s start with {prefix}; give more of the id")
    return found[0] if found else None
