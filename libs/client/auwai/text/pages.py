"""A page of source, with its line numbers, the notes on it and the way to the rest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from auwai.advice import Step, Wording
from auwai.reading.pages import Page
from auwai.text.index import notice_lines
from auwai.text.phrases import numbered, place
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
        for excerpt in page.chunks:
            yield f"== {place(*excerpt.span)} [{excerpt.chunk_id[:12]}]"
            yield from (row for _, row in numbered(excerpt.text, excerpt.start_line))
    if page.notes:
        from auwai.text.notes import notes_lines

        warning, *rows = notes_lines(page.notes)
        yield from (f"== {warning}", *rows)
    if results:
        from auwai.text.search import undelivered_lines

        yield from undelivered_lines(results, page)
    if rest:
        yield f"== next: {wording.step(rest)}"
