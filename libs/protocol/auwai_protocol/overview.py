"""Queries that sum up a repository, a file or an answer, for those who watch a team."""

from auwai_protocol.fields import FilePath, Id, Model, RepoId
from auwai_protocol.paging import Page, PageQuery
from auwai_protocol.terms import ClaimStatus, FindingStatus, Severity


class SummaryQuery(Model):
    repo_id: RepoId | None = None


class Summary(Model):
    repo_id: str
    findings: dict[FindingStatus, dict[Severity, int]]
    claims: dict[ClaimStatus, int]


class ChunksQuery(Model):
    repo_id: RepoId | None = None
    snapshot: Id | None = None
    path: FilePath


class Reader(Model):
    author: str
    principal: str
    complete: bool
    read_at: str


class Chunk(Model):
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
    repo_id: str
    snapshot: str
    chunks: list[Chunk]


class AnswersQuery(PageQuery):
    status: ClaimStatus | None = None


class Answer(Model):
    repo_id: str
    answer_id: str
    text: str  # of its first claim, or its first with the status asked for
    claims: dict[ClaimStatus, int]
    author: str
    principal: str
    created_at: str


class Answers(Page):
    answers: list[Answer]
