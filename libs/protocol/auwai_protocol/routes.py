"""The API as one table. The gateway serves it, ingest and jobs answer it, the client calls it."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from auwai_protocol import (
    changes,
    events,
    jobs,
    knowledge,
    note_requests,
    overview,
    reads,
    triage,
    viewing,
)
from auwai_protocol.errors import ApiError, ErrorCode
from auwai_protocol.fields import Model
from auwai_protocol.paging import PageQuery
from auwai_protocol.terms import Scope

Request = TypeVar("Request", bound=Model)
Answer = TypeVar("Answer", bound=Model)


@dataclass(frozen=True, eq=False)
class Route(Generic[Request, Answer]):
    """One route of the API: its address, its request and answer, and who may call it."""

    method: Literal["GET", "POST"]
    path: str
    request: type[Request]
    answer: type[Answer]
    scopes: tuple[Scope, ...] = ()  # any one of them admits; none means that any token does
    status: int = 200


def folded(name: str) -> str:
    """In lower case, if it is ASCII. Other letters fold into those: the Kelvin sign becomes a k."""
    return name.lower() if name.isascii() else name


class Caller(Model):
    """Who the gateway found the caller to be."""

    principal: str
    repos: tuple[str, ...] | None  # None for all
    in_any_case: tuple[str, ...] = ()  # those of them that a request may spell as it likes

    def may_use(self, repo_id: str) -> bool:
        return self.repos is None or repo_id in self.repos or folded(repo_id) in self.in_any_case

    def require(self, repo_id: str) -> None:
        if not self.may_use(repo_id):
            raise ApiError("forbidden", "this token has no access to that repository")

    def scope(self, repo_id: str | None) -> tuple[str, ...] | None:
        """The repositories that a request is about: the one it names, else the caller's."""
        return self.repos if repo_id is None else (repo_id,)


class Nothing(Model):
    """The request of a route that takes no fields."""


class PartHealth(Model):
    """What ingest or jobs tells the gateway about its stores."""

    schema_version: int
    database: str
    queue: str | None = None
    trouble: str | None = None  # a fault that the part is working round


class Health(Model):
    """The service's version, and the stores that it runs on."""

    ok: bool
    service: str
    version: str
    schema_version: int
    database: str
    queue: str


class PartMetrics(Model):
    """The metrics of ingest or of jobs, for the gateway to join with its own."""

    text: str  # in Prometheus's format


class Problem(Model):
    """Why a request failed: a code for programs, and a message for people."""

    code: ErrorCode
    message: str


class ErrorAnswer(Model):
    """The body of every error."""

    error: Problem


_READ: tuple[Scope, ...] = ("read",)
_WRITE: tuple[Scope, ...] = ("write",)
_JOBS: tuple[Scope, ...] = ("jobs",)

HEALTH = Route("GET", "/health", Nothing, Health)

SYNC = Route("POST", "/v1/sync", events.SyncRequest, events.SyncAnswer, _WRITE)
FACTS = Route("GET", "/v1/facts", knowledge.FactsQuery, knowledge.Facts, _READ)
FINDINGS = Route("GET", "/v1/findings", knowledge.FindingsQuery, knowledge.Findings, _READ)
NOTES = Route("GET", "/v1/notes", knowledge.NotesQuery, knowledge.Notes, _READ)
CLAIMS = Route("GET", "/v1/claims", knowledge.ClaimsQuery, knowledge.Claims, _READ)
COVERAGE = Route("GET", "/v1/coverage", knowledge.CoverageQuery, knowledge.Coverage, _READ)
CHANGES = Route("GET", "/v1/changes", changes.ChangesQuery, changes.Changes, _READ)
REPOS = Route("GET", "/v1/repos", PageQuery, knowledge.Repos, _READ)
SNAPSHOTS = Route("GET", "/v1/snapshots", knowledge.SnapshotsQuery, knowledge.Snapshots, _READ)
BRANCHES = Route("GET", "/v1/branches", knowledge.BranchesQuery, knowledge.Branches, _READ)
PLANS = Route("GET", "/v1/plans", knowledge.OrderedQuery, knowledge.Plans, _READ)
SUMMARY = Route("GET", "/v1/summary", overview.SummaryQuery, overview.Summary, _READ)
CHUNKS = Route("GET", "/v1/chunks", overview.ChunksQuery, overview.Chunks, _READ)
ANSWERS = Route("GET", "/v1/answers", overview.AnswersQuery, overview.Answers, _READ)
# A POST, since a change may have more chunks than a URL can name.
READS = Route("POST", "/v1/reads/lookup", reads.ReadsQuery, reads.Reads, _READ)
CHUNK_FACTS = Route("POST", "/v1/facts/lookup", changes.ChunkFactsQuery, changes.ChunkFacts, _READ)
SET_FINDING_STATUS = Route(
    "POST", "/v1/findings/status", triage.SetFindingStatus, triage.FindingState, _WRITE
)
EDIT_FINDING = Route("POST", "/v1/findings/edit", triage.EditFinding, triage.FindingState, _WRITE)
COMMENT_ON_FINDING = Route(
    "POST", "/v1/findings/comment", triage.CommentOnFinding, triage.FindingState, _WRITE
)
FINDING = Route(
    "GET", "/v1/findings/{finding_id}", triage.FindingQuery, triage.FindingDetail, _READ
)
NOTE_PLACES = Route(
    "GET", "/v1/notes/places", note_requests.NotePlacesQuery, note_requests.NotePlaces, _READ
)
DISPUTE_NOTE = Route(
    "POST", "/v1/notes/dispute", note_requests.DisputeNote, note_requests.NoteTaken, _WRITE
)
RETRACT_NOTE = Route(
    "POST", "/v1/notes/retract", note_requests.RetractNote, note_requests.NoteTaken, _WRITE
)
CHUNK_PATHS = Route(
    "POST", "/v1/chunks/paths", overview.ChunkPathsQuery, overview.ChunkPaths, _READ
)

LIST_JOBS = Route("GET", "/v1/jobs", jobs.JobsQuery, jobs.Jobs, _JOBS + _READ)
COUNT_JOBS = Route("GET", "/v1/jobs/counts", jobs.JobCountsQuery, jobs.JobCounts, _JOBS + _READ)
GET_JOB = Route("GET", "/v1/jobs/{job_id}", jobs.NamedJob, jobs.OneJob, _JOBS + _READ)
CREATE_JOBS = Route("POST", "/v1/jobs", jobs.CreateJobs, jobs.CreatedJobs, _JOBS, status=201)
CLAIM_JOB = Route("POST", "/v1/jobs/claim", jobs.ClaimJob, jobs.MaybeJob, _JOBS)
COMPLETE_JOB = Route("POST", "/v1/jobs/{job_id}/complete", jobs.CompleteJob, jobs.OneJob, _JOBS)
HEARTBEAT = Route("POST", "/v1/jobs/{job_id}/heartbeat", jobs.Heartbeat, jobs.OneJob, _JOBS)
RELEASE_JOB = Route("POST", "/v1/jobs/{job_id}/release", jobs.HeldJob, jobs.OneJob, _JOBS)
RETRY_JOB = Route("POST", "/v1/jobs/{job_id}/retry", jobs.NamedJob, jobs.OneJob, _JOBS)
CANCEL_JOB = Route("POST", "/v1/jobs/{job_id}/cancel", jobs.NamedJob, jobs.OneJob, _JOBS)

# The gateway answers these itself.
ACCESS = Route("GET", "/v1/access", viewing.AccessQuery, viewing.Access, _READ)
MARKDOWN = Route("POST", "/v1/markdown", viewing.MarkdownTexts, viewing.MarkdownTrees, _READ)
SIGN_IN_METHODS = Route("GET", "/v1/sign-in", Nothing, viewing.SignInMethods)
START_SIGN_IN = Route("GET", "/v1/sign-in/start", viewing.StartSignIn, viewing.SignInAddress)
FINISH_SIGN_IN = Route("POST", "/v1/sign-in/finish", viewing.FinishSignIn, viewing.SignedIn)

INGEST_ROUTES = (
    *(SYNC, FACTS, FINDINGS, NOTES, CLAIMS, COVERAGE, CHANGES, REPOS, SNAPSHOTS, PLANS),
    *(SUMMARY, CHUNKS, ANSWERS, READS, BRANCHES, CHUNK_FACTS),
    *(SET_FINDING_STATUS, EDIT_FINDING, COMMENT_ON_FINDING, FINDING),
    *(NOTE_PLACES, DISPUTE_NOTE, RETRACT_NOTE, CHUNK_PATHS),
)
JOB_ROUTES = (
    *(LIST_JOBS, COUNT_JOBS, GET_JOB, CREATE_JOBS, CLAIM_JOB),
    *(COMPLETE_JOB, HEARTBEAT, RELEASE_JOB, RETRY_JOB, CANCEL_JOB),
)
TOKEN_ROUTES = (*INGEST_ROUTES, *JOB_ROUTES, ACCESS, MARKDOWN)
OPEN_ROUTES = (SIGN_IN_METHODS, START_SIGN_IN, FINISH_SIGN_IN)  # which need no token

# Ingest and jobs each answer these, and the gateway joins their answers.
PART_HEALTH = Route("GET", "/health", Nothing, PartHealth)
PART_METRICS = Route("GET", "/metrics", Nothing, PartMetrics)
