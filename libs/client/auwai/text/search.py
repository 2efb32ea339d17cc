"""Search results."""

from collections.abc import Iterator

from auwai.search.results import SearchResult
from auwai.text.phrases import count, one_line, place, signature
from auwai.text.view import Table, View

_SHOWN_READERS = _SHOWN_FINDINGS = 3


def search_view(found: list[SearchResult]) -> View:
    rows = ((place(*result[1:4]), "\n".join(_details(result))) for result in found)
    lines = (line for result in found for line in _result_lines(result))
    return View(lines, [] if found else ["Nothing matches."], Table(("Where", "Match"), rows))


def _result_lines(result: SearchResult) -> Iterator[str]:
    heading, *rest = _details(result)
    yield f"{place(*result[1:4])}  {heading}".rstrip()
    yield from (f"  {line}" for line in rest)


def _details(result: SearchResult) -> Iterator[str]:
    heading = one_line(result.symbol or "")
    if readers := [one_line(name) for name in result.readers]:
        more = len(readers) - _SHOWN_READERS
        heading += f"  [read by {', '.join(readers[:_SHOWN_READERS])}{f' +{more}' * (more > 0)}]"
    yield heading.lstrip()
    yield f"{result.line}: {one_line(result.preview)}"
    for each in result.findings[:_SHOWN_FINDINGS]:
        author, text = signature(each.author, each.principal), one_line(each.text, 160)
        yield f"{each.severity} finding at {each.start_line}, by {author}: {text}"
    if unshown := result.findings[_SHOWN_FINDINGS:]:
        yield f"and {count(len(unshown), 'more finding')}"
