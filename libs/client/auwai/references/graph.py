"""Which file uses which definition of which other file: all the resolved uses, kept in the ledger.

A file is resolved again only if a change touches something that was consulted for it.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple
from zlib import crc32

from auwai.indexing.roles import Role
from auwai.ledger import files, summaries
from auwai.ledger.summaries import StoredEdges
from auwai.parsing.scopes.summary import DEFAULT_EXPORT, WHOLE_EXPORT
from auwai.references.codebase import Codebase, name_key, part_key
from auwai.references.resolving.resolver import Resolver
from auwai.references.resolving.values import Declaration, folder_of

_MOST_OTHERS = 300  # tests, examples and the like, whose uses count


class Edge(NamedTuple):
    """One file's use of something that another defines."""

    user: str
    definer: str
    line: int  # of the definition's name


def edges(codebase: Codebase, roles: Mapping[str, Role]) -> list[Edge]:
    stored, file_ids = summaries.edges(codebase.ledger), files.file_ids(codebase.ledger)
    before, users = {path: each.file_id for path, each in stored.items()}, _users(codebase, roles)
    if before != file_ids or users != {path for path, each in stored.items() if each.used}:
        definers = codebase.load_definers()
        touched = set(_touched(before, file_ids, definers))

        def holds(path: str) -> bool:
            if path in touched or bool(stored[path].used) != (path in users):
                return False
            return touched.isdisjoint(json.loads(stored[path].consulted))

        outdated = [path for path in sorted(file_ids) if not holds(path)]
        codebase.prepare(users.intersection(outdated))
        codebase.new_edges = [
            StoredEdges(
                path,
                file_ids[path],
                *(_resolve(codebase, path, definers) if path in users else ("", "[]")),
            )
            for path in outdated
        ]
        stored |= {each.path: each for each in codebase.new_edges}
    return [Edge(path, *it) for path in sorted(users) for it in json.loads(stored[path].used)]


def ties(links: list[Edge]) -> dict[str, Counter[str]]:
    """How strongly each file is bound to each other one, whichever uses which."""
    bound: dict[str, Counter[str]] = defaultdict(Counter)
    for user, definer, _ in links:
        bound[user][definer] += 1
        bound[definer][user] += 1
    return bound


def _touched(
    before: Mapping[str, str], now: Mapping[str, str], definers: Mapping[str, list[str]]
) -> Iterator[str]:
    changed = {path for path, _ in before.items() ^ now.items()}
    yield from changed
    yield from (name_key(name) for name, paths in definers.items() if not changed.isdisjoint(paths))
    for path in before.keys() ^ now.keys():
        while path:
            yield part_key(path)
            path = folder_of(path)


def _users(codebase: Codebase, roles: Mapping[str, Role]) -> set[str]:
    """All the source, and a steady sample of the rest, which may be most of a large checkout."""
    paths = set(filter(codebase.rules, roles))
    others = sorted((crc32(path.encode()), path) for path in paths if roles[path] != "source")
    return paths.difference(path for _, path in others[_MOST_OTHERS:])


def _resolve(codebase: Codebase, path: str, defined: Container[str]) -> tuple[str, str]:
    """With a resolver of its own, so that the result is the same in any order of files."""
    codebase.consulted, resolver, used = set(), Resolver(codebase), set[tuple[str, int]]()
    for name, sites in codebase.summary(path).all_sites():
        if name not in defined and name not in (DEFAULT_EXPORT, WHOLE_EXPORT):
            codebase.consulted.add(name_key(name))
            continue
        for number in dict.fromkeys(site[1] for site in sites):
            found = (it for it in resolver.referents(path, number) if isinstance(it, Declaration))
            overloads = {it.symbol: it for it in found if it.path != path and it.kind != "field"}
            used.update((each.path, each.line) for each in overloads.values())
    return json.dumps(sorted(used)), json.dumps(list(codebase.consulted))
