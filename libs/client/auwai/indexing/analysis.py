"""Everything that the index holds about one file, from one reading and one parse."""

import json
from bisect import bisect_right
from collections.abc import Callable, Sequence

from auwai.facts.extractor import extract
from auwai.indexing import prose, source
from auwai.indexing.chunker import LARGEST, chunk_file
from auwai.indexing.languages import grammar_for
from auwai.indexing.outline import Outline
from auwai.indexing.records import Analysis, File, Links, Piece, Task, Terms
from auwai.indexing.syntax import parse
from auwai.ledger.facts import words_in
from auwai.roles import says_generated
from auwai.search.terms import terms_in
from auwai_protocol import ids

_USES = ("call", "use", "base")


def analyse(task: Task, on_size: Callable[[int], None]) -> Analysis:
    try:
        data = source.read_bytes(task.path, task.location)
        on_size(len(data))
        lines = source.lines_in(task.path, data)
    except source.Skipped as skip:
        return Analysis(File(task.path, task.stamp, skipped=skip.reason), [])
    pieces = _pieces(task.path, lines, outline_of(task.path, lines, task.parse)) if lines else []
    file_id = ids.file_id(task.path, (piece.chunk.chunk_id for piece in pieces))
    file = File(task.path, task.stamp, source.digest(data), file_id, says_generated(lines))
    return Analysis(file, pieces)


def outline_of(path: str, lines: Sequence[str], with_grammar: bool = True) -> Outline:
    grammar = grammar_for(path, lines[0]) if with_grammar else None
    if grammar:
        return parse(grammar, lines, LARGEST)
    return prose.outline(path, lines, with_parser=with_grammar)


def _pieces(path: str, lines: list[str], outline: Outline) -> list[Piece]:
    cut = chunk_file(path, lines, outline)
    chunks = [chunk for chunk, _ in cut]
    starts = [chunk.start_line - 1 for chunk in chunks]
    imports: list[dict[str, None]] = [{} for _ in chunks]
    uses: list[dict[str, None]] = [{} for _ in chunks]
    names: list[list[str]] = [[] for _ in chunks]
    for kind, text, row, _ in outline.marks:
        if kind in _USES:
            uses[bisect_right(starts, row) - 1][text.rpartition(".")[2].rpartition(":")[2]] = None
        elif kind == "import":
            imports[bisect_right(starts, row) - 1][text] = None
    for each in outline.definitions:
        names[bisect_right(starts, each.row) - 1].append(each.name.rpartition(".")[2])

    comments: list[list[tuple[int, int]]] = [[] for _ in chunks]
    for first, column, last in outline.comments:
        indent = len(lines[first].encode()[:column].decode(errors="ignore"))
        for row in range(first, last + 1):
            at = bisect_right(starts, row) - 1
            comments[at].append((row - starts[at], indent * (row == first)))

    path_terms = terms_in(path)
    return [
        Piece(
            chunk,
            text,
            Terms(path_terms, terms_in(" ".join(names[at]) or chunk.symbol or ""), terms_in(text)),
            Links("\n".join(imports[at]), "\n".join(uses[at]), json.dumps(comments[at])),
            facts,
            [words_in(fact[2]) for fact in facts],
        )
        for at, ((chunk, text), facts) in enumerate(zip(cut, extract(outline, chunks), strict=True))
    ]
