"""From the nodes that a query marks as definitions to their names, signatures, docs and extents."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from typing import NamedTuple

from tree_sitter import Node

from auwai.parsing.nodes import Captures, Source, last_row
from auwai.parsing.outline import LONGEST_NAME, TYPES, Definition

_DEEPEST = 16
_WITH_CODE = frozenset({"function", "method", "test"})
_LOCAL_KINDS = ("variable", "declaration")  # inside such a body, they are part of it
_COMMENT_MARKUP = re.compile(r"^[#/*!=\s-]+|\*/$|</?(?:summary|remarks|para|p)>|[@\\]brief\b")
_ENCLOSED = re.compile(r'^@(?:type)?doc "(.*)"$|^--\[\[(.*?)(?:\]\])?$')  # Elixir's and Lua's
_NO_DOC = re.compile(r"\W*$|@\w|<[a-z]+[ />]|go:|%%|(?:eslint|pylint|rubocop|shellcheck|noqa)\b")
_DIRECTIVE = re.compile(r"#! ?/|# *-\*-")  # for the system or an editor


class _Match(NamedTuple):
    start: int
    negative_end: int  # so that the outer of two comes first
    kind: str
    node: Node
    captures: Captures


class Definitions:
    """The definitions of one file, and which of them lies around each byte."""

    def __init__(
        self, source: Source, defining: list[tuple[int, Captures]], marked: Captures
    ) -> None:
        self._source = source
        self._wrappers: dict[int, list[Node]] = defaultdict(list)  # by their last rows
        for node in marked["wrapper"]:
            self._wrappers[last_row(node)].append(node)
        self._above = {
            last_row(node): (node, label == "comment")
            for label in ("comment", "attribute")
            for node in marked[label]
            if source.starts_line(node) and source.ends_line(node)
        }
        self._test_marks = sorted(node.start_byte for node in marked["test"])
        self.found: list[Definition] = []
        self.docstrings: list[Node] = []
        # From each of these bytes on, the innermost definition is the one at the same index.
        self._edges = [0]
        self._owners: list[Definition | None] = [None]
        self._collect(_best(defining))

    def around(self, byte: int) -> Definition | None:
        return self._owners[bisect_right(self._edges, byte) - 1]

    def _collect(self, matches: list[_Match]) -> None:
        opened: list[tuple[int, Definition]] = []

        def close_before(byte: float) -> None:
            while opened and opened[-1][0] <= byte:
                self._enter(opened.pop()[0], opened[-1][1] if opened else None)

        for match in matches:
            close_before(match.start)
            is_local = match.kind in _LOCAL_KINDS and any(d.kind in _WITH_CODE for _, d in opened)
            if len(opened) < _DEEPEST and not is_local:
                start, definition = self._definition(match, opened[-1][1] if opened else None)
                opened.append((-match.negative_end, definition))
                self.found.append(definition)
                self._enter(start, definition)
        close_before(float("inf"))

    def _enter(self, byte: int, owner: Definition | None) -> None:
        self._edges.append(max(byte, self._edges[-1]))
        self._owners.append(owner)

    def _definition(self, match: _Match, parent: Definition | None) -> tuple[int, Definition]:
        source, captures, kind = self._source, match.captures, match.kind
        name_node, end = captures["name"][0], last_row(_last_node(match.node, captures))
        name = source.name(name_node)
        if "owner" in captures:
            name = f"{source.dotted(captures['owner'])}.{name}"
        if kind not in ("suite", "test", "key"):
            name = name.replace("::", ".")
        first, doc = self._preamble(match.node, end, parent.row if parent else -1)
        if "doc" in captures:
            self.docstrings.append(captures["doc"][0])
            doc = _first_line(source.text(captures["doc"][0]))
        if kind in ("function", "method"):
            tests = self._test_marks
            if bisect_left(tests, first.start_byte) < bisect_left(tests, name_node.end_byte):
                kind = "test"
            elif parent and parent.kind in TYPES:
                kind = "method"
        if parent:
            name = f"{parent.name}{' > ' if parent.kind == 'suite' else '.'}{name}"
        return first.start_byte, Definition(
            kind,
            name[-LONGEST_NAME:],
            self._signature(match),
            doc,
            name_node.start_point.row,
            range(first.start_point.row, end + 1),
            (*parent.enclosing, parent.kind) if parent else (),
        )

    def _preamble(self, node: Node, end: int, parent_row: int) -> tuple[Node, str]:
        """The first of the definition's wrappers and comments, and what the comments first say."""
        first, doc = node, ""
        for wrapper in reversed(self._wrappers.get(end, ())[-_DEEPEST:]):
            if wrapper.start_byte < first.start_byte and first in wrapper.named_children[-2:]:
                first = wrapper
        row = first.start_point.row
        while row > parent_row and (above := self._above.get(row - 1)):
            first, is_comment = above
            row = first.start_point.row
            doc = (is_comment and _first_line(self._source.text(first))) or doc
        return first, doc

    def _signature(self, match: _Match) -> str:
        parameters = returns = ""
        if nodes := match.captures.get("parameters"):
            parameters = self._source.row_without_bodies(nodes)
            if parameters and not parameters.startswith("("):
                is_function = match.kind in ("function", "method")
                parameters = f"({parameters})" if is_function else f" {parameters}"
        if nodes := match.captures.get("returns"):
            returns = self._source.row_without_bodies(nodes)
            returns = returns if returns.startswith(":") else f" -> {returns}"
        return (parameters + returns).replace("( ", "(").replace(", )", ")").replace(" )", ")")


def _best(defining: list[tuple[int, Captures]]) -> list[_Match]:
    """One match for each node, in the order of the file."""
    best: dict[tuple[int, int], _Match] = {}
    for _, captures in sorted(defining, key=lambda found: (len(found[1]), found[0])):
        for label, nodes in captures.items():
            if label.startswith("definition.") and not captures["name"][0].is_missing:
                start, end = nodes[0].byte_range
                kind, last = label.removeprefix("definition."), _last_node(nodes[0], captures)
                best[start, -end] = _Match(start, -last.end_byte, kind, nodes[0], captures)
    return sorted(best.values(), key=lambda match: match[:2])


def _last_node(node: Node, captures: Captures) -> Node:
    return captures.get("through", [node])[0]


def _first_line(comment: str) -> str:
    for line in comment.split("\n"):
        enclosed = _ENCLOSED.match(said := line.strip())
        said = _COMMENT_MARKUP.sub("", "".join(enclosed.groups("")) if enclosed else said).strip()
        if not (_NO_DOC.match(said) or _DIRECTIVE.match(line)):
            return said
    return ""
