"""`auwai refs`: where a name is defined and where it is used."""

import re
from functools import cache
from typing import NamedTuple

from auwai.advice import Argument, Step
from auwai.arguments import bounded
from auwai.checkout.spans import Chunk, Span
from auwai.errors import BadInput, NotFound
from auwai.indexing.roles import roles_of
from auwai.ledger import chunks
from auwai.ledger.definitions import Defined
from auwai.parsing.terms import terms_in
from auwai.references.matching import is_prose, lines_with
from auwai.references.resolving.certainty import Certainty
from auwai.references.symbols import as_symbol, label_of, preview
from auwai.references.uses import Usage, open_usage
from auwai.workspace import Workspace
from auwai_protocol import limits

_DASHED = re.compile(r"(?:\w+\.)*\w+(?:-\w+)+(?:\.[\w-]+)*")  # as in shell, keys and Terraform


class Definition(NamedTuple):
    """A place that defines the name."""

    path: str
    start_line: int
    end_line: int
    kind: str
    text: str
    chunk_id: str


class Reference(NamedTuple):
    """A line that has the name."""

    path: str
    start_line: int
    preview: str
    chunk_id: str
    mention: bool  # in a comment or in docs
    certainty: Certainty | None  # None for a line that was only matched by name
    within: str | None  # the definition around it
    is_import: bool


class References(NamedTuple):
    """Where a name is defined, and where it is used."""

    definitions: list[Definition]
    references: list[Reference]
    omitted: int  # by the limit


class _Line(NamedTuple):
    path: str
    line: int
    certainty: Certainty | None
    is_import: bool = False
    mention: bool = False


def symbol_in(typed: str) -> str:
    """The name that was typed, with dots between its parts."""
    typed = bounded("the symbol", typed, limits.QUERY_CHARS)
    symbol = typed if _DASHED.fullmatch(typed) else as_symbol(typed)
    if not symbol or not terms_in(symbol.rpartition(".")[2]):
        raise BadInput(f"{typed} is not a name, like login or Store.save; try ", Step.of("search"))
    return symbol


def definitions_meant(usage: Usage, symbol: str, at: Span | None) -> list[Defined]:
    if at is None:
        return usage.named(symbol)
    if found := usage.at(symbol, at.path, at.start_line):
        return found
    problem = f"{at} neither defines {symbol} nor is known to use a definition of it; go without "
    raise NotFound(problem, Argument("at"))


def find_references(
    work: Workspace, typed: str, at: Span | None, limit: int, *, mentions: bool, by_name: bool
) -> References:
    symbol = symbol_in(typed)
    name = symbol.rpartition(".")[2]
    with open_usage(work) as usage:
        defined = definitions_meant(usage, symbol, at)
        uses = [] if by_name else usage.uses(defined) if defined else usage.namesakes(name)
        lines = [_Line(*use) for use in uses]
        if by_name or mentions:
            matched = _matched(usage, name, by_name=by_name)
            listed = {each[:2] for each in lines}
            lines += [it for it in matched if it[:2] not in listed and (mentions or not it.mention)]
        roles = roles_of(
            work.root, work.ledger, {it.path for it in defined} | {it.path for it in lines}
        )

        def order(it: _Line) -> tuple[object, ...]:
            is_aside = roles[it.path] != "source"
            return it.certainty != "resolved", not it.certainty, it.is_import, is_aside, *it[:2]

        defined.sort(key=lambda it: (roles[it.path] != "source", *it[:2]))
        return References(
            [Definition._make(each[:-1]) for each in defined[:limit]],
            _references(work, usage, sorted(lines, key=order)[:limit]),
            len(defined[limit:]) + len(lines[limit:]),
        )


def _matched(usage: Usage, name: str, *, by_name: bool) -> list[_Line]:
    """With `by_name`, all the lines that have the name. Otherwise, those that are no code."""
    taken, codebase = {each[:2] for each in usage.named(name)}, usage.codebase

    def is_no_code(path: str) -> bool:
        return is_prose(path, codebase.languages[path]) if by_name else not codebase.rules(path)

    lines = (
        _Line(path, line, None, mention=is_remark or is_no_code(path))
        for path, line, is_remark in lines_with(codebase.ledger, name)
        if (path, line) not in taken
    )
    return [each for each in lines if by_name or each.mention]


def _references(work: Workspace, usage: Usage, lines: list[_Line]) -> list[Reference]:
    @cache
    def text_of(chunk: Chunk) -> list[str]:
        return chunks.lines_of(work.ledger, chunk)

    found = []
    for path, line, certainty, is_import, mention in lines:
        (chunk,) = chunks.overlapping(work.ledger, Span(path, line, line))
        shown, around = preview(text_of(chunk)[line - chunk.start_line]), usage.within(path, line)
        within = label_of(around) if around else None
        found.append(
            Reference(path, line, shown, chunk.chunk_id, mention, certainty, within, is_import)
        )
    return found
