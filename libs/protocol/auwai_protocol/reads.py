"""Who has read which lines of some chunks, by which a review is checked."""

from pydantic import Field

from auwai_protocol import limits
from auwai_protocol.fields import Id, Items, Model, RepoId


class ReadsQuery(Model):
    """Asks for the reads of some chunks."""

    repo_id: RepoId | None = None
    chunk_ids: Items[Id] = Field(max_length=limits.PAGE_ROWS)
    by: Id | None = None  # an author or a principal
    session: Id | None = None


class ChunkRead(Model):
    """What one author, under one principal, has had of a chunk in all its sessions."""

    chunk_id: str
    author: str
    principal: str
    lines: list[tuple[int, int]] | None  # from the chunk's first line. None stands for all.


class Reads(Model):
    """The reads of some chunks."""

    repo_id: str
    reads: list[ChunkRead]
