"""What `Auwai.search` and `Auwai.search_and_read` do."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from auwai.api.context import CallContext
from auwai.api.frontend import Frontend
from auwai.checkout.spans import BYTES_PER_TOKEN, Span
from auwai.ledger import notes
from auwai.workspace import Workspace

if TYPE_CHECKING:
    from auwai.ledger.files import Notice
    from auwai.notes.note import Note
    from auwai.reading.pages import Excerpt
    from auwai.search.results import SearchResult

_RESULTS_SHARE = 0.4  # of the budget, at most


class SearchPage(NamedTuple):
    """The results of a search, and a `Page` with the code of the best."""

    results: list[SearchResult]
    chunks: list[Excerpt]
    next: list[str] | None  # if even the best result did not fit
    notices: list[Notice]
    notes: list[Note]


def search(
    work: Workspace, frontend: Frontend, query: str, limit: int, within: str
) -> list[SearchResult]:
    from auwai.search import results

    found = results.search(work, query, limit, within, frontend.note_size)
    shown = [note.note_id for result in found for note in result.notes]
    shown += (finding.finding_id for result in found for finding in result.findings)
    notes.give(work.ledger, work.session.name, shown)
    return found


def search_and_read(
    work: Workspace, context: CallContext, query: str, limit: int, within: str, tokens: int
) -> SearchPage:
    from auwai.api.pages import Pager
    from auwai.reading.pages import Page, first_page
    from auwai.search.passages import narrowed, passages
    from auwai.search.results import search
    from auwai.text.pages import Handout

    found, max_bytes = search(work, query, limit, within, None), tokens * BYTES_PER_TOKEN
    listed, blank = [narrowed(work.ledger, each) for each in found], Page([], None, [], [])
    while (
        listed[1:]
        and context.frontend.page_size(Handout(blank, None, listed)) > max_bytes * _RESULTS_SHARE
    ):
        del listed[len(listed) * 3 // 4 :]
    pager = Pager(context, max_bytes, results=listed)

    def fit(spans: list[Span]) -> bool:
        return not first_page(work, spans, pager.budget).page.next

    with work.ledger.reading():
        spans = passages(work.ledger, query, within, listed, fit)
        delivery = first_page(work, spans, pager.budget)
    pager.deliver(work, delivery.page, delivery.credit)
    return SearchPage(listed, *delivery.page)
