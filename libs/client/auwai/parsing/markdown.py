"""The headings of a Markdown file, as markdown-it's block parser finds them."""

from collections.abc import Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

_FRONT_MATTER_ENDS = {"---": ("---", "..."), "+++": ("+++",)}  # YAML and TOML
_MDX_COMMENT_ENDS = {"{/*": "*/", "<!--": "-->"}
_MOST_LINES = 100_000  # the parser takes over 100 bytes for each
_DEEPEST = 200  # The parser skips the rest of a file at this depth. A list takes two levels.


def headings(lines: Sequence[str], *, is_mdx: bool) -> list[tuple[int, str]]:
    """The row and title of each heading that has a title and is not in a block quote."""
    if len(lines) > _MOST_LINES:
        return []
    first = _front_matter_length(lines)
    parser, tokens = _parser(is_mdx), _HeadingTokens()
    # The core rules are not run: they parse inline text, and take a lone CR for a new row.
    parser.block.parse("\n".join([*lines[first:], ""]).replace("\r", " "), parser, {}, tokens)
    return [
        (first + title.map[0], " ".join(map(str.strip, title.content.split("\n"))))
        for title in tokens
        if title.map and title.content
    ]


class _HeadingTokens(list[Token]):
    """Keeps only the tokens that hold titles: all those of a long list would take gigabytes."""

    _quotes = 0
    _is_title = False

    def append(self, token: Token) -> None:
        if self._is_title:
            super().append(token)
        elif token.tag == "blockquote":
            self._quotes += token.nesting
        self._is_title = token.type == "heading_open" and not self._quotes


def _front_matter_length(lines: Sequence[str]) -> int:
    if ends := _FRONT_MATTER_ENDS.get(lines[0].rstrip()):
        return next((row + 1 for row in range(1, len(lines)) if lines[row].rstrip() in ends), 0)
    return 0


@cache
def _parser(is_mdx: bool) -> MarkdownIt:
    # Without the table rule, a table with `---` under it would be a heading.
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable("table")
    if is_mdx:  # where text between tags is Markdown, however it is indented
        parser.disable("code")
        parser.block.ruler.at("html_block", _skip_mdx_comment, {"alt": ["paragraph"]})
    return parser


def _skip_mdx_comment(state: StateBlock, first: int, stop: int, only_asking: bool) -> bool:
    start = state.bMarks[first] + state.tShift[first]
    for opening, end in _MDX_COMMENT_ENDS.items():
        if state.src.startswith(opening, start):
            if not only_asking:
                state.line = first + 1
                while state.line < stop and end not in state.src[start : state.bMarks[state.line]]:
                    start = state.bMarks[state.line]
                    state.line += 1
            return True
    return False
