"""`auwai search`: the best chunks for a query, with who has read them and what they found."""

import json
from typing import TYPE_CHECKING, NamedTuple

from auwai.errors import bounded
from auwai.ledger import Ledger, chunks
from auwai.ledger.chunks import Chunk
from auwai.search.candidates import candidates
from auwai.search.questions import Question, understand
from auwai.search.ranking import assess, rank
from auwai.search.terms import terms_in
from auwai.workspace import Workspace
from auwai_protocol import limits

if TYPE_CHECKING:
    from auwai.findings import Finding

PREVIEW_CHARS = 160


class Result(NamedTuple):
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


def search(workspace: Workspace, query: str, limit: int, within: str = ".") -> list[Result]:
    ledger, query = workspace.ledger, bounded("the query", query, limits.QUERY_CHARS)
    with ledger.reading():
        question = understand(ledger, query)
        files = candidates(workspace, question, within, limit)
        best = rank(assess(question, file) for file in files)[:limit]
        findings = _open_findings(ledger, [each.chunk for each in best])
        return [
            Result(
                chunk.chunk_id,
                chunk.path,
                chunk.start_line,
                chunk.end_line,
                symbol,
                round(score, 3),
                *_best_line(ledger, question, chunk, symbol),
                _readers(ledger, chunk),
                [finding for finding in findings if finding.touches(chunk)],
            )
            for score, chunk, symbol in best
        ]


def _best_line(
    ledger: Ledger, question: Question, chunk: Chunk, symbol: str | None
) -> tuple[int, str]:
    lines = chunks.lines_of(ledger, chunk)
    defining = ledger.column(
        "SELECT start_line - 1 FROM facts WHERE chunk_id = ? AND name = ?",
        *(chunk.chunk_id, symbol and symbol.rpartition(".")[2]),
    )

    def worth(row: int) -> float:
        terms = terms_in(lines[row])
        held = terms.split()
        found = sum(share for term, share in question.shares.items() if term in held)
        return found * (2 if row in defining else 1) + (question.phrase in terms)

    row = max(range(len(lines)), key=worth)
    return chunk.start_line + row, lines[row].strip()[:PREVIEW_CHARS]


def _readers(ledger: Ledger, chunk: Chunk) -> list[str]:
    """Here, and in the team as of the last pull. A chunk that has moved keeps its readers."""
    own = ledger.column(
        "SELECT author FROM chunks CROSS JOIN reads USING (chunk_id)"
        " WHERE content_id = ?2 AND (chunk_id = ?1 OR NOT current)",
        *chunk[:2],
    )
    team = ledger.column("SELECT readers FROM team_marks WHERE chunk_id = ?", chunk.chunk_id)
    return sorted(set(own).union(*map(json.loads, team)))


def _open_findings(ledger: Ledger, near: list[Chunk]) -> list["Finding"]:
    if not ledger.column("SELECT 1 FROM findings LIMIT 1"):
        return []
    from auwai.findings import open_findings_near

    return open_findings_near(ledger, near)
