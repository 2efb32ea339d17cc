"""The word index of extracted facts. A word has one row for all the chunks that came together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from auwai_ingest.merge.state import Merge
from auwai_ingest.tables.facts import FACT_WORDS, FactRow, FactWordRow
from auwai_protocol.slices import slices
from auwai_protocol.words import index_words_of_code

_BLOCK = 16_384  # a row's serials are all of one block, which says where to look for a serial
_WORDS_PER_QUERY = 1000


async def add(merge: Merge, rows: Iterable[FactRow]) -> None:
    """Of rows whose serials are the newest, in their order."""
    for _, of_block in _by_block(rows):
        serials = defaultdict(list)
        for row in of_block:
            for word in _words(row):
                serials[word].append(row.serial_no)
        await FACT_WORDS.add(
            merge.db, (FactWordRow.of(merge.repo_id, it, serials[it]) for it in sorted(serials))
        )


async def remove(merge: Merge, rows: Iterable[FactRow]) -> None:
    clauses = "WHERE repo_id = ? AND word IN ? AND serial_no >= ? AND serial_no < ?"
    for block, of_block in _by_block(sorted(rows)):
        words = {row.serial_no: _words(row) for row in of_block}
        for some in slices(sorted(set[str]().union(*words.values())), _WORDS_PER_QUERY):
            values = [merge.repo_id, some, min(words), (block + 1) * _BLOCK]
            near = await FACT_WORDS.select(merge.db, clauses, values)
            stale = [row for row in near if not words.keys().isdisjoint(row.serials)]
            left = ((row.word, [it for it in row.serials if it not in words]) for row in stale)
            await FACT_WORDS.delete(merge.db, stale)
            await FACT_WORDS.add(
                merge.db, (FactWordRow.of(merge.repo_id, word, rest) for word, rest in left if rest)
            )


def _by_block(rows: Iterable[FactRow]) -> Iterator[tuple[int, Iterator[FactRow]]]:
    return groupby(rows, lambda row: row.serial_no // _BLOCK)


def _words(row: FactRow) -> set[str]:
    return index_words_of_code(" ".join(row.texts))
