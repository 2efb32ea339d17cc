"""Queries of what the team knows, and their answers. Answers give lines of the file."""

from typing import Literal

from pydantic import Field

from auwai_protocol import limits
from auwai_protocol.fields import Id, Kind, Model, RepoId, omitted_if_none
from auwai_protocol.paging import Page, PageQuery
from auwai_protocol.terms import ClaimStatus, FactSource, FindingStatus, Severity


class OrderedQuery(PageQuery):
    order: Literal["oldest", "newest"] = "oldest"


class ChunkQuery(PageQuery):
    snapshot: Id | None = None
    chunk_id: Id | None = None


class TextQuery(ChunkQuery):
    query: str = Field(default="", max_length=limits.QUERY_CHARS)


class FactsQuery(TextQuery):
    kind: Kind | None = None
    include_stale: bool = False


class FindingsQuery(TextQuery, OrderedQuery):
    finding_id: Id | None = None
    author: Id | None = None
    status: FindingStatus | None = None
    severity: Severity | None = None


class SetFindingStatus(Model):
    repo_id: RepoId
    finding_id: Id
    status: FindingStatus


class FindingState(Model):
    finding_id: str
    status: FindingStatus
    status_version: int


class ClaimsQuery(ChunkQuery):
    answer_id: Id | None = None
    status: ClaimStatus | None = None


class CoverageQuery(Model):
    repo_id: RepoId | None = None
    snapshot: Id | None = None
    by: Literal["directory", "file"] | None = None


class _Authored(Model):
    repo_id: str
    snapshot: str  # the one it was recorded at
    author: str
    principal: str


class Fact(_Authored):
    fact_key: str
    revision: int
    kind: str
    text: str
    source: FactSource
    chunk_id: str
    path: str
    start_line: int
    end_line: int
    stale: bool
    first_seen: str
    last_seen: str


class Finding(_Authored):
    finding_id: str
    text: str
    severity: Severity
    status: FindingStatus
    chunk_id: str | None
    path: str | None
    start_line: int | None
    end_line: int | None
    stale: bool
    created_at: str


class Citation(Model):
    path: str
    start_line: int
    end_line: int
    status: ClaimStatus
    chunk_id: str | None
    stale: bool


class Claim(_Authored):
    claim_id: str
    answer_id: str
    text: str
    status: ClaimStatus
    chunk_ids: list[str]
    citations: list[Citation]
    created_at: str


class Plan(_Authored):
    plan_id: str
    pack: str
    context_window: int
    chunker_version: int
    segments: int
    chunks: int
    tokens: int
    created_at: str


class Snapshot(_Authored):
    chunker_version: int
    commit: str | None
    branch: str | None
    dirty: bool
    default_branch: bool
    published_at: str


class Repo(Model):
    repo_id: str
    default_snapshot: str | None
    revision: str  # changes when its knowledge does


class _Counts(Model):
    total_chunks: int
    read_chunks: int
    complete_chunks: int
    covered_chunks: int
    semantic_coverage: float


class DirectoryCoverage(_Counts):
    directory: str


class FileCoverage(Model):
    path: str
    tokens: int
    read_tokens: int
    complete_tokens: int
    covered_tokens: int
    open_findings: int


class Coverage(_Counts):
    repo_id: str
    snapshot: str
    directories: list[DirectoryCoverage] | None = omitted_if_none()
    files: list[FileCoverage] | None = omitted_if_none()


class Facts(Page):
    facts: list[Fact]


class Findings(Page):
    findings: list[Finding]


class Claims(Page):
    claims: list[Claim]


class Plans(Page):
    plans: list[Plan]


class Snapshots(Page):
    snapshots: list[Snapshot]


class Repos(Page):
    repos: list[Repo]
