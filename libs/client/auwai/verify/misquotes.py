"""Which of a statement's code should be in the lines that it cites, and is not."""

import builtins
import re
from functools import cached_property
from typing import Literal

from auwai.checkout.spans import Span, joined
from auwai.ledger import Ledger
from auwai.verify import mentions, quotes
from auwai.verify.comments import without_comments
from auwai.verify.sources import Sources
from auwai.verify.statement import Code, Statement

_Judgement = Literal["fine", "doubtful", "wrong"]

_CALLED = re.compile(r"(?<![\w$])([A-Za-z_$][\w$]*+)\(")
_ANY_ARGUMENTS = {"args", "kwargs"}
_SHOWN_CHARS = 160


class QuoteChecker:
    """Checks the quotes of one answer."""

    def __init__(self, ledger: Ledger) -> None:
        self._sources = Sources(ledger)

    def misquotes(self, said: Statement, spans: list[Span]) -> list[str]:
        return self._judged(said, spans, "wrong")

    def warnings(self, said: Statement, spans: list[Span]) -> list[str]:
        """Of code that is not there, but may be only a mention."""
        doubtful = self._judged(said, spans, "doubtful")
        return [f"taken as a mention, and not in the cited lines: {shown(q)}" for q in doubtful]

    def _judged(self, said: Statement, spans: list[Span], wanted: _Judgement) -> list[str]:
        # A note's lines may have left the tree.
        spans = [span for span in spans if span.end_line <= self._sources.length(span.path)]
        lines = _CitedLines(self._sources, spans)
        code = dict.fromkeys(Code(each.text.strip(), each.stance) for each in said.code if spans)
        return [each.text for each in code if each.text and lines.judge(each) == wanted]


def shown(quote: str) -> str:
    return " ".join(quote.split())[:_SHOWN_CHARS]


class _CitedLines:
    def __init__(self, sources: Sources, spans: list[Span]) -> None:
        self._sources, self._spans = sources, spans
        self._files = [sources.file(path) for path in dict.fromkeys(span.path for span in spans)]

    def judge(self, code: Code) -> _Judgement:
        text = code.text
        if code.stance == "example":
            is_suspect = "\n" in text or self._is_unknown_call(text)
            return "doubtful" if is_suspect and not self._holds_loosely(text) else "fine"
        if code.stance == "block":
            return "fine" if self._holds(text) or self._holds_loosely(text) else "wrong"
        if name := quotes.name_in(text):
            return self._judge_name(code, name)
        return "fine" if self._holds(text) else self._judge_expression(code)

    def _judge_name(self, code: Code, name: str) -> _Judgement:
        """A sentence about a line names the function around it too, so a name may be anywhere."""
        absent = [word for word in quotes.words_in(code.text) if not self._has_word(word)]
        if not absent or mentions.is_value(code.text) or mentions.is_built(name, self._text):
            return "fine"
        is_call, is_constant = code.text.endswith(")"), name.isupper()
        if code.stance == "called" and name in absent and not is_constant:
            return "wrong"
        if self._are_known(absent) or not (is_call or mentions.is_identifier(name)):
            return "fine"
        if code.stance in ("plain", "condition"):
            return "wrong" if is_call and not hasattr(builtins, name) else "doubtful"
        return "wrong" if is_call or (name in absent and not is_constant) else "doubtful"

    def _judge_expression(self, code: Code) -> _Judgement:
        text, is_located = code.text, code.stance == "located"
        is_stated = code.stance in ("called", "stated")
        if mentions.is_shape(text) or self._holds(mentions.in_full(text)):
            return "fine"
        if mentions.is_value(text):
            return "wrong" if is_stated and " " in text and self._resembles(text) else "fine"
        if self._is_unknown_call(text):
            return "wrong"
        if mentions.is_setting(text):
            return "wrong" if is_stated and mentions.is_set_otherwise(text, self._text) else "fine"
        if mentions.lacks_last_arguments(text, self._text):
            return "doubtful"
        if is_stated:
            return "wrong"
        if self._is_in_a_file(text):
            return "wrong" if is_located else "fine"
        if self._is_from_elsewhere(text) or mentions.is_filled_in(text, self._text):
            return "fine"
        if not mentions.is_statement(text):
            return "wrong" if is_located and self._resembles(text) else "fine"
        is_a_copy = is_located or (code.stance == "plain" and self._resembles(text))
        return "wrong" if is_a_copy else "doubtful"

    def _holds(self, quote: str) -> bool:
        if any(quotes.is_held(quote, lines) for lines in self._run_together):
            return True
        places = self._places if quotes.words_in(quote) else []
        return any(self._sources.file(span.path).listing.has_at(quote, span) for span in places)

    def _holds_loosely(self, block: str) -> bool:
        """Comments count for nothing, and code may be left out at one, or at an empty line."""
        block = next(iter(quotes.without_line_numbers(block)), block)
        for file in self._files:
            lines = without_comments(block, file.path).split("\n")
            elided = "\n".join(line if line.strip() else "..." for line in lines)
            places = [span for span in self._places if span.path == file.path]
            together = "".join(map(file.uncommented.at, places))
            if quotes.words_in(elided) and (
                quotes.is_held(elided, together)
                or any(file.uncommented.has_at(elided, span) for span in places)
            ):
                return True
        return False

    def _resembles(self, quote: str) -> bool:
        """Whether the lines have so many of its words that it must be meant as a copy."""
        words = quotes.telling_words(quote)
        return 2 * len(self._words.intersection(words)) >= len(words)

    def _is_unknown_call(self, code: str) -> bool:
        called = _CALLED.findall(code)
        absent = [
            n for n in called if not self._has_word(n) and not mentions.is_built(n, self._text)
        ]
        return not self._are_known(absent)

    def _is_from_elsewhere(self, code: str) -> bool:
        """Whether another file has it, or it is a signature with its types left out."""
        called = _CALLED.search(code)
        defined = self._sources.defining(called[1]) if called else []
        words = set(quotes.telling_words(code[called.start() :] if called else "")) - _ANY_ARGUMENTS
        is_a_signature = any(words <= quotes.words_in(each.text) for each in defined)
        return is_a_signature or bool(self._sources.holding(code))

    def _is_in_a_file(self, quote: str) -> bool:
        return any(quotes.is_held(quote, file.listing.text) for file in self._files)

    def _has_word(self, word: str) -> bool:
        return any(file.has_word(word) for file in self._files)

    def _are_known(self, words: list[str]) -> bool:
        """The names that a language gives meaning to need not be in the checkout."""
        return all(word.startswith("__") or self._sources.holding(word) for word in words)

    @cached_property
    def _places(self) -> list[Span]:
        return joined(self._sources.file(span.path).with_body(span) for span in self._spans)

    @cached_property
    def _run_together(self) -> set[str]:
        """One block may show several of the ranges."""
        orders = (self._spans, sorted(self._spans))
        return {"".join(self._sources.file(s.path).listing.at(s) for s in each) for each in orders}

    @cached_property
    def _text(self) -> str:
        lines = (
            self._sources.file(s.path).lines[s.start_line - 1 : s.end_line] for s in self._places
        )
        return "\n".join(line for each in lines for line in each)

    @cached_property
    def _words(self) -> frozenset[str]:
        return quotes.words_in(self._text)
