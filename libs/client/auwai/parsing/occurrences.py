"""What a file's code does: its calls, imports, routes, SQL and the like, and its TODOs."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from auwai.parsing import sql
from auwai.parsing.definitions import Definitions
from auwai.parsing.nodes import Captures, Source
from auwai.parsing.outline import Definition, Occurrence

_PLAIN_KINDS = ("import", "base", "member", "env", "table")
_RECEIVER_BACKWARDS = re.compile(rb"(?:\.|::|>-)(\w{0,39}[A-Za-z_])(?![\w\x80-\xff])")
_SELVES = (b"self", b"this", b"cls", b"Self", b"super")
_VERB = re.compile(r"get|post|put|patch|delete|head|options", re.IGNORECASE)
_VERB_IN_PATH = re.compile(r"([A-Z]+) +(\S*/.*)")  # as Go's "GET /orders"
_TODO_WORDS = (b"TODO", b"FIXME", b"XXX", b"HACK")
_TODO = re.compile(r"^[^\w`'\"]*((?:TODO|FIXME|XXX|HACK)\b.*)|\b((?:TODO|FIXME)[:(].*)")
_STRING = re.compile("string|str_text|heredoc|nowdoc|text_block")


def occurrences_in(
    source: Source, root: Node, definitions: Definitions, marked: Captures, routes: list[Captures]
) -> list[Occurrence]:
    around = definitions.around
    occurrences: list[Occurrence] = [
        (kind, source.name(node), node.start_point.row, around(node.start_byte))
        for kind in _PLAIN_KINDS
        for node in sorted(marked[kind], key=lambda node: node.start_byte)
    ]
    occurrences += _calls(source.data, definitions, marked["call"])
    for node in marked["comment"] if any(word in source.data for word in _TODO_WORDS) else ():
        for row, text in todos(source.text(node).split("\n"), node.start_point.row):
            occurrences.append(("todo", text, row, around(node.start_byte)))
    if routes:
        occurrences += _routes(source, definitions, routes, marked["route.prefix"])
    occurrences += _tables(source, root, definitions)
    return occurrences


def todos(lines: list[str], first_row: int) -> Iterator[tuple[int, str]]:
    for row, line in enumerate(lines, first_row):
        if found := _TODO.search(line):
            yield row, (found[1] or found[2]).removesuffix("*/").removesuffix("-->").strip()


def _calls(data: bytes, definitions: Definitions, callees: list[Node]) -> Iterator[Occurrence]:
    """With the name before each, if that says something: `hashlib.sha256`, but not `self.save`."""
    for node in callees:
        start, end = node.byte_range
        name = data[start:end][:80]
        if start and data[start - 1] in b".:>":
            before = _RECEIVER_BACKWARDS.match(data[start - 44 if start > 44 else 0 : start][::-1])
            if before and (receiver := before[1][::-1]) not in _SELVES:
                name = receiver + b"." + name
        yield "call", name.decode("utf-8", "ignore"), node.start_point[0], definitions.around(start)


def _tables(source: Source, root: Node, definitions: Definitions) -> Iterator[Occurrence]:
    end_of_last = 0
    for start in sql.statement_starts(source.data):
        node = root.descendant_for_byte_range(start, start + 1) if start >= end_of_last else None
        if node and _STRING.search(node.type):
            while node.parent and _STRING.search(node.parent.type):
                node = node.parent
            end_of_last, text = node.end_byte, source.data[start : node.end_byte]
            row = node.start_point.row + source.data.count(b"\n", node.start_byte, start)
            for offset, table in sql.tables(text.decode(errors="ignore")):
                yield ("table", table, row + offset, definitions.around(start))


def _routes(
    source: Source, definitions: Definitions, routes: list[Captures], prefixes: list[Node]
) -> Iterator[Occurrence]:
    prefix_of = {
        owner.name: source.name(node)
        for node in prefixes
        if (owner := definitions.around(node.start_byte))
    }
    # Several patterns may each have seen a part of one route.
    merged: dict[Node, Captures] = defaultdict(dict)
    groups: dict[Node, str] = {}
    for captures in routes:
        if "route.group" in captures:
            groups[captures["route.group"][0]] = source.name(captures["route.prefix"][0])
        else:
            merged[(captures.get("route.path") or captures["route.method"])[0]] |= captures
    nodes = sorted(merged, key=lambda node: node.start_byte)
    decorated = {node: _decorated(definitions, node) for node in nodes}
    with_path = {decorated[node] for node in nodes if "route.path" in merged[node]}
    lone_methods: dict[Definition | None, list[Node]] = defaultdict(list)
    for node in nodes:
        if decorated[node] and "route.path" not in merged[node]:
            lone_methods[decorated[node]].append(node)

    for node, grouped in zip(nodes, _group_prefixes(nodes, groups), strict=True):
        parts, owner = merged[node], decorated[node]
        if "route.path" not in parts and owner and owner in with_path:
            continue
        path = source.name(node) if "route.path" in parts else ""
        verbs = _verbs(source, parts.get("route.method", [])) or _verbs(source, lone_methods[owner])
        if spelt := _VERB_IN_PATH.fullmatch(path):
            verbs, path = spelt.groups()
        prefix = prefix_of.get(owner.name.rpartition(".")[0], "") if owner else ""
        path = _joined(grouped or prefix, path)
        # A verb alone above a function leaves the path to a convention, or to another class.
        if "route.path" in parts or not owner:
            path = path or "/"
        handler = source.name(parts["route.handler"][0]) if "route.handler" in parts else ""
        handler = handler or (owner.name if owner else "")
        text = f"{verbs or 'ANY'} {path}".rstrip() + (f" → {handler}" if handler else "")
        yield ("route", text, node.start_point.row, definitions.around(node.start_byte))


def _group_prefixes(nodes: list[Node], groups: dict[Node, str]) -> Iterator[str]:
    """What the groups around each node put before its path. The nodes are in the file's order."""
    upcoming = sorted(groups, key=lambda group: -group.start_byte)
    opened: list[tuple[int, str]] = []  # where each ends, and its whole prefix

    def prefix_at(byte: int) -> str:
        while opened and opened[-1][0] <= byte:
            opened.pop()
        return opened[-1][1] if opened else ""

    for node in nodes:
        while upcoming and upcoming[-1].start_byte <= node.start_byte:
            group = upcoming.pop()
            opened.append((group.end_byte, _joined(prefix_at(group.start_byte), groups[group])))
        yield prefix_at(node.start_byte)


def _joined(prefix: str, path: str) -> str:
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}" if prefix and path else prefix or path


def _decorated(definitions: Definitions, node: Node) -> Definition | None:
    """The function that the node stands above."""
    owner = definitions.around(node.start_byte)
    is_above = owner and owner.kind != "variable" and node.start_point.row <= owner.row
    return owner if is_above else None


def _verbs(source: Source, nodes: list[Node]) -> str:
    found = (verb.upper() for node in nodes for verb in _VERB.findall(source.text(node)))
    return "|".join(dict.fromkeys(found))
