"""How chunker version 1 cuts a file. Teammates may still run it, and read its chunks."""

from collections.abc import Sequence

from auwai.checkout.spans import Chunk
from auwai.parsing import prose
from auwai.parsing.chunker import LARGEST, chunk_file
from auwai.parsing.languages import Grammar, first_grammar_for
from auwai.parsing.syntax import parse


def former_cut(path: str, lines: Sequence[str], now: Grammar, cut: list[Chunk]) -> list[Chunk]:
    """Empty if it gives the same chunks as `cut`, which today's grammar has made."""
    then = first_grammar_for(path, lines[0])
    if then == now or (then and then.parser is now.parser and _shows_all(now, lines)):
        return []
    outline = parse(then, lines, LARGEST) if then else prose.outline(path, lines, with_parser=True)
    former = [chunk for chunk, _ in chunk_file(path, lines, outline)]
    return [] if [it.chunk_id for it in former] == [it.chunk_id for it in cut] else former


def _shows_all(grammar: Grammar, lines: Sequence[str]) -> bool:
    data = "\n".join([*lines, ""]).encode()
    return grammar.view(data) == data
