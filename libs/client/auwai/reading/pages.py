"""Cuts what was asked for into a page that fits the caller's budget, and the rest."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from auwai.checkout.spans import Chunk, Span, in_chunk, joined, overlap
from auwai.ledger import Ledger, chunks, files, notes, reads
from auwai.ledger.files import Notice
from auwai.reading.sending import record_sent
from auwai.workspace import Workspace

if TYPE_CHECKING:
    from auwai.notes.excerpts import Size
    from auwai.notes.note import Note

_NOTES_SHARE = 0.4  # of a page, at most


class Excerpt(NamedTuple):
    """Lines of one chunk."""

    chunk_id: str
    path: str
    start_line: int
    end_line: int
    text: str  # with a line feed after each line
    complete: bool  # the session has the whole chunk once it has this

    @property
    def span(self) -> Span:
        return Span(self.path, self.start_line, self.end_line)


class Page(NamedTuple):
    """As many of the lines that were asked for as fit."""

    chunks: list[Excerpt]
    next: list[str] | None  # the targets that are left
    notices: list[Notice]
    notes: list["Note"]  # on these lines, that the session has not been shown

    def runs(self) -> list[Span]:
        """The lines in their order, without the breaks between chunks."""
        runs: list[Span] = []
        for excerpt in self.chunks:
            both = joined([*runs[-1:], excerpt.span])
            if runs and len(both) == 1:
                runs[-1:] = both
            else:
                runs.append(excerpt.span)
        return runs


class Budget(NamedTuple):
    """How large a page may be."""

    max_bytes: int  # 0 for no limit
    size: Callable[[Page], int]  # in bytes, as the page will be written out
    note_size: "Size | None" = None  # None if the page is to have no notes


class Delivery(NamedTuple):
    """A page on its way to a session. Its chunks are as they stood when it was cut."""

    page: Page
    chunks: list[Chunk]

    @property
    def length(self) -> int:
        return sum(excerpt.span.length for excerpt in self.page.chunks)

    def credit(
        self, workspace: Workspace, was_taken: bool = True, lease_token: str | None = None
    ) -> None:
        """Call this once the page has been written out, and not before."""
        with workspace.ledger.writing():
            for chunk, excerpt in zip(self.chunks, self.page.chunks, strict=True):
                lines = [in_chunk(chunk, excerpt.span)]
                record_sent(workspace, chunk, lines, lease_token, was_taken=was_taken)
        if self.page.notes and was_taken:
            from auwai.notes.offering import hand_over

            hand_over(workspace, self.page.notes)


class _Part(NamedTuple):
    chunk: Chunk
    span: Span
    lines: list[str]
    complete: bool

    def excerpt(self, count: int) -> Excerpt:
        path, first, lines = self.span.path, self.span.start_line, self.lines[:count]
        text, is_whole = "\n".join([*lines, ""]), self.complete and count >= len(self.lines)
        return Excerpt(self.chunk.chunk_id, path, first, first + len(lines) - 1, text, is_whole)


def first_page(
    workspace: Workspace, spans: Sequence[Span], budget: Budget, unread: Sequence[Notice] = ()
) -> Delivery:
    """As many lines as fit, and at least one, so that a reader always gets on."""
    parts, characters = [], 0
    for part in _parts(workspace.ledger, workspace.session.name, spans):
        parts.append(part)
        characters += sum(len(line) + 1 for line in part.lines)
        if 0 < budget.max_bytes < characters:
            break
    notices = files.notices(workspace.ledger, {part.span.path for part in parts})

    def page_of(count: int, news: list["Note"]) -> Page:
        taken, left = [], count
        for part in parts:
            if left > 0:
                taken.append(part.excerpt(left))
            left -= len(part.lines)
        rest = [f"{workspace.as_typed(path)}:{a}-{b}" for path, a, b in _after(spans, count)]
        shown = {excerpt.path for excerpt in taken}
        about = [*unread, *(each for each in notices if each.path in shown)]
        return Page(taken, rest or None, about, news)

    def longest(news: list["Note"]) -> Page:
        page = page_of(total := sum(len(part.lines) for part in parts), news)
        if not budget.max_bytes or budget.size(page) <= budget.max_bytes:
            return page
        fitting = bisect_right(
            range(1, total), budget.max_bytes, key=lambda count: budget.size(page_of(count, news))
        )
        return page_of(max(fitting, 1), news)

    page = longest([])
    if news := _news(workspace, page, budget):
        page = longest(news)
        lines = [excerpt.span for excerpt in page.chunks]
        page = page._replace(notes=[note for note in news if note.touches(lines)])
    return Delivery(page, [part.chunk for part in parts[: len(page.chunks)]])


def _news(workspace: Workspace, page: Page, budget: Budget) -> list["Note"]:
    if not (budget.note_size and notes.exist(workspace.ledger)):
        return []
    from auwai.notes.nearby import news_on

    news = news_on(workspace, joined(excerpt.span for excerpt in page.chunks), budget.note_size)
    room = max(budget.max_bytes * _NOTES_SHARE, budget.max_bytes - budget.size(page))
    while news and budget.max_bytes and budget.size(Page([], None, [], news)) > room:
        news.pop()
    return news


def _after(spans: Sequence[Span], count: int) -> list[Span]:
    """The spans without their first `count` lines."""
    rest = []
    for span in spans:
        if span.start_line + count <= span.end_line:
            rest.append(span._replace(start_line=span.start_line + count))
        count = max(count - span.length, 0)
    return rest


def _parts(ledger: Ledger, session: str, spans: Sequence[Span]) -> Iterator[_Part]:
    for span in spans:
        for chunk in chunks.overlapping(ledger, span):
            (first, last), part = in_chunk(chunk, span), overlap(chunk, span)
            lines = chunks.lines_of(ledger, chunk)[first - 1 : last]
            yield _Part(chunk, part, lines, reads.completes(ledger, session, chunk, part))
