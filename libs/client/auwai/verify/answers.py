"""From a Markdown answer to its statements, each with what it cites and what it quotes."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from auwai.printable import stripped
from auwai.verify.citations import Cited, citations_in, starts_with_lines
from auwai.verify.directives import without_directives
from auwai.verify.file_names import NamedFile, files_in
from auwai.verify.loose_code import with_code_marked
from auwai.verify.names import Names
from auwai.verify.passages import Passage, passage_of
from auwai.verify.placing import Placer
from auwai.verify.sentences import is_label, sentences
from auwai.verify.stances import stance_of_block
from auwai.verify.statement import Code, Fragment, Stance, Statement
from auwai_protocol.note_text import NOTE_REFERENCE

__all__ = ["Fragment", "Statement", "statements"]

_LINES_HEADING = re.compile(r"\W*lines?(?:\(s\)| numbers?| range| no)?\W*", re.IGNORECASE)
_CURSOR_FENCE = re.compile(r"(\d+):(\d+):(.+)")
_CAPTION = re.compile(r"(?i)\s*(?:#|//|--|/\*|<!--|==) ?(?:(?:file|from|in|source|see):? )?")
_NOT_QUOTES = ("console", "diff", "mermaid", "suggestion")  # kinds of block


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return True  # nothing is rendered, and `file:` links cite files


def statements(markdown: str, names: Names) -> list[Statement]:
    """A statement is a sentence or a table's row. A heading or a label is one only if it cites."""
    # Without emphasis, so that `pkg/__init__.py` keeps its underscores.
    parser = _Parser("commonmark", {"html": False}).enable("table").disable("emphasis")
    # An answer may be piped from a terminal program, or pasted from a web page.
    plain = stripped(re.sub(r"\r\n?", "\n", markdown)).replace("\u00a0", " ")
    tokens = parser.parse(with_code_marked(without_directives(plain)))
    if len(tokens) == 1 and tokens[0].info.strip() in ("markdown", "md"):
        tokens = parser.parse(tokens[0].content)
    answer, placer = _Answer(names), Placer(names)
    for token in tokens:
        answer.read(token)
    for passage in answer.found:
        placer.place(passage.statement, passage.leads)
    return [passage.statement for passage in answer.found if _is_a_claim(passage)]


def _is_a_claim(passage: Passage) -> bool:
    wording = passage.statement.wording()
    if passage.cites or NOTE_REFERENCE.search(wording):
        return True
    return passage.has_words and not passage.is_title and not is_label(wording)


class _Answer:
    def __init__(self, names: Names) -> None:
        self._names = names
        self.found: list[Passage] = []
        self._last: Passage | None = None  # to which a block or a lone citation would belong
        self._block_stance: Stance = "block"  # by what the last sentence says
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
                self._cells.append([fragment for each in sentences(token) for fragment in each])
            case "inline":
                for sentence in sentences(token):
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
        passage, last = passage_of(fragments, self._names), self._last
        wording = passage.statement.wording()
        refers = passage.cites or NOTE_REFERENCE.search(wording)
        leads_on = self._in_title or (wording.rstrip("*").endswith(":") and last and last.cites)
        if last and refers and not passage.has_words and not leads_on:
            # As in "It does. (a.py:3)"
            last.statement.fragments += [Fragment("prose", " "), *passage.statement.fragments]
            last.leads += passage.leads
            last.cites |= passage.cites
        elif refers or passage.has_words:
            passage.is_title = self._in_title
            self.found.append(passage)
            self._last = passage if refers or not self._in_title else None
            self._block_stance = stance_of_block(wording)

    def _block(self, info: str, code: str) -> None:
        """It may say where it is from, after its fence or in a comment on its first line."""
        if info in _NOT_QUOTES:
            return
        if place := _CURSOR_FENCE.fullmatch(info):
            info = f"`{place[3]}:{place[1]}-{place[2]}`"
        leads = self._leads(info)
        first, _, rest = code.partition("\n")
        if caption := _CAPTION.match(first):
            own = self._leads(first[caption.end() :])
            if any(not lead.start for lead in own):
                leads, code = leads + own, rest
        cited = [lead for lead in leads if isinstance(lead, Cited)]
        if self._last is None or (cited and self._last.cites):
            self._last = Passage()
            self.found.append(self._last)
        statement = self._last.statement
        statement.fragments += [
            Fragment("prose", f" ({span})" if span.path else f" (line {str(span)[1:]})")
            for each in cited
            for span in each.spans
            if span.end_line
        ]
        statement.code.append(Code(code, "block" if cited else self._block_stance))
        self._last.leads += leads
        self._last.cites |= bool(cited)

    def _leads(self, text: str) -> list[NamedFile | Cited]:
        return [*files_in(text, self._names), *citations_in(text, self._names)]
