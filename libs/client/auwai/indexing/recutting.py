"""When a new chunker version cuts an unchanged file differently, knowledge follows its lines.

Findings and claims need no help here: their anchors find the lines in whichever chunk has them.
"""

from auwai.ledger import Ledger, chunks, facts, reads
from auwai.ledger.chunks import Chunk


def carry_over(ledger: Ledger, departed: list[Chunk]) -> None:
    for old in departed:
        for reader, _, ranges in reads.history(ledger, "chunk_id = ?", old.chunk_id):
            for span in reads.in_file(old, ranges):
                for new in chunks.overlapping(ledger, span):
                    reads.record(ledger, reader, new, span)
        for fact in facts.of_chunk(ledger, old.chunk_id):
            if fact.source == "agent" and fact.principal is None:
                (span,) = reads.in_file(old, [(fact.start_line, fact.end_line)])
                new = chunks.overlapping(ledger, span)[0]
                first, last = reads.in_chunk(new, span)
                statement = fact.statement._replace(start_line=first, end_line=last)
                facts.add(ledger, new, fact.author, statement)
