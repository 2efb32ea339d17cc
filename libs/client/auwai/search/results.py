"""`auwai search`: the best chunks for a query, with who has read them and what they found."""

from typing import TYPE_CHECKING, NamedTuple

from auwai.arguments import bounded
from auwai.checkout.spans import Chunk
from auwai.ledger import Ledger, chunks, credit, definitions, findings, notes, reads, team
from auwai.parsing.terms import terms_in, words_of
from auwai.references.symbols import preview
from auwai.search.candidates import candidates
from auwai.search.questions import Question, understand
from auwai.search.ranking import assess, rank
from auwai.workspace import Workspace
from auwai_protocol import limits

_NOTED_RESULTS, _MOST_NOTES, _NOTE_BYTES = 10, 3, 300

if TYPE_CHECKING:
    from auwai.findings.finding import Finding
    from auwai.notes.excerpts import Size
    from auwai.notes.note import Note


class SearchResult(NamedTuple):
    """A chunk that fits the query, with who has read it and what they found."""

    chunk_id: str
    path: str
    start_line: int
    end_line: int
    symbol: str | None
    score: float
    line: int  # the one that matches best
    preview: str
    readers: list[str]
    findings: list["Finding"]  # the open ones
    notes: list["Note"]  # of other kinds, in brief. Each is given with its first result only.


def search(
    workspace: Workspace, query: str, limit: int, within: str, size: "Size | None"
) -> list[SearchResult]:
    """`size` measures a note. Without it, the results have none."""
    ledger, query = workspace.ledger, bounded("the query", query, limits.QUERY_CHARS)
    with ledger.reading():
        question = understand(ledger, query)
        files = candidates(workspace, question, within, limit)
        best = rank(assess(question, file) for file in files)[:limit]
        best = [each for each in best if _spells_out(ledger, question, each.chunk)] or best
        hits = [each.chunk for each in best]
        nearby, noted = (
            _open_findings(workspace, hits),
            _notes(workspace, hits, size) if size else {},
        )
        return [
            SearchResult(
                chunk.chunk_id,
                chunk.path,
                chunk.start_line,
                chunk.end_line,
                symbol,
                round(score, 3),
                *_best_line(ledger, question, chunk, symbol),
                _readers(ledger, chunk),
                [finding for finding in nearby if finding.touches(chunk)],
                noted.get(chunk, []),
            )
            for score, chunk, symbol in best
        ]


def _spells_out(ledger: Ledger, question: Question, chunk: Chunk) -> bool:
    """Whether the query is a name of several words, and the chunk has it in some letter case.

    Beside such a chunk, one that has only some of the words is noise.
    """
    words = words_of((question.symbol or "").rpartition(".")[2])
    if len(words) < 2 or question.may_be_quote:
        return False
    text = "\n".join([chunk.path, *chunks.lines_of(ledger, chunk)])
    return "".join(words) in text.casefold().replace("_", "").replace("-", "")


def _best_line(
    ledger: Ledger, question: Question, chunk: Chunk, symbol: str | None
) -> tuple[int, str]:
    lines = chunks.lines_of(ledger, chunk)
    name, defined = (
        symbol and symbol.rpartition(".")[2],
        definitions.of_chunk(ledger, chunk.chunk_id),
    )
    defining = {each.start_line - chunk.start_line for each in defined if each.name == name}

    def worth(row: int) -> float:
        terms = terms_in(lines[row])
        found = question.share_in(terms.split())
        return found * (2 if row in defining else 1) + (question.phrase in terms)

    row = max(range(len(lines)), key=worth)
    return chunk.start_line + row, preview(lines[row])


def _readers(ledger: Ledger, chunk: Chunk) -> list[str]:
    """Who has read the chunk: here, and in the team as of the last pull."""
    own = {read.reader.author for read in reads.of_chunks(ledger, credit.sources(ledger, chunk))}
    theirs = team.readers(ledger, credit.sources(ledger, chunk, of_team=True))
    return sorted(own.union(*theirs.values()))


def _open_findings(workspace: Workspace, near: list[Chunk]) -> list["Finding"]:
    if not findings.any_may_be_open(workspace.ledger):
        return []
    from auwai.findings.nearby import open_findings_near  # slow to load

    found = open_findings_near(workspace.ledger, near)
    return [it for it in found if workspace.config.notes.offers(it.author, it.principal)]


def _notes(workspace: Workspace, hits: list[Chunk], size: "Size") -> dict[Chunk, list["Note"]]:
    if not notes.exist(workspace.ledger):
        return {}
    from auwai.notes.nearby import notes_on, on_lines

    noted: dict[Chunk, list[Note]] = {}
    shown = set[str]()
    for chunk in hits[:_NOTED_RESULTS]:
        for note in notes_on(workspace, [chunk.span], 2) if len(shown) < _MOST_NOTES else ():
            if note.stored.note_id not in shown and len(shown) < _MOST_NOTES:
                shown.add(note.stored.note_id)
                noted.setdefault(chunk, []).append(on_lines(note, [chunk.span], size, _NOTE_BYTES))
    return noted
