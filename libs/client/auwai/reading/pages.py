"""Cuts what was asked for into a page that fits the caller's budget, and the rest."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from auwai.ledger import Ledger, chunks, reads
from auwai.ledger.chunks import Chunk, Span
from auwai.ledger.reads import Reader

DEFAULT_MAX_BYTES = 24_000


class Excerpt(NamedTuple):
    chunk: Chunk
    span: Span
    lines: list[str]
    complete: bool  # the session has the whole chunk once it has this

    def cut(self, count: int) -> "Excerpt":
        span = self.span._replace(end_line=self.span.start_line + count - 1)
        return Excerpt(self.chunk, span, self.lines[:count], complete=False)


class Page(NamedTuple):
    excerpts: list[Excerpt]
    rest: list[Span]

    @property
    def length(self) -> int:
        return sum(len(excerpt.lines) for excerpt in self.excerpts)


class Budget(NamedTuple):
    max_bytes: int  # 0 for no limit
    size: Callable[[Page], int]  # in bytes, as the page will be written out


def first_page(ledger: Ledger, session: str, spans: Sequence[Span], budget: Budget) -> Page:
    """As many lines as fit, and at least one, so that a reader always gets on."""
    excerpts, characters = [], 0
    for excerpt in _excerpts(ledger, session, spans):
        excerpts.append(excerpt)
        characters += sum(len(line) + 1 for line in excerpt.lines)
        if 0 < budget.max_bytes < characters:
            break

    def page_of(count: int) -> Page:
        taken, left = [], count
        for excerpt in excerpts:
            if left > 0:
                taken.append(excerpt if left >= len(excerpt.lines) else excerpt.cut(left))
            left -= len(excerpt.lines)
        return Page(taken, after(spans, count))

    whole = page_of(sum(len(excerpt.lines) for excerpt in excerpts))
    if not budget.max_bytes or budget.size(whole) <= budget.max_bytes:
        return whole
    counts = range(1, whole.length)
    fitting = bisect_right(counts, budget.max_bytes, key=lambda n: budget.size(page_of(n)))
    return page_of(max(fitting, 1))


def after(spans: Sequence[Span], count: int) -> list[Span]:
    """The spans without their first `count` lines."""
    rest = []
    for span in spans:
        if span.start_line + count <= span.end_line:
            rest.append(span._replace(start_line=span.start_line + count))
        count = max(count - (span.end_line - span.start_line + 1), 0)
    return rest


def credit(ledger: Ledger, reader: Reader, page: Page) -> None:
    """Call this once the page has been written out, and not before."""
    with ledger.writing():
        for excerpt in page.excerpts:
            reads.record(ledger, reader, excerpt.chunk, excerpt.span)


def _excerpts(ledger: Ledger, session: str, spans: Sequence[Span]) -> Iterator[Excerpt]:
    for span in spans:
        for chunk in chunks.overlapping(ledger, span):
            first, last = reads.in_chunk(chunk, span)
            (part,) = reads.in_file(chunk, [(first, last)])
            lines = chunks.lines_of(ledger, chunk)[first - 1 : last]
            yield Excerpt(chunk, part, lines, reads.completes(ledger, session, chunk, part))
