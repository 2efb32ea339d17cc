"""What a grammar finds in a file: definitions, imports, and where statements start.

Rows count from 0, and a range of rows stops before its end.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node, QueryCursor

from auwai.indexing.languages import grammar_for

_DEEPEST_DEFINITION = 16
_LONGEST_NAME = 200
_LONGEST_TEXT = 2000


class Definition(NamedTuple):
    kind: str
    name: str  # qualified
    signature: str
    doc: str
    row: int  # of its name
    rows: range  # with its decorators and the comments above it
    enclosing: tuple[str, ...]  # the kinds of the definitions around it, outermost first


class Syntax(NamedTuple):
    definitions: list[Definition]  # in the order of the file
    imports: list[tuple[int, str]]  # row and module
    root: Node


class _Match(NamedTuple):
    node: Node
    kind: str
    captures: dict[str, list[Node]]


def parse(path: str, lines: Sequence[str]) -> Syntax | None:
    grammar = grammar_for(path)
    if grammar is None:
        return None
    source = "\n".join([*lines, ""]).encode()
    root = grammar.parser.parse(source).root_node
    matches: dict[int, _Match] = {}
    marked: dict[str, list[Node]] = defaultdict(list)
    for _, captures in QueryCursor(grammar.query).matches(root):
        for label, nodes in captures.items():
            if label.startswith("definition."):
                match = _Match(nodes[0], label.removeprefix("definition."), captures)
                matches[match.node.id] = max(matches.get(match.node.id, match), match, key=_detail)
            elif label in ("wrapper", "comment", "import"):
                marked[label] += nodes
    reader = _Reader(source, lines, marked["wrapper"], marked["comment"])
    return Syntax(
        list(reader.definitions(sorted(matches.values(), key=_position))),
        sorted((node.start_point.row, reader.text(node)) for node in marked["import"]),
        root,
    )


def statement_starts(root: Node, larger_than: int) -> Iterator[tuple[int, int]]:
    """Depth and row of each part of each node that has more bytes than `larger_than`."""
    large = [(0, root)]
    while large:
        depth, node = large.pop()
        last_row, after_comment = -1, False
        for child in node.named_children:
            row = child.start_point.row
            if row > last_row and not after_comment:
                yield depth, row
            after_comment = child.is_extra and row > last_row
            last_row = _last_row(child)
            if child.end_byte - child.start_byte > larger_than:
                large.append((depth + 1, child))


def _detail(match: _Match) -> int:
    """Of two patterns that match one node, the one that says more is right."""
    return len(match.captures)


def _position(match: _Match) -> tuple[int, int]:
    return match.node.start_byte, -match.node.end_byte


def _last_row(node: Node) -> int:
    end = node.end_point
    return max(end.row - (end.column == 0), node.start_point.row)


class _Reader:
    def __init__(
        self, source: bytes, lines: Sequence[str], wrappers: list[Node], comments: list[Node]
    ) -> None:
        self._source = source
        self._wrappers_by_end: dict[int, list[Node]] = defaultdict(list)
        for node in wrappers:
            self._wrappers_by_end[_last_row(node)].append(node)
        self._comments_by_end = {
            _last_row(node): node
            for node in comments
            if not lines[node.start_point.row][: node.start_point.column].strip()
        }

    def text(self, node: Node) -> str:
        end = min(node.end_byte, node.start_byte + _LONGEST_TEXT)
        return self._source[node.start_byte : end].decode(errors="ignore")

    def definitions(self, matches: list[_Match]) -> Iterator[Definition]:
        around: list[tuple[Node, Definition]] = []
        for match in matches:
            while around and around[-1][0].end_byte <= match.node.start_byte:
                around.pop()
            if len(around) < _DEEPEST_DEFINITION:
                definition = self._definition(match, around[-1][1] if around else None)
                around.append((match.node, definition))
                yield definition

    def _definition(self, match: _Match, parent: Definition | None) -> Definition:
        name_node = match.captures["name"][0]
        name = " ".join(self.text(name_node).split())[:_LONGEST_NAME]
        first_row, comment = self._preamble(match.node)
        docs = match.captures.get("doc")
        is_member = parent is not None and parent.kind == "class"
        return Definition(
            kind="method" if is_member and match.kind == "function" else match.kind,
            name=f"{parent.name}.{name}"[-_LONGEST_NAME:] if parent else name,
            signature=self._signature(match),
            doc=_first_line(self.text(docs[0]) if docs else comment),
            row=name_node.start_point.row,
            rows=range(first_row, _last_row(match.node) + 1),
            enclosing=(*parent.enclosing, parent.kind) if parent else (),
        )

    def _preamble(self, node: Node) -> tuple[int, str]:
        """The row where the definition's wrappers and comments start, and the topmost comment."""
        row = node.start_point.row
        for wrapper in self._wrappers_by_end.get(_last_row(node), [])[:_DEEPEST_DEFINITION]:
            if wrapper.start_point.row < row and node in wrapper.named_children[-2:]:
                row = wrapper.start_point.row
        text = ""
        while comment := self._comments_by_end.get(row - 1):
            row = comment.start_point.row
            text = self.text(comment) if comment.is_extra else text
        return row, text

    def _signature(self, match: _Match) -> str:
        parameters, returns = (
            self._without_bodies(match.captures[part][0]) if part in match.captures else ""
            for part in ("parameters", "returns")
        )
        if parameters and not parameters.startswith("("):
            parameters = f"({parameters})" if match.kind == "function" else f" {parameters}"
        if returns and not returns.startswith(":"):
            returns = f" -> {returns}"
        return (parameters + returns).replace("( ", "(").replace(", )", ")").replace(" )", ")")

    def _without_bodies(self, node: Node) -> str:
        """The text on one line, with no comment and no body of a function given as a default."""
        text, start = self.text(node), node.start_byte
        if any(sign in text for sign in ("#", "/", "lambda", "=>", "function")):
            text, limit, unseen = "", min(node.end_byte, start + _LONGEST_TEXT), [(node, False)]
            while unseen and unseen[-1][0].start_byte < limit:
                part, is_body = unseen.pop()
                if is_body or part.is_extra:
                    text += self._source[start : part.start_byte].decode() + "…" * is_body
                    start = part.end_byte
                else:
                    body = part.child_by_field_name("body")
                    unseen += [(child, child == body) for child in reversed(part.named_children)]
            text += self._source[start:limit].decode(errors="ignore")
        return " ".join(text.split())


def _first_line(comment: str) -> str:
    lines = (line.strip().removesuffix("*/").lstrip("#/*! \t") for line in comment.split("\n"))
    return next((line.strip() for line in lines if any(map(str.isalnum, line))), "")
