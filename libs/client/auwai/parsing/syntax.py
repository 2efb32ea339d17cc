"""Parses a file, once, and turns what its language's query captures into an outline."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tree_sitter import Node, Query, QueryCursor

from auwai.parsing import prose
from auwai.parsing.definitions import Definitions
from auwai.parsing.languages import Grammar
from auwai.parsing.nodes import Captures, Source, last_row
from auwai.parsing.occurrences import occurrences_in
from auwai.parsing.outline import Comment, Outline

# Each step of a query revisits every unfinished match, so without bounds a very deep or wide tree
# takes quadratic time. Code that people write stays well inside both.
_MOST_OPEN_MATCHES = 1024
_DEEPEST_MATCH = 300


def parse(grammar: Grammar, lines: Sequence[str], largest_piece: int) -> Outline:
    if grammar.most_lines and len(lines) > grammar.most_lines:
        return prose.keys_by_indent(lines)
    source = Source(grammar.view("\n".join([*lines, ""]).encode()))
    root = grammar.parser.parse(source.data).root_node
    defining: list[tuple[int, Captures]] = []
    routes: list[Captures] = []
    marked: Captures = defaultdict(list)
    for pattern, captures in matches_in(root, grammar.query):
        if "name" in captures:
            defining.append((pattern, captures))
        elif "route.path" in captures or "route.method" in captures or "route.group" in captures:
            routes.append(captures)
        else:
            for label, nodes in captures.items():
                marked[label] += nodes
    definitions = Definitions(source, defining, marked)
    remarks = [*marked["comment"], *marked["doc"], *definitions.docstrings]
    return Outline(
        definitions.found,
        occurrences_in(source, root, definitions, marked, routes),
        sorted(
            Comment(*node.start_point, last_row(node)) for node in remarks if source.ends_line(node)
        ),
        _statement_starts(root, largest_piece),
    )


def matches_in(root: Node, query: Query) -> list[tuple[int, Captures]]:
    cursor = QueryCursor(query, match_limit=_MOST_OPEN_MATCHES)
    cursor.set_max_start_depth(_DEEPEST_MATCH)
    return cursor.matches(root)


def _statement_starts(root: Node, larger_than: int) -> Iterator[tuple[int, int]]:
    """Depth and row of each part of each node that has more bytes than `larger_than`."""
    large = [(0, root)]
    while large:
        depth, node = large.pop()
        above, after_comment = -1, False
        for child in node.named_children:
            row = child.start_point.row
            if row > above and not after_comment:
                yield depth, row
            after_comment = child.is_extra and row > above
            above = last_row(child)
            if child.end_byte - child.start_byte > larger_than:
                large.append((depth + 1, child))
