"""From changed lines to the definitions that they touch, and those that were removed."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from auwai.checkout.spans import Span, joined
from auwai.indexing.diff import Diff
from auwai.indexing.workers import parse_texts
from auwai.ledger import chunks, definitions
from auwai.ledger.definitions import Defined
from auwai.references.symbols import is_code, is_only_run, label_of
from auwai.references.uses import Usage

_FUNCTIONS = ("function", "method")


class ChangedDefinitions(NamedTuple):
    """What a change does to definitions. `Usage.stray_uses` finds the uses of a removed one."""

    touched: list[Defined]  # new ones too
    removed: list[Defined]  # with the lines that they had
    added: set[Defined]  # those of `touched` that were not there, even as a field


def changed_definitions(usage: Usage, diff: Diff) -> ChangedDefinitions:
    """A line belongs to each function around it and, unless blank, to the innermost definition.

    A definition has not changed if only its comments and blank lines have.
    """
    ledger = usage.codebase.ledger
    written = joined(
        Span(span.path, line, line)
        for span in diff.changed
        for line, text in enumerate(chunks.lines_at(ledger, span), max(span.start_line, 1))
        if text.strip()
    )
    earlier = list(_earlier(diff))
    old_texts = {(each.path, *lines) for each, lines in earlier}
    around = (each for span in diff.changed for each in usage.touching(span, innermost=False))
    near = {each for span in written for each in usage.touching(span)}
    near.update(each for each in around if each.kind in _FUNCTIONS)

    @cache
    def code_now(path: str) -> list[str]:
        return _code(chunks.commented(ledger, path))

    def text_now(defined: Defined) -> tuple[str, ...]:
        path, first, last = usage.extent(defined)
        return path, *filter(None, code_now(path)[first - 1 : last])

    # One may only lie beside a deletion, or have moved within its file.
    touched = [each for each in sorted(near) if text_now(each) not in old_texts]
    now = [each for path in diff.new_paths for each in definitions.under(ledger, path)]
    kept, anywhere = {(it.path, label_of(it)) for it in now}, {label_of(it) for it in now}
    functions = {(it.path, label_of(it)) for it, _ in earlier if it.kind in _FUNCTIONS}

    def is_missed(gone: Defined) -> bool:
        """One that was local, or has moved, counts only if a use or an import is left behind."""
        if (gone.path, label_of(gone).rpartition(".")[0]) in functions and gone.kind != "method":
            return any(it.path == gone.path for it in usage.stray_uses(gone))
        if label_of(gone) not in anywhere:
            return True
        return label_of(gone) == gone.name and any(it.is_import for it in usage.stray_uses(gone))

    gone = {(it.path, label_of(it)): it for it, _ in earlier}
    removed = (it for key, it in gone.items() if key not in kept and not is_only_run(it))
    old_homes: dict[str, list[str]] = {}
    for path, label in gone:
        old_homes.setdefault(label, []).append(path)

    def is_added(defined: Defined) -> bool:
        word = rb"(?<!\w)%b(?!\w)" % re.escape(defined.name.encode())
        homes = [defined.path, *old_homes.get(label_of(defined).rpartition(".")[0], ())]
        was_there = any(re.search(word, diff.old_texts.get(path, b"")) for path in homes)
        return label_of(defined) not in old_homes and not was_there

    added = set(filter(is_added, touched))
    return ChangedDefinitions(touched, list(filter(is_missed, removed)), added)


def _earlier(diff: Diff) -> Iterator[tuple[Defined, list[str]]]:
    """Each definition of the old texts, with its lines of code."""
    for file, parsed, _ in parse_texts(diff.old_texts):
        lines = _code((each.text, each.links.comments) for each in parsed)
        for chunk, _, _, links, facts, _ in parsed:
            above, longer = chunk.start_line - 1, json.loads(links.extents)
            for _, kind, text, first, last, name in facts:
                defined = Defined(file.path, above + first, above + last, kind, text, "", name)
                if name and is_code(defined):
                    start, end = longer.get(str(first), (first, last))
                    yield defined, list(filter(None, lines[above + start - 1 : above + end]))


def _code(commented: Iterable[tuple[str, str]]) -> list[str]:
    """A file's lines, from each chunk's text and comments. One that holds no code is empty."""
    lines = []
    for text, comments in commented:
        columns = dict(json.loads(comments))
        for row, line in enumerate(text.split("\n")[:-1]):
            before, after = line[: columns.get(row)], line.partition("*/")[2]
            lines.append(line if before.strip() or after.strip() else "")
    return lines
