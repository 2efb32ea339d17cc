"""What a definition or a change bears on."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from auwai.impact.reach import Caller
from auwai.impact.results import Impact, Subject
from auwai.text.notes import notes_lines
from auwai.text.phrases import count, one_line, place
from auwai.text.view import View

_WIDEST_NAME = 100


def impact_view(found: Impact) -> View:
    if found.omitted:
        return View(_lines(found))
    if not (found.definitions or found.removed):
        return View([], ["No definition has changed."])
    is_reached = found.callers or found.tests or found.routes
    return View(_lines(found), [] if is_reached else ["No use was found."])


def _lines(found: Impact) -> Iterator[str]:
    has_one_subject = len({each.name for each in found.definitions + found.removed}) == 1
    yield from map(_subject_row, found.definitions)
    sections = {
        "removed": map(_subject_row, found.removed),
        "callers": _caller_rows(found.callers, has_one_subject),
        "overrides": map(_subject_row, found.overrides),
        "routes": (f"{place(path, n, n)}  {one_line(text)}" for path, n, text in found.routes),
        "tests": _caller_rows(found.tests, has_one_subject),
    }
    for title, rows in sections.items():
        if listed := list(rows):
            yield from (f"== {title}", *listed)
    yield from notes_lines(found.notes)
    if found.unfollowed:
        yield f"(the callers of {count(found.unfollowed, 'definition')} were not looked for)"
    if found.omitted:
        yield f"({found.omitted:,} more)"


def _subject_row(subject: Subject) -> str:
    return f"{place(*subject[:3])}  {subject.kind}  {one_line(subject.name, _WIDEST_NAME)}"


def _caller_rows(callers: Iterable[Caller], has_one_subject: bool) -> Iterator[str]:
    """A path is given once for the callers that follow each other in it."""
    for path, group in groupby(callers, lambda each: each.path):
        for at, (_, lines, within, certainty, depth, via) in enumerate(group):
            row = f"{'  ' if at else one_line(path)}:{','.join(map(str, lines))}"
            row += f"  {one_line(within, _WIDEST_NAME)}" if within else ""
            row += (
                ""
                if depth == 1 and has_one_subject
                else f"  {'via' if depth > 1 else 'uses'} {one_line(via)}"
            )
            yield row + "  (possible)" * (certainty == "possible")
