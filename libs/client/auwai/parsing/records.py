"""What is found in a file, in the form in which the ledger stores it."""

from collections.abc import Sequence
from typing import NamedTuple

from auwai.checkout.spans import Chunk

# A fact's key, kind, text, first and last lines, and the name that it defines. A plain tuple is
# pickled several times faster than a named one.
FactRow = tuple[str, str, str, int, int, str]


class File(NamedTuple):
    """A file of the checkout. It has either a `file_id` or a reason to be `skipped`."""

    path: str
    stamp: str
    digest: str = ""  # of its bytes
    file_id: str | None = None
    generated: bool = False  # by its own account
    skipped: str | None = None
    notice: str | None = None  # why its text may not be what its author sees
    language: str | None = None  # the grammar that has parsed it


class Terms(NamedTuple):
    """The search terms of a chunk."""

    path: str
    names: str  # of what the chunk defines
    text: str


class Links(NamedTuple):
    """Where a chunk's comments and definitions lie."""

    comments: str  # JSON: the row and column in the chunk of each line's comment
    extents: str  # JSON: by a definition's line, its first and last, if they are not its fact's


class ParsedChunk(NamedTuple):
    """A chunk with its text, and all that is indexed about it."""

    chunk: Chunk
    text: str
    terms: Terms
    links: Links
    facts: list[FactRow]
    fact_words: str  # by which they are found


class ParsedFile(NamedTuple):
    """A file with its chunks. One that is skipped or has gone has none."""

    file: File
    chunks: list[ParsedChunk]
    former: Sequence[Chunk] = ()  # as chunker version 1 cuts it, if that is not the same
