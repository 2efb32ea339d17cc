"""Queries that sum up a repository, a file or an answer, for those who watch a team."""

from pydantic import Field

from auwai_protocol import limits
from auwai_protocol.fields import FilePath, Id, Items, Model, RepoId
from auwai_protocol.knowledge import AtSnapshot
from auwai_protocol.paging import Page, PageQuery
from auwai_protocol.terms import ClaimStatus, FindingStatus, ServiceFreshness, Severity


class SummaryQuery(AtSnapshot):
    """Asks for the counts of a repository's findings and claims."""

    repo_id: RepoId | None = None


class Summary(Model):
    """A repository's findings by status and severity, and its claims by status."""

    repo_id: str
    findings: dict[FindingStatus, dict[Severity, int]]
    fixed_elsewhere: dict[Severity, int]  # of the resolved ones, those that the snapshot still has
    finding_authors: list[str]
    claims: dict[ClaimStatus, int]


class ChunksQuery(AtSnapshot):
    """Asks for the chunks of one file of a snapshot."""

    repo_id: RepoId | None = None
    path: FilePath


class Reader(Model):
    """Someone who has read a chunk, in whole or in part."""

    author: str
    principal: str
    complete: bool
    read_at: str


class Chunk(Model):
    """A chunk of a file, with what the team knows of it."""

    chunk_id: str
    start_line: int
    end_line: int
    tokens: int
    read: bool
    complete: bool
    covered: bool
    about: str | None  # the extracted fact that spans most of it
    open_findings: int
    readers: list[Reader]


class Chunks(Model):
    """The chunks of one file of a snapshot."""

    repo_id: str
    snapshot: str
    chunks: list[Chunk]


class ChunkPathsQuery(AtSnapshot):
    """Asks which files some chunks are in."""

    repo_id: RepoId
    chunk_ids: Items[Id] = Field(max_length=10 * limits.PAGE_ROWS)


class ChunkPaths(Model):
    """By chunk id, the path of each that the snapshot has."""

    paths: dict[str, str]


class AnswersQuery(PageQuery, AtSnapshot):
    """Asks for a page of the answers that were checked."""

    status: ClaimStatus | None = None


class Answer(Model):
    """An answer that was checked, with its claims counted by status."""

    repo_id: str
    answer_id: str
    question: str | None
    text: str  # of its first claim, or its first with the status asked for
    claims: dict[ClaimStatus, int]
    freshness: ServiceFreshness  # of all the lines that they cite
    author: str
    principal: str
    created_at: str


class Answers(Page):
    """One page of answers."""

    answers: list[Answer]
