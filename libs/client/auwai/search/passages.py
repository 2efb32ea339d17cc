"""Which lines `search --read` delivers."""

from collections.abc import Callable, Sequence

from auwai.checkout.spans import Span
from auwai.ledger import Ledger, definitions
from auwai.parsing.fact_text import qualified_name
from auwai.search.results import SearchResult

_NEARLY_AS_GOOD = 0.6  # of the best result's score
_LINES_ABOVE = 8


def passages(
    ledger: Ledger, results: Sequence[SearchResult], fit: Callable[[list[Span]], bool]
) -> list[Span]:
    """The best results that fit. The first always does, if only from near its best line."""
    chosen: list[Span] = []
    for result in results:
        span = _passage(ledger, result)
        if not chosen and not fit([span]):
            return [span._replace(start_line=max(span.start_line, result.line - _LINES_ABOVE))]
        is_good = not chosen or result.score >= _NEARLY_AS_GOOD * results[0].score
        if is_good and not any(map(span.overlaps, chosen)) and fit([*chosen, span]):
            chosen.append(span)
    return chosen


def _passage(ledger: Ledger, result: SearchResult) -> Span:
    """The definition that has the best line, if it is the one that matched; else the chunk."""
    chunk = Span(result.path, result.start_line, result.end_line)
    for defined in definitions.of_chunk(ledger, result.chunk_id):
        if qualified_name(defined.text) == result.symbol and defined.kind == "function":
            span = definitions.extent(ledger, defined)
            if span.start_line <= result.line <= span.end_line:
                return span
    return chunk
