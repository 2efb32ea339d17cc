"""What passes between the indexer and the processes that parse for it."""

from typing import NamedTuple

from auwai.ledger.chunks import Chunk

# A `Statement`, and the name that it defines. A plain tuple is pickled several times faster.
FactRow = tuple[str, str, str, int, int, str]


class Task(NamedTuple):
    path: str
    location: str  # to open
    stamp: str
    parse: bool = True


class File(NamedTuple):
    path: str
    stamp: str
    digest: str = ""  # of its bytes
    file_id: str | None = None
    generated: bool = False  # by its own account
    skipped: str | None = None


class Terms(NamedTuple):
    path: str
    names: str  # of what the chunk defines
    text: str


class Links(NamedTuple):
    imports: str  # one to a line
    uses: str  # the same
    comments: str  # JSON: the row and column in the chunk of each line's comment


class Piece(NamedTuple):
    chunk: Chunk
    text: str
    terms: Terms
    links: Links
    facts: list[FactRow]
    fact_words: list[str]  # by which each is found


class Analysis(NamedTuple):
    file: File
    pieces: list[Piece]
