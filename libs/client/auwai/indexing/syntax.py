"""Parses a file, once, and turns what its language's query captures into an outline."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tree_sitter import Node, QueryCursor

from auwai.indexing.definitions import Definitions
from auwai.indexing.languages import Grammar
from auwai.indexing.marks import marks_in
from auwai.indexing.nodes import Captures, Source, last_row
from auwai.indexing.outline import Comment, Outline


def parse(grammar: Grammar, lines: Sequence[str], largest_piece: int) -> Outline:
    source = Source("\n".join([*lines, ""]).encode())
    root = grammar.parser.parse(source.data).root_node
    defining: list[tuple[int, Captures]] = []
    routes: list[Captures] = []
    marked: Captures = defaultdict(list)
    for pattern, captures in QueryCursor(grammar.query).matches(root):
        if "name" in captures:
            defining.append((pattern, captures))
        elif "route.path" in captures or "route.method" in captures:
            routes.append(captures)
        else:
            for label, nodes in captures.items():
                marked[label] += nodes
    definitions = Definitions(source, defining, marked)
    prose = [*marked["comment"], *marked["doc"], *definitions.docstrings]
    return Outline(
        definitions.found,
        marks_in(source, root, definitions, marked, routes),
        sorted(
            Comment(*node.start_point, last_row(node)) for node in prose if source.ends_line(node)
        ),
        _statement_starts(root, largest_piece),
    )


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
