"""The text and the place of a syntax tree's nodes."""

import re

from tree_sitter import Node

from auwai.parsing.outline import LONGEST_NAME

Captures = dict[str, list[Node]]

_LONGEST_TEXT = 2000
_QUOTED = re.compile(r"""[A-Za-z@]{0,2}#?(["'`]+)(.*?)\1#?|<(.*)>|:(\w+)""")
_IMPORT = re.compile(r"import ([\w.]+?)(?:\.(?:[{*].*|_|given|\w+ as .*)|,.*)?")
_MAY_HIDE_CODE = re.compile(r"[#/{]|lambda|[=-]>")
_LINE_END = re.compile(rb"""["' \t]*\n""")


def last_row(node: Node) -> int:
    row, column = node.end_point
    return row if column else max(row - 1, node.start_point.row)


class Source:
    """A file's bytes, from which the text of a node is taken."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    def text(self, node: Node) -> str:
        start, end = node.byte_range
        end = end if end - start < _LONGEST_TEXT else start + _LONGEST_TEXT
        return self.data[start:end].decode("utf-8", "ignore")

    def name(self, node: Node) -> str:
        """On one line, and without quotes. A whole `import a.b.{c, d}` gives `a.b`."""
        text = self.text(node)
        if not text.isidentifier():
            text = " ".join(text.split())
            if quoted := _QUOTED.fullmatch(text) or _IMPORT.fullmatch(text):
                text = quoted[quoted.lastindex or 0]
        return text[:LONGEST_NAME]

    def dotted(self, nodes: list[Node]) -> str:
        return ".".join(map(self.name, sorted(nodes, key=lambda node: node.start_byte)))

    def starts_line(self, node: Node) -> bool:
        start = node.start_byte
        return not self.data[start - node.start_point.column : start].strip()

    def ends_line(self, node: Node) -> bool:
        return not node.end_point.column or bool(_LINE_END.match(self.data, node.end_byte))

    def row_without_bodies(self, nodes: list[Node]) -> str:
        """As `without_bodies`, for all from the first to the last of some siblings."""
        if len(nodes) == 1 or not (parent := nodes[0].parent):
            return self.without_bodies(nodes[0])
        text, done = "", min(node.start_byte for node in nodes)
        end = min(max(node.end_byte for node in nodes), done + _LONGEST_TEXT)
        for part in parent.children:
            if done <= part.start_byte < end:
                between = self.data[done : part.start_byte].decode()
                text += between + ("" if part.is_extra else self.without_bodies(part))
                done = part.end_byte
        return " ".join(text.split())

    def without_bodies(self, node: Node) -> str:
        """The text on one line, with no comment and no body of a function given as a default."""
        text = self.text(node)
        if _MAY_HIDE_CODE.search(text):
            start = node.start_byte
            text, limit, unseen = "", min(node.end_byte, start + _LONGEST_TEXT), [(node, False)]
            while unseen and unseen[-1][0].start_byte < limit:
                part, is_body = unseen.pop()
                if is_body or part.is_extra:
                    text += self.data[start : part.start_byte].decode() + "…" * is_body
                    start = part.end_byte
                else:
                    body = part if part.type == "lambda_literal" else None
                    body = body or part.child_by_field_name("body")
                    inside = [part] if body == part else reversed(part.named_children)
                    unseen += [(child, child == body) for child in inside]
            text += self.data[start:limit].decode(errors="ignore")
        return " ".join(text.split())
