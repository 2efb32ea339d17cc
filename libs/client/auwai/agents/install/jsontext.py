"""Edits JSON as text, so that comments, spacing and the spelling of values all stay as they are."""

import json
import re
from collections.abc import Iterator
from typing import Any

import tree_sitter_json
from tree_sitter import Language, Node, Parser

from auwai.errors import ConfigError

Keys = tuple[str | int, ...]

_INDENT = re.compile(rb'\n([ \t]+)"')


class JsonText:
    """A JSON file's text, and the value that it holds."""

    def __init__(self, text: str, newline: str) -> None:
        self._newline = newline.encode()
        self._load((text if text.strip() else "{}" + newline).encode())

    def __str__(self) -> str:
        return self._data.decode()

    def get(self, keys: Keys, kind: type[Any]) -> Any:
        """The value, or an empty one of its kind if there is none."""
        value = self.value
        for depth, key in enumerate(keys):
            self._check(keys[:depth], value, list if isinstance(key, int) else dict)
            if isinstance(key, str) and key not in value:
                return kind()
            value = value[key]
        self._check(keys, value, kind)
        return value

    def add(self, keys: Keys, value: object) -> None:
        """Put a value last in its object or array, which is made if it is missing."""
        above, key = keys[:-1], keys[-1]
        if (parent := self._find(above)) is None:
            self.add(above, [value] if isinstance(key, int) else {key: value})
            return
        members, step = _members(parent), next(iter(_INDENT.findall(self._data)), b"  ")
        inline = bool(members) and parent.start_point.row == members[-1].start_point.row
        text = json.dumps(value, indent=None if inline else step.decode()).encode()
        text = text if isinstance(key, int) else b'"%s": %s' % (key.encode(), text)
        margin = self._margin(members[-1]) if members else self._margin(parent) + step
        text = b" " + text if inline else (b"\n" + text).replace(b"\n", self._newline + margin)
        *_, last, closer = parent.children  # the last may be a comment, which stays on its line
        if inline and last.type == "comment":
            last = members[-1]
        if not members and last.end_point.row == closer.start_point.row:
            text += self._newline + self._margin(parent)
        end = self._end(last)
        data = self._data[:end] + text + self._data[end:]
        comma = members[-1].end_byte if members else 0
        self._load(data[:comma] + b"," * bool(members) + data[comma:])

    def replace(self, keys: Keys, value: str) -> None:
        node = self._find(keys)
        assert node
        text = json.dumps(value).encode()
        self._load(self._data[: node.start_byte] + text + self._data[node.end_byte :])

    def remove(self, keys: Keys) -> None:
        """With its comma and the space before it."""
        node = self._find(keys)
        assert node and node.parent
        member = node.parent if node.parent.type == "pair" else node
        assert member.parent and member.prev_sibling
        commas = [child for child in member.parent.children if child.type == ","]
        own = [c for c in commas if c.start_byte >= member.end_byte][:1] or commas[-1:]
        before = member.prev_sibling
        start = member.start_byte if _is_line_comment(before, member) else self._end(before)
        data = bytearray(self._data)
        for first, stop in sorted([(start, member.end_byte), *(c.byte_range for c in own)])[::-1]:
            del data[first:stop]
        self._load(bytes(data))

    def _load(self, data: bytes) -> None:
        self._data = data
        self._root = Parser(Language(tree_sitter_json.language())).parse(data).root_node
        plain = bytearray(data)
        try:
            for comment in _comments(self._root):
                blanks = re.sub(rb"[^\n]", b" ", data[comment.start_byte : comment.end_byte])
                plain[comment.start_byte : comment.end_byte] = blanks
            self.value = json.loads(plain.decode())
        except ValueError as error:
            raise ConfigError(f"it is not valid JSON: {error}") from None
        if self._root.has_error:
            raise ConfigError("it is not valid JSON")

    def _find(self, keys: Keys) -> Node | None:
        node: Node | None = _members(self._root)[0]
        for key in keys:
            members = _members(node) if node else []
            if isinstance(key, int):
                node = members[key]
            else:  # of two with one name, the last counts
                named = [m for m in members if json.loads(m.children[0].text or b"") == key]
                node = named[-1].child_by_field_name("value") if named else None
        return node

    def _end(self, node: Node) -> int:
        """A comment's node takes in the first half of a CRLF."""
        return node.end_byte - self._data.endswith(b"\r", 0, node.end_byte)

    def _margin(self, node: Node) -> bytes:
        line = self._data[self._data.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte]
        return line[: len(line) - len(line.lstrip())]

    @staticmethod
    def _check(keys: Keys, value: object, kind: type[Any]) -> None:
        if not isinstance(value, kind):
            name = ".".join(map(str, keys)) or "it"
            raise ConfigError(f"{name} must be a JSON {'array' if kind is list else 'object'}")


def _members(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _comments(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        yield from [child] if child.type == "comment" else _comments(child)


def _is_line_comment(before: Node, member: Node) -> bool:
    """Whether a comment would swallow what follows the member, were its line break taken away."""
    after = member.next_sibling
    while after and after.type == ",":
        after = after.next_sibling
    on_its_line = after is not None and after.start_point.row == member.end_point.row
    return before.type == "comment" and on_its_line
