"""`auwai search`: the best chunks for a query, with who has read them and what they found."""

from typing import TYPE_CHECKING, NamedTuple

from auwai.arguments import bounded
from auwai.checkout.spans import Chunk
from auwai.ledger import Ledger, chunks, credit, definitions, findings, reads, team
from auwai.parsing.terms import terms_in
from auwai.references.symbols import preview
from auwai.search.candidates import candidates
from auwai.search.questions import Question, understand
from auwai.search.ranking import assess, rank
from auwai.workspace import Workspace
from auwai_protocol import limits

if TYPE_CHECKING:
    from auwai.findings.finding import Finding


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


def search(workspace: Workspace, query: str, limit: int, within: str = ".") -> list[SearchResult]:
    ledger, query = workspace.ledger, bounded("the query", query, limits.QUERY_CHARS)
    with ledger.reading():
        question = understand(ledger, query)
        files = candidates(workspace, question, within, limit)
        best = rank(assess(question, file) for file in files)[:limit]
        nearby = _open_findings(ledger, [each.chunk for each in best])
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
            )
            for score, chunk, symbol in best
        ]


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
        held = terms.split()
        found = sum(share for term, share in question.shares.items() if term in held)
        return found * (2 if row in defining else 1) + (question.phrase in terms)

    row = max(range(len(lines)), key=worth)
    return chunk.start_line + row, preview(lines[row])


def _readers(ledger: Ledger, chunk: Chunk) -> list[str]:
    """Who has read the chunk: here, and in the team as of the last pull."""
    own = {read.reader.author for read in reads.of_chunks(ledger, credit.sources(ledger, chunk))}
    theirs = team.readers(ledger, credit.sources(ledger, chunk, of_team=True))
    return sorted(own.union(*theirs.values()))


def _open_findings(ledger: Ledger, near: list[Chunk]) -> list["Finding"]:
    if not findings.count_open(ledger):
        return []
    from auwai.findings.nearby import open_findings_near  # slow to load

    return open_findings_near(ledger, near)
