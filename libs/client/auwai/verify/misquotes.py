"""Which of a statement's quotes are not in the code that it cites."""

from functools import cache, lru_cache

from auwai.checkout.spans import Span
from auwai.ledger import Ledger, chunks
from auwai.verify import quotes
from auwai.verify.answers import Statement


class QuoteChecker:
    """Checks the quotes of one answer."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._words_of = cache(self._file_words)
        self._code_at = lru_cache(maxsize=64)(self._squeezed_lines)

    def _file_words(self, path: str) -> frozenset[str]:
        file = chunks.whole_file(self._ledger, path)
        return quotes.words_in(
            "\n".join([path, *(chunks.lines_at(self._ledger, file) if file else ())])
        )

    def _squeezed_lines(self, span: Span) -> str:
        return quotes.squeezed("".join(chunks.lines_at(self._ledger, span)))

    def misquotes(self, said: Statement, spans: list[Span]) -> list[str]:
        code = [quote.strip() for quote in said.quotes if quote.strip()]
        if not (code and spans):
            return []
        orders = {"".join(map(self._code_at, order)) for order in (spans, sorted(spans))}

        def is_there(quote: str) -> bool:
            # A sentence about a line names the function around it too, so a name may be anywhere.
            if quotes.name_in(quote):
                return quotes.is_named(quote, [self._words_of(span.path) for span in spans])
            return any(quotes.is_held(quote, lines) for lines in orders)

        return [quote for quote in code if not is_there(quote)]
