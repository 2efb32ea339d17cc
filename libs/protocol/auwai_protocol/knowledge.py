"""Queries of what the team knows, and their answers. Answers give lines of the file."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from auwai_protocol import limits
from auwai_protocol.fields import FilePath, Id, Kind, Label, Model, RepoId, omitted_if_none
from auwai_protocol.paging import Page, PageQuery
from auwai_protocol.payloads import Misquote
from auwai_protocol.terms import (
    ClaimStatus,
    FactSource,
    FindingKind,
    FindingStatus,
    NoteKind,
    ServiceFreshness,
    Severity,
)

_Words = Annotated[str, Field(max_length=limits.QUERY_CHARS)]
_WithCommas = BeforeValidator(lambda it: it.split(",") if isinstance(it, str) else it)


class AtSnapshot(Model):
    """Names a snapshot, or a branch for its latest one. With neither, it means the default."""

    snapshot: Id | None = None
    branch: Label | None = None

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if self.snapshot and self.branch:
            raise ValueError("branch: give it or a snapshot, not both")
        return self


class OrderedQuery(PageQuery):
    """Asks for a page of a list, from its oldest row or its newest."""

    order: Literal["oldest", "newest"] = "oldest"


class SnapshotsQuery(OrderedQuery):
    """Asks for a page of snapshots."""

    prefix: Id | None = None  # of its id, or of its commit's if it is clean
    branch: Label | None = None


class BranchesQuery(PageQuery):
    """Asks for a page of branches."""

    query: _Words = ""  # a part of the name


class ChunkQuery(PageQuery, AtSnapshot):
    """Asks for a page of a list that a snapshot or a chunk may narrow."""

    chunk_id: Id | None = None


class TextQuery(ChunkQuery):
    """Asks for a page of a list that words may narrow too."""

    query: _Words = ""


class FactsQuery(TextQuery):
    """Asks for a page of facts."""

    kind: Kind | None = None
    include_stale: bool = False


class FindingsQuery(TextQuery, OrderedQuery):
    """Asks for a page of findings."""

    finding_id: Id | None = None
    author: Id | None = None
    status: FindingStatus | None = None
    severity: Severity | None = None
    kind: FindingKind | None = None
    path: FilePath | None = None  # its file, or a folder above that
    freshness: Annotated[list[ServiceFreshness], _WithCommas] = []  # any of these
    search: _Words = ""  # as `query`, but of its path, its author and its id too


class NotesQuery(PageQuery, AtSnapshot):
    """Asks for a page of notes."""

    query: _Words = ""
    kind: NoteKind | None = None
    author: Id | None = None
    note_id: Id | None = None
    path: FilePath | None = None  # a file that it cites, or a folder above one
    findings: bool = True  # whether they are among the kinds
    question: _Words = ""  # then the answer is one page, the best fit first


class ClaimsQuery(ChunkQuery):
    """Asks for a page of claims."""

    answer_id: Id | None = None
    status: ClaimStatus | None = None


class CoverageQuery(AtSnapshot):
    """Asks for a snapshot's coverage, in all or also by directory, by file or by size."""

    repo_id: RepoId | None = None
    by: Literal["directory", "file", "size"] | None = None


class _Authored(Model):
    repo_id: str
    snapshot: str  # the one it was recorded at
    author: str
    principal: str


class Fact(_Authored):
    """A short statement about some lines, from the extractor or from an agent."""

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
    freshness: ServiceFreshness | None = None  # of an agent's fact
    first_seen: str
    last_seen: str


class Finding(_Authored):
    """Something that an agent or a person found, with its severity and status."""

    finding_id: str
    kind: FindingKind
    text: str
    severity: Severity
    status: FindingStatus
    fixed_elsewhere: bool  # it is resolved by a change that this snapshot lacks
    chunk_id: str | None  # the one in which it was recorded
    chunk_ids: list[str]  # all those that its lines are in now
    path: str | None
    start_line: int | None
    end_line: int | None
    freshness: ServiceFreshness
    stale: bool
    restored_by: str | None  # the principal whose copy this is, until its own writer sends it
    created_at: str


class Citation(Model):
    """The lines that a claim cites, and how they were judged."""

    path: str
    start_line: int
    end_line: int
    status: ClaimStatus
    chunk_id: str | None
    chunk_ids: list[str]
    freshness: ServiceFreshness
    stale: bool


class Claim(_Authored):
    """One statement of an answer, and how its citations were judged."""

    claim_id: str
    answer_id: str
    text: str
    status: ClaimStatus
    chunk_ids: list[str]
    citations: list[Citation]
    question: str | None
    misquotes: list[Misquote]
    freshness: ServiceFreshness
    created_at: str


class NoteCitation(Model):
    """Lines that a note rests on. A finding may name a file and no lines."""

    path: str
    start_line: int | None
    end_line: int | None
    chunk_id: str | None  # the one in which the lines began
    chunk_ids: list[str]
    freshness: ServiceFreshness
    stale: bool


class Dispute(Model):
    """An objection to a note."""

    text: str
    author: str
    principal: str
    created_at: str


class Note(_Authored):
    """Something that an agent wrote about code: an answer, a fact, a summary or a finding."""

    note_id: str
    kind: NoteKind
    question: str | None
    text: str
    severity: Severity | None  # of a note that is stored as a finding
    status: FindingStatus | None  # the same
    citations: list[NoteCitation]
    freshness: ServiceFreshness
    stale: bool
    restored_by: str | None
    disputes: list[Dispute]
    created_at: str


class Plan(_Authored):
    """The outline of a full read. Its jobs hold the segments."""

    plan_id: str
    pack: str
    context_window: int
    chunker_version: int
    segments: int
    chunks: int
    tokens: int
    created_at: str


class Snapshot(_Authored):
    """A published state of a repository's files."""

    chunker_version: int
    commit: str | None
    branch: str | None
    dirty: bool
    default_branch: bool
    branches: list[str]  # those whose latest snapshot it is
    published_at: str


class Branch(Model):
    """A branch, with its latest snapshot."""

    repo_id: str
    name: str
    snapshot: str
    commit: str | None
    dirty: bool  # no clean checkout of it has synced
    is_default: bool
    author: str
    principal: str
    updated_at: str


class Repo(Model):
    """A repository that the service knows."""

    repo_id: str
    default_snapshot: str | None
    pinned: bool = False  # an operator has chosen that snapshot
    revision: str  # changes when its knowledge does


class _Counts(Model):
    total_chunks: int
    read_chunks: int
    complete_chunks: int
    covered_chunks: int
    semantic_coverage: float


class DirectoryCoverage(_Counts):
    """The coverage of one directory, in chunks."""

    directory: str


class FileCoverage(Model):
    """The coverage of one file, in tokens."""

    path: str
    tokens: int
    read_tokens: int
    complete_tokens: int
    covered_tokens: int
    open_findings: int


class AreaCoverage(FileCoverage):
    """That of a large file, or of the rest of a folder, whose path is empty or ends in a slash."""

    files: int


class Coverage(_Counts):
    """How much of a snapshot the team has read."""

    repo_id: str
    snapshot: str
    directories: list[DirectoryCoverage] | None = omitted_if_none()
    files: list[FileCoverage] | None = omitted_if_none()
    areas: list[AreaCoverage] | None = omitted_if_none()


class Facts(Page):
    """One page of facts."""

    facts: list[Fact]


class Findings(Page):
    """One page of findings."""

    findings: list[Finding]


class Notes(Page):
    """One page of notes."""

    notes: list[Note]


class Claims(Page):
    """One page of claims."""

    claims: list[Claim]


class Plans(Page):
    """One page of plans."""

    plans: list[Plan]


class Snapshots(Page):
    """One page of snapshots."""

    snapshots: list[Snapshot]


class Branches(Page):
    """One page of branches."""

    branches: list[Branch]


class Repos(Page):
    """One page of repositories."""

    repos: list[Repo]
