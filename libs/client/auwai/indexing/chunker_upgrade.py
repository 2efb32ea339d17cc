"""When a new chunker version cuts an unchanged file differently, reads follow their lines.

Notes and claims need no help here: their anchors find the lines in whichever chunk has them.
"""

from auwai.checkout.spans import Chunk, in_file
from auwai.ledger import Ledger, reads


def carry_over(ledger: Ledger, departed: list[Chunk]) -> None:
    for old in departed:
        for reader, _, ranges, confirmed in reads.of_chunks(ledger, [old.chunk_id]):
            for span in in_file(old, ranges):
                reads.record_span(ledger, reader, span)
            for span in in_file(old, confirmed):
                reads.record_span(ledger, reader, span, is_confirmed=True)
