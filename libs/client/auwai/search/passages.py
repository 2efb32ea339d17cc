"""Which lines `search --read` delivers: definitions, since a chunk holds their neighbours too."""

from collections.abc import Callable, Iterator, Sequence

from auwai.checkout.spans import Span
from auwai.ledger import Ledger, definitions
from auwai.parsing.fact_text import qualified_name
from auwai.parsing.terms import words_of
from auwai.references.symbols import as_symbol, is_code, is_named, label_of
from auwai.search.results import SearchResult

_NEARLY_AS_GOOD = 0.75  # of the best result's score
_LINES_AROUND = 8
_MOST_NAMES = 8


def narrowed(ledger: Ledger, result: SearchResult) -> SearchResult:
    """To the innermost definition around its best line, or else to the lines near that."""
    defined = list(filter(is_code, definitions.of_chunk(ledger, result.chunk_id)))
    if not defined:
        return result
    paired = zip(definitions.extents(ledger, defined), defined, strict=True)
    around = [pair for pair in paired if pair[0].start_line <= result.line <= pair[0].end_line]
    if not around:
        first = max(result.line - _LINES_AROUND, result.start_line)
        last = min(result.line + _LINES_AROUND, result.end_line)
        return result._replace(start_line=first, end_line=last, symbol=None)
    span, inner = min(around, key=lambda pair: pair[0].length)
    if span.end_line > result.end_line and inner.kind not in ("function", "method", "test"):
        span = span._replace(end_line=result.end_line)  # a long class, whose members can wait
    return result._replace(**span._asdict(), symbol=label_of(inner))


def passages(
    ledger: Ledger,
    query: str,
    within: str,
    results: Sequence[SearchResult],
    fit: Callable[[list[Span]], bool],
) -> list[Span]:
    """What the query names, and the best of the `narrowed` results unless it has only names.

    The first is always given, if only from near its best line. The others are if they fit.
    """
    words = query.split()
    names = [word for word in words if words == [word] or words_of(word)[1:]][:_MOST_NAMES]
    named = [it for name in names for it in _named(ledger, name, within, results)]
    wanted = [(span, span.start_line) for span in named]
    if len(named) < len(words):
        good = (it for it in results[1:] if it.score >= _NEARLY_AS_GOOD * results[0].score)
        wanted += [(Span(*it[1:4]), it.line) for it in (*results[:1], *good)]
    chosen: list[Span] = []
    for span, line in wanted:
        if not chosen and not fit([span]):
            return [span._replace(start_line=max(span.start_line, line - _LINES_AROUND))]
        if not any(map(span.overlaps, chosen)) and fit([*chosen, span]):
            chosen.append(span)
    return chosen


def _named(
    ledger: Ledger, word: str, within: str, results: Sequence[SearchResult]
) -> Iterator[Span]:
    """The definition that a word names, if it has one. Of several, that in the best result."""
    if symbol := as_symbol(word):
        namesakes = definitions.named(ledger, symbol.rpartition(".")[2], within)
        found = [it for it in namesakes if is_code(it) and is_named(it, symbol)]
        if len({(it.path, qualified_name(it.text)) for it in found}) > 1:
            found = [it for best in results for it in found if it.path == best.path]
        yield from definitions.extents(ledger, found[:1])
