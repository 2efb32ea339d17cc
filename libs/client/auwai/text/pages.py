"""A page of source, with its line numbers, the notes on it and the way to the rest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from auwai.advice import Step, Wording
from auwai.reading.pages import Page
from auwai.text.index import notice_lines
from auwai.text.phrases import numbered_rows, place
from auwai.text.view import View

if TYPE_CHECKING:
    from auwai.review.record import Margin
    from auwai.search.results import SearchResult


class Handout(NamedTuple):
    """A page, and all that is written out with it."""

    page: Page
    rest: Step | None = None
    results: list[SearchResult] | None = None  # of the search that led to it
    margin: Margin | None = None  # of the review that led to it


def page_view(handout: Handout, wording: Wording) -> View:
    remarks = ["Nothing matches."] if handout.results == [] else notice_lines(handout.page.notices)
    return View(_lines(handout, wording), remarks)


def _lines(handout: Handout, wording: Wording) -> Iterator[str]:
    page, rest, results, margin = handout
    if margin:
        from auwai.text.margins import marked_lines

        yield from marked_lines(page, margin)
    else:
        rows = numbered_rows(page.chunks)
        for run in page.runs():
            yield f"== {place(*run)}"
            yield from (rows[run.path, n] for n in range(run.start_line, run.end_line + 1))
    if page.notes:
        from auwai.text.notes import notes_lines

        warning, *noted = notes_lines(page.notes)
        yield from (f"== {warning}", *noted)
    if results:
        from auwai.text.search import undelivered_lines

        yield from undelivered_lines(results, page)
    if rest:
        yield f"== next: {wording.step(rest)}"
