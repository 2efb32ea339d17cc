"""From a diff to the lines that its reviewer must see. Who has read what plays no part here."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from auwai.checkout.spans import Span, joined
from auwai.impact.changes import changed_definitions
from auwai.impact.reach import usable_symbols
from auwai.indexing.diff import Diff
from auwai.indexing.roles import Role, roles_of
from auwai.ledger import Ledger, chunks
from auwai.ledger.definitions import Defined
from auwai.references.resolving.certainty import Certainty
from auwai.references.symbols import label_of
from auwai.references.tracing import Use
from auwai.references.uses import Usage
from auwai.review.record import Item, Reason, Sampled
from auwai.workspace import Workspace
from auwai_protocol import ids

_MOST_USES = 25  # of one definition, for one reason
_FEW = 5  # more possible uses than this suggest a common name, and most are then of namesakes
_LONGEST_CALL = 8  # lines


class Checklist(NamedTuple):
    """The items of a change, all unread."""

    items: list[Item]
    sampled: list[Sampled]
    definitions: list[Span]  # the whole of each that has changed


class _Used(NamedTuple):
    defined: Defined
    uses: list[Use]
    is_removed: bool


def checklist(work: Workspace, usage: Usage, diff: Diff) -> Checklist:
    changed = joined(filter(None, (within_file(work.ledger, span) for span in diff.changed)))
    written = {(it.path, it.start_line + n) for it in diff.hunks for n in range(it.added)}
    touched, removed, added = changed_definitions(usage, diff)
    found = [_used(usage, it, is_new=it[0] in added) for it in usable_symbols(touched)]
    found += (_Used(each, usage.stray_uses(each), True) for each in removed)
    roles = roles_of(work.root, work.ledger, {use.path for it in found for use in it.uses})

    listed: dict[tuple[Reason, str, int], Item] = {}
    sampled = []
    for defined, uses, is_removed in found:
        unchanged, name = [use for use in uses if use[:2] not in written], label_of(defined)
        for reason, group in _by_reason(usage, unchanged, roles):
            chosen = _sample(group, roles, is_removed)
            if len(chosen) < len(group):
                sampled.append(Sampled(name, defined.path, reason, len(group), len(chosen)))
            for use in chosen:
                key = reason, use.path, use.line
                item = listed.get(key) or Item(reason, *_call(work.ledger, use), False, [], None)
                listed[key] = _using(item, name, use.certainty)
    items = [Item("changed", *span, False, [], None) for span in changed]
    items += (listed[key] for key in sorted(listed))
    return Checklist(items, sampled, list(map(usage.extent, touched)))


def within_file(ledger: Ledger, span: Span) -> Span | None:
    """As much of the span as its file has."""
    held = chunks.overlapping(ledger, span)
    if not held:
        return None
    return Span(span.path, max(span.start_line, 1), min(span.end_line, held[-1].end_line))


def _used(usage: Usage, symbol: list[Defined], *, is_new: bool) -> _Used:
    """Old code that only may use a new definition nearly always means a namesake."""
    uses = (use for use in usage.uses(symbol) if not use.is_import)
    return _Used(symbol[0], [it for it in uses if it.certainty == "resolved" or not is_new], False)


def _using(item: Item, name: str, certainty: Certainty) -> Item:
    """A line that surely uses one definition does not name those that it only may use."""
    if item.certainty == certainty:
        return item._replace(uses=sorted({*item.uses, name}))
    return item if item.certainty == "resolved" else item._replace(uses=[name], certainty=certainty)


def _by_reason(
    usage: Usage, uses: Sequence[Use], roles: Mapping[str, Role]
) -> Iterator[tuple[Reason, list[Use]]]:
    tests = {use for use in uses if usage.is_in_test(use.path, use.line, roles[use.path])}
    yield "caller", [use for use in uses if use not in tests]
    yield "test", [use for use in uses if use in tests]


def _sample(uses: Sequence[Use], roles: Mapping[str, Role], is_removed: bool) -> list[Use]:
    """Files take turns. It rests on the tree alone, so a reviewer and a CI job get the same."""
    turns, ranked = Counter[tuple[str, str]](), []
    for use in uses:
        turns[use.path, use.certainty] += 1
        is_aside, turn = roles[use.path] not in ("source", "test"), turns[use.path, use.certainty]
        ranked.append((is_aside, turn, ids.digest(use.path), use))  # the hash spreads over folders
    ordered = [use for *_, use in sorted(ranked)]
    resolved = [use for use in ordered if use.certainty == "resolved"]
    possible = [use for use in ordered if use.certainty != "resolved"]
    if len(possible) > _FEW and not is_removed:  # no use of a removed one can be resolved
        del possible[max(_FEW - len(resolved), 0) :]
    return [*resolved, *possible][:_MOST_USES]


def _call(ledger: Ledger, use: Use) -> Span:
    """The line of a use, and those over which its arguments run on."""
    reach, unclosed = Span(use.path, use.line, use.line + _LONGEST_CALL - 1), 0
    lines = chunks.lines_at(ledger, reach)
    for number, line in enumerate(lines, use.line):
        if (unclosed := unclosed + line.count("(") - line.count(")")) <= 0:
            return reach._replace(end_line=number)
    return reach._replace(end_line=use.line + len(lines) - 1)
