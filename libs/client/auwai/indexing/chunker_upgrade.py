"""When a new chunker version cuts an unchanged file differently, knowledge follows its lines.

Findings and claims need no help here: their anchors find the lines in whichever chunk has them.
"""

from auwai.checkout.spans import Chunk, in_chunk, in_file
from auwai.ledger import Ledger, chunks, facts, reads


def carry_over(ledger: Ledger, departed: list[Chunk]) -> None:
    for old in departed:
        for reader, _, ranges in reads.of_chunks(ledger, [old.chunk_id]):
            for span in in_file(old, ranges):
                reads.record_span(ledger, reader, span)
        for fact in facts.of_chunks(ledger, [old.chunk_id]):
            if fact.source == "agent" and fact.principal is None:
                (span,) = in_file(old, [(fact.start_line, fact.end_line)])
                new = chunks.overlapping(ledger, span)[0]
                first, last = in_chunk(new, span)
                body = fact.body._replace(start_line=first, end_line=last)
                facts.add(ledger, new, fact.author, body)
