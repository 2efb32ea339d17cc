"""From a Markdown answer to its statements, each with what it cites and what it quotes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from auwai.ledger.chunks import Span
from auwai.verify.citations import citations_in, starts_with_lines, whole_citation

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)\s+(?![a-z(\[\s])")


class Piece(NamedTuple):
    kind: Literal["prose", "code"]
    text: str

    def __str__(self) -> str:
        return f"`{self.text}`" if self.kind == "code" else self.text


@dataclass
class Statement:
    pieces: list[Piece] = field(default_factory=list)
    cited: list[Span] = field(default_factory=list)
    quotes: list[str] = field(default_factory=list)  # inline, and the blocks below it
    has_words: bool = False  # beside its citations

    def wording(self, show: Callable[[Piece], str] = str) -> str:
        return " ".join("".join(map(show, self.pieces)).split())


def statements(markdown: str, names_a_file: Callable[[str], bool]) -> list[Statement]:
    """A statement is a sentence or a table's row. A heading is one only if it cites something."""
    # Without emphasis, so that `pkg/__init__.py` keeps its underscores.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("emphasis")
    reader = _Reader(names_a_file)
    found: list[Statement] = []
    in_row = is_title = False
    for token in parser.parse(markdown):
        if token.type in ("heading_open", "thead_open", "heading_close", "thead_close"):
            is_title = token.nesting > 0
        elif token.type in ("fence", "code_block") and found:
            found[-1].quotes.append(token.content)
        elif token.type == "inline":
            reader.read(token, as_cell=in_row)
        if token.type in ("tr_open", "tr_close"):
            in_row = token.nesting > 0
        if not in_row:
            for statement in reader.take():
                if found and statement.cited and not statement.has_words:
                    _attach(found[-1], statement)  # as in "It does. (a.py:3)"
                elif statement.cited or (statement.has_words and not is_title):
                    found.append(statement)
    return found


def _attach(statement: Statement, citations: Statement) -> None:
    statement.pieces += [Piece("prose", " "), *citations.pieces]
    statement.cited += citations.cited


class _Reader:
    def __init__(self, names_a_file: Callable[[str], bool]) -> None:
        self._names_a_file = names_a_file
        self._statements = [Statement()]

    def take(self) -> list[Statement]:
        taken, self._statements = self._statements, [Statement()]
        return taken

    def read(self, inline: Token, *, as_cell: bool) -> None:
        if as_cell and self._statements[-1].pieces:
            self._prose(" | ")
        tokens = inline.children or []
        for code, after in pairwise(tokens):
            lines = starts_with_lines(after.content) if after.type == "text" else ""
            if code.type == "code_inline" and whole_citation(
                code.content + lines, self._names_a_file
            ):
                code.content, after.content = code.content + lines, after.content[len(lines) :]
        for token in tokens:
            if token.type == "code_inline":
                self._code(token.content)
            elif token.type == "link_open":
                target = unquote(str(token.attrs["href"]))
                self._statements[-1].cited += whole_citation(target, self._names_a_file)
            elif token.type in ("softbreak", "hardbreak"):
                self._break(ends_sentence=not as_cell)
            elif token.type == "text":
                first, *others = [token.content] if as_cell else _SENTENCE_END.split(token.content)
                self._prose(first)
                for sentence in others:
                    self._statements.append(Statement())
                    self._prose(sentence)

    def _break(self, *, ends_sentence: bool) -> None:
        pieces = self._statements[-1].pieces
        if ends_sentence and pieces and str(pieces[-1]).endswith((".", "!", "?")):
            self._statements.append(Statement())
        else:
            self._prose(" ")

    def _prose(self, text: str) -> None:
        statement = self._statements[-1]
        statement.pieces.append(Piece("prose", text))
        letters = sum(map(str.isalpha, text))
        for written, spans in citations_in(text, self._names_a_file):
            statement.cited += spans
            letters -= sum(map(str.isalpha, written))
        statement.has_words |= letters > 0

    def _code(self, text: str) -> None:
        statement = self._statements[-1]
        statement.pieces.append(Piece("code", text))
        if cited := whole_citation(text, self._names_a_file):
            statement.cited += cited
            statement.pieces[-1] = Piece("prose", f"`{text}`")
        else:
            statement.quotes.append(text)
            statement.has_words = True
