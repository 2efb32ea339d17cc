"""From a Markdown answer to its statements, each with what it cites and what it quotes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from auwai.checkout.spans import Span
from auwai.printable import stripped
from auwai.verify.citations import Cited, citations_in, starts_with_lines
from auwai.verify.names import Names

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)\s+(?![a-z(\[\s])")
_LINES_HEADING = re.compile(r"\W*lines?(?:\(s\)| numbers?| range| no)?\W*", re.IGNORECASE)
_CURSOR_FENCE = re.compile(r"(\d+):(\d+):(.+)")
_CAPTION = re.compile(r"\s*(?:#|//|--|/\*|<!--|==) ?(?:[Ff]ile: |[Ff]rom )?")
_NOT_QUOTES = ("console", "diff", "mermaid", "suggestion")  # kinds of block
_CODE = "\ufffc"  # stands for quoted code, in which nothing is cited


class Fragment(NamedTuple):
    """A run of a statement that is all prose, or all code."""

    kind: Literal["prose", "code", "hint"]  # a hint is not shown, but bears on what is cited
    text: str

    def __str__(self) -> str:
        return {"prose": self.text, "code": f"`{self.text}`", "hint": ""}[self.kind]


@dataclass
class Statement:
    """A sentence or a table's row, with what it cites and quotes."""

    fragments: list[Fragment] = field(default_factory=list)
    cited: list[Span] = field(default_factory=list)
    quotes: list[str] = field(default_factory=list)  # inline, and the blocks below it
    has_words: bool = False  # beside its citations

    def wording(self, show: Callable[[Fragment], str] = str) -> str:
        return " ".join("".join(map(show, self.fragments)).split())


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return True  # nothing is rendered, and `file:` links cite files


def statements(markdown: str, names: Names) -> list[Statement]:
    """A statement is a sentence or a table's row. A heading is one only if it cites something."""
    # Without emphasis, so that `pkg/__init__.py` keeps its underscores.
    parser = _Parser("commonmark", {"html": False}).enable("table").disable("emphasis")
    # An answer may be piped from a terminal program, or pasted from a web page.
    tokens = parser.parse(stripped(re.sub(r"\r\n?", "\n", markdown)).replace("\u00a0", " "))
    if len(tokens) == 1 and tokens[0].info.strip() in ("markdown", "md"):
        tokens = parser.parse(tokens[0].content)
    answer = _Answer(names)
    for token in tokens:
        answer.read(token)
    return answer.found


class _Answer:
    def __init__(self, names: Names) -> None:
        self._names = names
        self.found: list[Statement] = []
        self._last: Statement | None = None  # to which a block or a lone citation would belong
        self._in_title = False
        self._headings: list[str] = []  # of the table
        self._cells: list[list[Fragment]] | None = None  # of the row

    def read(self, token: Token) -> None:
        match token.type:
            case "heading_open" | "heading_close" | "thead_open" | "thead_close":
                self._in_title = token.nesting > 0
            case "tr_open":
                self._cells = []
            case "tr_close":
                self._add(self._row(self._cells or []))
                self._cells = None
            case "inline" if self._cells is not None:
                self._cells.append([fragment for each in _sentences(token) for fragment in each])
            case "inline":
                for sentence in _sentences(token):
                    self._add(sentence)
            case "fence" | "code_block":
                self._block(token.info.strip(), token.content)

    def _row(self, cells: list[list[Fragment]]) -> list[Fragment]:
        if self._in_title:
            self._headings = ["".join(map(str, cell)) for cell in cells]
        row: list[Fragment] = []
        for heading, cell in zip(self._headings, cells, strict=False):
            row += [Fragment("prose", " | ")] * bool(row)
            numbers = "".join(fragment.text for fragment in cell if fragment.kind != "hint")
            if _LINES_HEADING.fullmatch(heading) and starts_with_lines(f"lines {numbers}"):
                cell = [Fragment("hint", "lines "), Fragment("prose", numbers)]
            row += cell
        return row

    def _add(self, fragments: list[Fragment]) -> None:
        statement = _statement(fragments, self._names)
        if self._last and statement.cited and not statement.has_words and not self._in_title:
            self._last.fragments += [
                Fragment("prose", " "),
                *statement.fragments,
            ]  # "It does. (a.py:3)"
            self._last.cited += statement.cited
        elif statement.cited or (statement.has_words and not self._in_title):
            self.found.append(statement)
            self._last = statement
        elif self._in_title:
            self._last = None

    def _block(self, info: str, code: str) -> None:
        """It may say where it is from, after its fence or in a comment on its first line."""
        if info in _NOT_QUOTES:
            return
        if place := _CURSOR_FENCE.fullmatch(info):
            info = f"`{place[3]}:{place[1]}-{place[2]}`"
        cited = citations_in(info, self._names)
        first, _, rest = code.partition("\n")
        if caption := _CAPTION.match(first):
            own = citations_in(first[caption.end() :], self._names)
            if own and not own[0].start:
                cited, code = cited + own, rest
            elif self._names.is_file(first[caption.end() :].strip()):
                code = rest
        spans = [span for each in cited for span in each.spans]
        if spans and (self._last is None or self._last.cited):
            self._last = Statement()
            self.found.append(self._last)
        if self._last:
            self._last.fragments += [
                Fragment("prose", f" ({span})") for span in spans if span.end_line
            ]
            self._last.cited += spans
            self._last.quotes.append(code)


def _sentences(inline: Token) -> list[list[Fragment]]:
    found: list[list[Fragment]] = [[]]
    for token in inline.children or []:
        if token.type == "code_inline":
            found[-1].append(Fragment("code", token.content))
        elif token.type == "link_open":
            found[-1].append(Fragment("hint", f" `{unquote(str(token.attrs['href']))}` "))
        elif token.type in ("softbreak", "hardbreak", "text"):
            first, *others = _SENTENCE_END.split(token.content or " ")
            if token.type != "text" and found[-1] and str(found[-1][-1]).endswith((".", "!", "?")):
                others = [""]
            found[-1].append(Fragment("prose", first + " " * bool(others)))
            found += [[Fragment("prose", sentence)] for sentence in others]
    return found


def _statement(fragments: list[Fragment], names: Names) -> Statement:
    statement, text = Statement(), ""
    for fragment, after in zip(fragments, [*fragments[1:], Fragment("prose", "")], strict=False):
        if fragment.kind != "code":
            text += fragment.text
        elif _is_a_reference(fragment.text, text, after.text, names):
            fragment = Fragment("prose", str(fragment))
            text += fragment.text
        else:
            lead = next((c for c in citations_in(fragment.text, names) if not c.start), None)
            stop = lead.stop if lead else 0  # as in `a.py:12: return None`
            text += f"`{fragment.text[:stop]}`{_CODE}" if stop else _CODE
            statement.quotes.append(
                fragment.text[stop:].lstrip(" :—(").rstrip(")") if stop else fragment.text
            )
        statement.fragments.append(fragment)
    cited = citations_in(text, names)
    statement.cited = [span for each in cited for span in each.spans]
    statement.has_words = _has_words(text, cited)
    return statement


def _is_a_reference(code: str, before: str, after: str, names: Names) -> bool:
    """Whether text in backticks is no code, but a path, a citation or a part of one."""
    if names.candidates(code) or names.is_folder(code) or re.fullmatch(r"[:L]\d[\dL\W]*", code):
        return True
    if names.looks_like_a_file(code):
        return starts_with_lines(after) or bool(re.search(r"\d (?:of|in) $", before[-8:]))
    context = "chunk " * before[-6:].lower().endswith("chunk ")
    cited = citations_in(context + code, names)
    return bool(cited) and not _has_words(context + code, cited)


def _has_words(text: str, cited: list[Cited]) -> bool:
    stops, starts = [0, *(each.stop for each in cited)], [*(each.start for each in cited), None]
    rest = "".join(text[stop:start] for stop, start in zip(stops, starts, strict=True))
    return _CODE in rest or any(map(str.isalpha, rest.replace("file://", "").replace("F:", "")))
