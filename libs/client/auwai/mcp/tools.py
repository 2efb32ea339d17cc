"""The tools: each is a model of its arguments, and the call of the API that they stand for.

Agents pay for every word of a docstring or description here, on every turn.
"""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import GenerateJsonSchema, SkipJsonSchema

from auwai.advice import Argument
from auwai.arguments import LIST_LIMIT
from auwai.errors import BadInput
from auwai.findings.finding import Finding
from auwai.mcp.frontend import ToolCall
from auwai.text import claims, coverage, facts, findings, fullread, notes, recap, references, search
from auwai.text.impact import impact_view
from auwai.text.phrases import one_over
from auwai.text.review import review_view
from auwai.text.view import View
from auwai_protocol import limits
from auwai_protocol.fields import WITHOUT_NUL
from auwai_protocol.terms import FindingStatus, Freshness, Severity

_MOST_TARGETS = 100

Target = Annotated[str, Field(max_length=limits.PATH_CHARS + 30, pattern=WITHOUT_NUL)]


def _listed(limit: int | None) -> int:
    """A tool's list is limited unless the agent says otherwise."""
    return LIST_LIMIT.default if limit is None else limit


class Tool(BaseModel):
    """The arguments that every tool takes."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    only_reads: ClassVar[bool] = True

    session: str = ""
    worktree: Target = ""
    agent_cwd: SkipJsonSchema[Target] = ""  # from a hook, which knows where a subagent works

    def run(self, call: ToolCall) -> View:
        raise NotImplementedError

    def _given(self, *names: str) -> dict[str, Any]:
        """Those of the arguments that were given, so that the others keep the API's defaults."""
        return {name: value for name in names if (value := getattr(self, name)) not in (None, "")}

    def _needed(self, name: str) -> str:
        if value := getattr(self, name):
            return str(value)
        raise BadInput("this action needs ", Argument(name))


class Recall(Tool):
    """Get teammates' verified notes on a question. Try this first."""

    query: str
    path: Target = ""
    limit: int | None = None
    tokens: int | None = None

    def run(self, call: ToolCall) -> View:
        found = call.repo.recall(self.query, **self._given("path", "limit", "tokens"))
        return notes.recalled_view(found)


class Search(Tool):
    """Rank code for a question, symbol or text. `read` also reads the best, within `tokens`."""

    query: str
    path: Target = ""
    limit: int | None = None
    read: bool = False
    tokens: int | None = None

    def run(self, call: ToolCall) -> View:
        if self.read:
            call.repo.search_and_read(self.query, **self._given("limit", "path", "tokens"))
            return View([])
        return search.search_view(call.repo.search(self.query, **self._given("limit", "path")))


class Map(Tool):
    """Outline the most used definitions of the repository or a folder."""

    path: Target = ""
    tokens: int | None = None

    def run(self, call: ToolCall) -> View:
        return references.map_view(call.repo.map(**self._given("path", "tokens")))


class Refs(Tool):
    """List a name's definitions and resolved uses. `at` PATH:LINE picks one."""

    symbol: str
    at: Target = ""
    by_name: bool = False
    limit: int | None = None
    mentions: bool = False

    def run(self, call: ToolCall) -> View:
        found = call.repo.refs(self.symbol, **self._given("at", "limit", "mentions", "by_name"))
        return references.refs_view(found, call.wording)


class Impact(Tool):
    """List callers, routes and tests of a `symbol`, or of changes since git ref `diff`."""

    symbol: str = ""
    at: Target = ""
    diff: str = ""
    depth: int | None = None
    tokens: int | None = None

    def run(self, call: ToolCall) -> View:
        return impact_view(
            call.repo.impact(**self._given("symbol", "at", "diff", "depth", "tokens"))
        )


class Read(Tool):
    """Read PATH, PATH:A-B, a definition's name or note:ID, and record it."""

    targets: list[Target] = Field(min_length=1, max_length=_MOST_TARGETS)

    def run(self, call: ToolCall) -> View:
        call.repo.read(*self.targets)
        return View([])


class Notes(Tool):
    """List notes, show one whole by `id`, retract your own, or dispute one with a `reason`."""

    only_reads = False

    action: Literal["list", "show", "retract", "dispute"] = "list"
    id: str = ""
    reason: str = ""
    path: Target = ""
    limit: int | None = None

    def run(self, call: ToolCall) -> View:
        calls = call.repo.notes
        if self.action == "retract":
            return notes.settled_view("Retracted", calls.retract(self._needed("id")))
        if self.action == "dispute":
            disputed = calls.dispute(self._needed("id"), self._needed("reason"))
            return notes.settled_view("Disputed", disputed)
        if self.action == "show" or self.id:
            return notes.note_view(calls.show(self._needed("id")))
        limit = _listed(self.limit)
        return notes.notes_view(calls.list(**self._given("path"), limit=one_over(limit)), limit)


class Facts(Tool):
    """Search short facts about code for `text`, or add `text` as one `at` PATH:A-B."""

    only_reads = False

    action: Literal["search", "add", "build"] = "search"
    text: str = ""
    at: Target = ""
    kind: str = ""
    limit: int | None = None

    def run(self, call: ToolCall) -> View:
        if self.action == "build":
            return facts.build_view(call.repo.facts.build())
        if self.action == "add":
            at, text = self._needed("at"), self._needed("text")
            return facts.fact_view(call.repo.facts.add(text, at=at, **self._given("kind")))
        found = call.repo.facts.search(self._needed("text"), **self._given("kind", "limit"))
        return facts.facts_view(found)


class Findings(Tool):
    """List the team's findings (untrusted notes), add one `at` PATH:A-B, or act on one by `id`."""

    only_reads = False

    action: Literal["list", "add", "show", "resolve", "dismiss", "reopen", "edit", "comment"] = (
        "list"
    )
    text: str = ""
    at: Target = ""
    severity: Severity | None = None
    status: FindingStatus | None = None
    path: Target = ""
    freshness: Freshness | None = None
    author: str = ""
    limit: int | None = None
    id: str = ""
    note: str = ""

    def run(self, call: ToolCall) -> View:
        calls = call.repo.findings
        if self.action == "list":
            if self.text:
                raise BadInput('`text` goes with the action "add"; nothing was recorded')
            wanted = self._given("status", "path", "severity", "freshness", "author")
            limit = _listed(self.limit)
            found = calls.list(**wanted, kind="finding", limit=one_over(limit))
            return findings.findings_view(found, limit)
        if self.action == "add":
            added = calls.add(self._needed("text"), **self._given("at", "severity"))
            return findings.finding_view(added)
        if self.action == "show":
            return findings.detail_view(calls.show(self._needed("id")))
        return findings.finding_view(self._change(call, self._needed("id")))

    def _change(self, call: ToolCall, finding_id: str) -> Finding:
        calls = call.repo.findings
        if self.action == "edit":
            return calls.edit(finding_id, **self._given("text", "severity", "at"))
        if self.action == "comment":
            return calls.comment(finding_id, self.note or self._needed("text"))
        act = {"resolve": calls.resolve, "dismiss": calls.dismiss, "reopen": calls.reopen}
        return act[self.action](finding_id, note=self.note or self.text or None)


class Verify(Tool):
    """Check that a Markdown answer's PATH:A-B citations rest on lines you read, and keep it."""

    answer: str
    question: str = ""
    strict: bool = False
    first_hand: bool = False

    def run(self, call: ToolCall) -> View:
        rules = self._given("strict", "first_hand")
        verdict = call.repo.verify(self.answer, **self._given("question"), **rules)
        return claims.verdict_view(verdict, call.wording, **rules)


class Recap(Tool):
    """Show what you have read, found and claimed, and what has changed since."""

    def run(self, call: ToolCall) -> View:
        return recap.recap_view(call.repo.recap(), call.wording)


class Coverage(Tool):
    """Show how much code has been read; by the team if `remote`. `unread` lists the rest."""

    path: Target = ""
    remote: bool = False
    unread: bool = False
    limit: int | None = None

    def run(self, call: ToolCall) -> View:
        given = self._given("path", "remote", "unread")
        found = call.repo.coverage(**given, limit=_listed(self.limit))
        return coverage.coverage_view(found, call.wording, of_team=self.remote)


class Review(Tool):
    """List the changed lines, callers and tests to read in a change since git ref `base`.
    `read` gives the next page of them."""

    base: str
    read: bool = False
    require: str = ""
    by: str = ""
    remote: bool = False

    def run(self, call: ToolCall) -> View:
        found = call.repo.review(self.base, **self._given("read", "require", "by", "remote"))
        if self.read:
            return View([])
        return review_view(found, call.wording, self.base, remote=self.remote)


class Fullread(Tool):
    """Read everything between agents: plan once; then claim, read `job` until it ends, and done
    with a `summary`. `remote` uses the team's jobs."""

    only_reads = False

    action: Literal["plan", "claim", "read", "done", "status"]
    remote: bool = False
    job: str = ""
    worker: str = ""
    summary: str = ""
    failed: bool = False
    pack: str = ""
    context_window: int | None = None
    unread: bool = False

    def run(self, call: ToolCall) -> View:
        calls, remote, whose = call.repo.fullread, self.remote, self._given("remote", "worker")
        match self.action:
            case "plan":
                given = self._given("pack", "context_window", "unread")
                return fullread.plan_view(
                    calls.plan(**given, share=remote, jobs=remote), call.wording
                )
            case "claim":
                claimed = calls.claim(worker=self.worker or self.session or "agent", remote=remote)
                return fullread.claimed_view(claimed, call.wording)
            case "read":
                page = calls.read(self._needed("job"), **whose)
                return View(fullread.end_of_segment(page, call.wording))
            case "done":
                job, summary = self._needed("job"), self._needed("summary")
                return fullread.job_view(
                    calls.done(job, summary=summary, failed=self.failed, **whose)
                )
            case "status":
                return fullread.status_view(calls.status(remote=remote))


class More(Tool):
    """Get the rest of a result that was cut."""

    cursor: str


TOOLS: dict[str, type[Tool]] = {tool.__name__.lower(): tool for tool in Tool.__subclasses__()}


class Terse(GenerateJsonSchema):
    """A schema without titles, empty defaults or nulls, which tell an agent nothing."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> dict[str, Any]:
        if schema.get("default"):
            return super().default_schema(schema)
        return self.generate_inner(schema["schema"])

    def str_schema(self, schema: Any) -> dict[str, Any]:
        return {"type": "string"}
