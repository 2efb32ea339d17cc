"""Search results."""

from collections.abc import Iterator
from itertools import chain

from auwai.checkout.spans import Span
from auwai.reading.pages import Page
from auwai.search.results import SearchResult
from auwai.text.notes import WARNING, note_row
from auwai.text.phrases import count, framed, one_line, place, signature
from auwai.text.view import Table, View

_SHOWN_READERS = _SHOWN_FINDINGS = 3
_SHOWN_OTHERS = 5


def search_view(found: list[SearchResult]) -> View:
    rows = ((place(*result[1:4]), "\n".join(_details(result))) for result in found)
    warning = [WARNING] if any(result.notes or result.findings for result in found) else []
    lines = chain(warning, *map(_result_lines, found))
    return View(lines, [] if found else ["Nothing matches."], Table(("Where", "Match"), rows))


def undelivered_lines(results: list[SearchResult], page: Page) -> list[str]:
    """The first few results whose best line is not on the page, each on one line."""
    spans = [excerpt.span for excerpt in page.chunks]
    others = (it for it in results if not any(map(Span(it.path, it.line, it.line).overlaps, spans)))
    rows = [f"{place(*it[1:4])}  {one_line(it.symbol or '')}".rstrip() for it in others]
    return ["== other results, not read", *rows[:_SHOWN_OTHERS]] if rows else []


def _result_lines(result: SearchResult) -> Iterator[str]:
    heading, *rest = _details(result)
    yield f"{place(*result[1:4])}  {heading}".rstrip()
    yield from (f"  {line}" for line in rest)


def _details(result: SearchResult) -> Iterator[str]:
    heading = one_line(result.symbol or "")
    if readers := [framed(name) for name in result.readers]:
        more = len(readers) - _SHOWN_READERS
        heading += f"  [read by {', '.join(readers[:_SHOWN_READERS])}{f' +{more}' * (more > 0)}]"
    yield heading.lstrip()
    yield f"{result.line}: {one_line(result.preview)}"
    for each in result.findings[:_SHOWN_FINDINGS]:
        author, text = signature(each.author, each.principal), framed(each.text, 160)
        yield f"{each.severity} finding at {each.start_line}, by {author}: {text}"
    if unshown := result.findings[_SHOWN_FINDINGS:]:
        yield f"and {count(len(unshown), 'more finding')}"
    yield from map(note_row, result.notes)
