"""`auwai map`: the definitions that the rest of the code leans on most, within a budget."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import groupby
from typing import NamedTuple

from auwai.checkout.spans import BYTES_PER_TOKEN
from auwai.indexing.roles import Role, roles_of
from auwai.ledger import definitions, files
from auwai.references.codebase import open_codebase
from auwai.references.graph import Edge, edges
from auwai.workspace import Workspace

_ROUNDS, _DAMPING = 12, 0.5
_LONGEST_TEXT = 120
_SHORTEST_ENTRY = 8  # in bytes
_ROLE_WEIGHTS: dict[Role, float] = {"source": 1, "vendored": 0.001, "generated": 0.001}
_ASIDE = 0.02
_KIND_WEIGHTS = {"method": 0.5, "variable": 0.4, "section": 0.05, "key": 0.01, "test": 0.1}


class Symbol(NamedTuple):
    """A definition on the map."""

    start_line: int
    kind: str
    text: str


class MappedFile(NamedTuple):
    """A file on the map, with those of its definitions that fit."""

    path: str
    symbols: list[Symbol]


class Map(NamedTuple):
    """An outline of the most used definitions."""

    files: list[MappedFile]
    omitted: int  # definitions


def draw_map(work: Workspace, within: str, tokens: int, size: Callable[[Map], int]) -> Map:
    """`size` tells how many bytes a map takes once it is written out."""
    ledger, max_bytes = work.ledger, tokens * BYTES_PER_TOKEN
    with open_codebase(ledger, work.caller.progress) as codebase:
        roles = roles_of(work.root, ledger, files.file_ids(ledger))
        use, rank = _importance(edges(codebase, roles), roles)
        defined = definitions.under(ledger, within)

    scored = []
    for path, group in groupby(defined, key=lambda each: each.path):
        own = []
        for _, line, _, kind, text, _, name in group:
            score = (use.pop((path, line), 0) + rank[path] / 50) * _KIND_WEIGHTS.get(kind, 1)
            clipped = text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"
            own.append((-score / (5 if name[0] == "_" else 1), Symbol(line, kind, clipped)))
        weight = _ROLE_WEIGHTS.get(roles[path], _ASIDE)
        # Each further symbol of a file counts for less, so that the map has breadth.
        scored += [(s * weight / n, path, each) for n, (s, each) in enumerate(sorted(own), 1)]
    ordered = [(path, symbol) for _, path, symbol in sorted(scored)]

    def map_of(count: int) -> Map:
        grouped = groupby(sorted(ordered[:count]), key=lambda entry: entry[0])
        shown = [MappedFile(path, [symbol for _, symbol in group]) for path, group in grouped]
        return Map(shown, len(ordered) - count)

    counts = range(1, min(len(ordered), max_bytes // _SHORTEST_ENTRY) + 1)
    return map_of(bisect_right(counts, max_bytes, key=lambda count: size(map_of(count))))


def _importance(
    links: list[Edge], roles: Mapping[str, Role]
) -> tuple[dict[tuple[str, int], float], dict[str, float]]:
    """PageRank of the files, and how much of it flows through each definition, by its line."""
    flows: dict[tuple[str, str], float] = defaultdict(float)
    outflow: dict[str, float] = defaultdict(lambda: 2)  # a file with one use gives less than all
    for user, definer, _ in links:
        flows[user, definer] += 1
        outflow[user] += 1
    rank = own = {path: 1.0 if role == "source" else 0.2 for path, role in roles.items()}
    for _ in range(_ROUNDS):
        rank, earlier = dict(own), rank
        for (user, definer), flow in flows.items():
            rank[definer] += _DAMPING * earlier[user] * flow / outflow[user]
    use: dict[tuple[str, int], float] = defaultdict(float)
    for user, definer, line in links:
        use[definer, line] += rank[user] / outflow[user]
    return use, rank
