"""`auwai impact`: what a definition or a change bears on, within a budget."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from auwai.advice import Step
from auwai.checkout.spans import BYTES_PER_TOKEN, Span
from auwai.errors import NotFound
from auwai.impact.reach import Caller, Reach, Route
from auwai.indexing.roles import roles_of
from auwai.ledger import notes
from auwai.ledger.definitions import Defined
from auwai.references.refs import definitions_meant, symbol_in
from auwai.references.symbols import is_code, label_of
from auwai.references.uses import Usage, open_usage
from auwai.workspace import Workspace

if TYPE_CHECKING:
    from auwai.notes.excerpts import Size
    from auwai.notes.note import Note

_MOST_LINES = 6  # of one caller
_NOTES_SHARE = 0.3  # of the budget, at most
_CALLERS_A_TURN = 3


class Subject(NamedTuple):
    """A definition that was asked about, that has changed, or that overrides one of those."""

    path: str
    start_line: int
    end_line: int
    kind: str
    name: str


class Impact(NamedTuple):
    """What reaches some definitions, with the notes on it all."""

    definitions: list[Subject]
    removed: list[Subject]  # with the lines that they had
    callers: list[Caller]
    overrides: list[Subject]
    routes: list[Route]
    tests: list[Caller]
    notes: list[Note]
    omitted: int  # by the budget
    unfollowed: int  # definitions whose own callers were not looked for, there being too many


class Budget(NamedTuple):
    """How far to follow uses, how much to give, and how that is measured in bytes."""

    depth: int
    tokens: int
    size: Callable[[Impact], int]
    note_size: Size


def impact_of_name(work: Workspace, typed: str, at: Span | None, budget: Budget) -> Impact:
    symbol = symbol_in(typed)
    with open_usage(work) as usage:
        if not (defined := list(filter(is_code, definitions_meant(usage, symbol, at)))):
            raise NotFound(f"nothing defines {symbol}; try ", Step.of("search", symbol))
        return _impact(work, usage, defined, [], budget)


def impact_of_diff(work: Workspace, ref: str, budget: Budget) -> Impact:
    from auwai.impact.changes import changed_definitions
    from auwai.indexing.diff import diff_since

    with open_usage(work) as usage:
        changed = changed_definitions(usage, diff_since(work.root, work.ledger, ref))
        return _impact(work, usage, changed.touched, changed.removed, budget)


def _impact(
    work: Workspace, usage: Usage, defined: list[Defined], removed: list[Defined], budget: Budget
) -> Impact:
    reach, overrides = Reach(usage), usage.overrides(defined)
    reach.follow(defined, removed, budget.depth)
    paths = {it.path for it in reach.callers} | {it.path for it in defined + overrides}
    roles = roles_of(work.root, work.ledger, paths)
    callers, tests = list[Caller](), list[Caller]()
    for each in sorted(
        reach.callers,
        key=lambda it: (it.certainty != "resolved", it.depth, roles[it.path] != "source", *it[:2]),
    ):
        is_test = usage.is_in_test(each.path, each.lines[0], roles[each.path])
        (tests if is_test else callers).append(
            each._replace(lines=sorted(each.lines)[:_MOST_LINES])
        )

    def subjects(found: list[Defined]) -> list[Subject]:
        ordered = sorted(found, key=lambda it: (roles.get(it.path, "source") != "source", it))
        return [Subject(*each[:4], label_of(each)) for each in ordered]

    lists = subjects(defined), subjects(removed), callers, subjects(overrides), list(reach.routes)
    whole = Impact(*lists, tests, [], 0, reach.unfollowed)
    room = budget.tokens * BYTES_PER_TOKEN
    if notes.exist(work.ledger):
        from auwai.impact.noted import notes_within

        listed = _fitted(whole, room, budget.size)
        spans = [usage.extent(each) for each in (*defined, *overrides)]
        spans += [Span(it.path, n, n) for it in listed.callers + listed.tests for n in it.lines]
        whole.notes.extend(notes_within(work, spans, int(room * _NOTES_SHARE), budget.note_size))
    return _fitted(whole, room, budget.size)


def _fitted(whole: Impact, room: int, size: Callable[[Impact], int]) -> Impact:
    """The lists take turns, so that a long one does not crowd out the others."""
    lists: Sequence[list[Any]] = whole[:6]
    turns = sorted(
        (at // (_CALLERS_A_TURN if each is whole.callers else 1), which)
        for which, each in enumerate(lists)
        for at in range(len(each))
    )

    def first(count: int) -> Impact:
        taken = [which for _, which in turns[:count]]
        kept = {Impact._fields[n]: each[: taken.count(n)] for n, each in enumerate(lists)}
        return whole._replace(**kept, omitted=len(turns) - count)  # type: ignore[arg-type]

    return first(bisect_right(range(1, len(turns) + 1), room, key=lambda n: size(first(n))))
