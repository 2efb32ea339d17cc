"""Which file uses which definition of which other file.

A name goes to the files that define it and lie nearest to its user: by the user's imports, and by
its folder. That is a guess, but one rule serves every language. Plan ids depend on the result.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from auwai.indexing.roles import Role
from auwai.ledger import Ledger, definitions

_WHOLE = 60  # the weight of a use, which its possible definitions share
_MOST_DEFINITIONS = 6  # that are equally near. With more, a name says nothing.
_TOO_COMMON = 40
_NOT_USED_BY_NAME = ("section", "key", "stage", "test", "suite", "module")
_PART = re.compile(r"[\w-]+")
_COMPOUND = re.compile(r"[a-z](?:_[a-z]|[A-Z])")


class Edge(NamedTuple):
    """One file's use of a name that another defines."""

    user: str
    definer: str
    name: str
    weight: int


def edges(ledger: Ledger, roles: Mapping[str, Role]) -> Iterator[Edge]:
    defined: dict[str, dict[str, bool]] = defaultdict(dict)  # whether as a method only
    for name, path, kind in definitions.names(ledger):
        if kind not in _NOT_USED_BY_NAME:
            defined[name][path] = defined[name].get(path, True) and kind == "method"
    shared = {name: [p for p in paths if roles[p] == "source"] for name, paths in defined.items()}
    private = defaultdict(list)  # tests and the like serve their own folder only
    for name, paths in defined.items():
        for path in paths:
            if roles[path] != "source":
                private[name, _folder(path)].append(path)

    for user, imports, uses in definitions.links(ledger):
        names, folder = set(uses.split("\n")), _folder(user)
        known = names.union(_PART.findall(imports))
        for name in sorted(names & defined.keys()):
            options = private.get((name, folder), []) + shared[name]
            if user in defined[name] or not 0 < len(options) <= _TOO_COMMON:
                continue
            nearness = {path: _nearness(path, folder, known) for path in options}
            best = max(nearness.values())
            nearest = sorted(path for path in options if nearness[path] == best)
            # A method called `append` is far more often a list's than the one defined here.
            is_vague = defined[name][nearest[0]] and not _COMPOUND.search(name)
            if len(nearest) <= _MOST_DEFINITIONS and best >= (4 if is_vague else 1):
                weight = _WHOLE // len(nearest) // (5 if is_vague else 1)
                yield from (Edge(user, path, name, weight) for path in nearest)


def ties(ledger: Ledger, roles: Mapping[str, Role]) -> dict[str, Counter[str]]:
    """How strongly each file is bound to each other one, whichever uses which."""
    bound: dict[str, Counter[str]] = defaultdict(Counter)
    for user, definer, _, weight in edges(ledger, roles):
        bound[user][definer] += weight
        bound[definer][user] += weight
    return bound


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


@cache
def _parts(path: str) -> tuple[str, str, frozenset[str]]:
    *folders, name = path.split("/")
    return _folder(path), name.partition(".")[0], frozenset(folders)


def _nearness(path: str, folder: str, known: set[str]) -> int:
    own_folder, stem, folders = _parts(path)
    return 4 * (stem in known) + 3 * (own_folder == folder) + min(len(folders & known), 3)
