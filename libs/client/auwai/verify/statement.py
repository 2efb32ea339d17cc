"""One statement of an answer: its wording, and what it cites and quotes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from auwai.checkout.spans import Span

Stance = Literal[
    "block",  # a listing below the sentence
    "called",  # "it calls `x`"
    "stated",  # "it returns `x`", "line 3: `x`"
    "located",  # "`x` (line 3)"
    "plain",
    "condition",  # "when `x`"
    "example",  # "such as `x`", "instead of `x`", a block with a proposed fix
]


class Fragment(NamedTuple):
    """A run of a statement that is all prose, or all code."""

    kind: Literal["prose", "code", "hint"]  # a hint is not shown, but bears on what is cited
    text: str

    def __str__(self) -> str:
        return {"prose": self.text, "code": f"`{self.text}`", "hint": ""}[self.kind]


class Code(NamedTuple):
    """Text in backticks or in a block, which is either a quote or only a mention."""

    text: str
    stance: Stance


@dataclass
class Statement:
    """A sentence or a table's row, with what it cites and quotes."""

    fragments: list[Fragment] = field(default_factory=list)
    cited: list[Span] = field(default_factory=list)
    code: list[Code] = field(default_factory=list)  # inline, and the blocks below it
    warnings: list[str] = field(default_factory=list)  # of phrases that may be citations

    @property
    def quotes(self) -> list[str]:
        return [each.text for each in self.code]

    def wording(self, show: Callable[[Fragment], str] = str) -> str:
        return " ".join("".join(map(show, self.fragments)).split())
