"""How a team is told which of a claim's quotes is wrong, though code stays on this machine."""

from collections.abc import Callable
from typing import NamedTuple

from auwai.verify.statement import Fragment, Statement
from auwai_protocol import limits
from auwai_protocol.note_text import HIDDEN


class SharedMisquote(NamedTuple):
    """A wrong quote, by its place among those of its sentence, or else of the blocks below that."""

    number: int
    quotes: int
    is_block: bool
    name: str | None  # if the shared text has it too


def shared_misquotes(
    said: Statement, wrong: list[str], shared_form: Callable[[Fragment], str]
) -> list[SharedMisquote]:
    inline = [it.text.strip() for it in said.fragments if it.kind == "code"]
    blocks = [it.strip() for it in said.quotes if it.strip() not in inline]
    found = []
    for quote in wrong[: limits.QUOTES_PER_PART]:
        is_block = quote not in inline
        is_named = not is_block and shared_form(Fragment("code", quote)) != HIDDEN
        peers, name = blocks if is_block else inline, quote if is_named else None
        found.append(SharedMisquote(peers.index(quote) + 1, len(peers), is_block, name))
    return found
