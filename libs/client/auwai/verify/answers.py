"""From a Markdown answer to its statements, each with what it cites and what it quotes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from auwai.ledger.chunks import Span

_WORD = re.compile(r"""[^\s`'"\u2018-\u201d<>{},;|*]+""")
_CITED = re.compile(
    r"(?P<path>.{1,1024}?)(?::|#L)(?P<first>\d{1,9})"
    r"(?::\d{1,4})?(?:[-\u2010-\u2015]L?(?P<last>\d{1,9}))?"
)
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
    quotes: list[str] = field(default_factory=list)  # inline, and the lines of a block below it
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
            found[-1].quotes += token.content.split("\n")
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
        for token in inline.children or []:
            if token.type == "code_inline":
                self._code(token.content)
            elif token.type == "link_open":
                self._statements[-1].cited += self._citation(unquote(str(token.attrs["href"])))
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
        for word in _WORD.findall(text):
            cited = list(self._citation(word))
            statement.cited += cited
            statement.has_words |= not cited and any(map(str.isalpha, word))

    def _code(self, text: str) -> None:
        statement = self._statements[-1]
        statement.pieces.append(Piece("code", text))
        if cited := list(self._citation(text, in_code=True)):
            statement.cited += cited
            statement.pieces[-1] = Piece("prose", f"`{text}`")
        else:
            statement.quotes.append(text)
            statement.has_words = True

    def _citation(self, word: str, *, in_code: bool = False) -> Iterator[Span]:
        """The word as a citation, if it is one, and not a time, a URL or a host and port."""
        match = _CITED.fullmatch(word if in_code else word.rstrip(".:!?)]_"))
        if match is None or "://" in word:
            return
        # Brackets may wrap a citation, but they also occur in paths such as `app/[id]/page.tsx`.
        spelt = match["path"]
        for path in (spelt, re.split(r"[(\[—]", spelt)[-1], spelt[1:]):
            if path and self._names_a_file(path):
                yield Span(path, int(match["first"]), int(match["last"] or match["first"]))
                return
