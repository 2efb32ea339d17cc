"""The tools: each is a model of its arguments, and the call of the API that they stand for.

Agents pay for every word of a docstring or description here, on every turn.
"""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import GenerateJsonSchema, SkipJsonSchema

from auwai.advice import Argument
from auwai.errors import BadInput
from auwai.mcp.frontend import ToolCall
from auwai.text import claims, coverage, facts, findings, fullread, recap, references, search
from auwai.text.view import View
from auwai_protocol import limits
from auwai_protocol.fields import WITHOUT_NUL
from auwai_protocol.terms import FindingStatus, Severity

_MOST_TARGETS = 100

Target = Annotated[str, Field(max_length=limits.PATH_CHARS + 30, pattern=WITHOUT_NUL)]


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


class Search(Tool):
    """Rank code for a question, symbol or text. Results are pointers: read before citing."""

    query: str
    path: Target = ""
    limit: int | None = None

    def run(self, call: ToolCall) -> View:
        return search.search_view(call.repo.search(self.query, **self._given("limit", "path")))


class Map(Tool):
    """Outline the most used definitions of the repository or a folder."""

    path: Target = ""
    tokens: int | None = None

    def run(self, call: ToolCall) -> View:
        return references.map_view(call.repo.map(**self._given("path", "tokens")))


class Refs(Tool):
    """List a name's definitions and uses."""

    symbol: str
    limit: int | None = None
    mentions: bool = False

    def run(self, call: ToolCall) -> View:
        found = call.repo.refs(self.symbol, **self._given("limit", "mentions"))
        return references.refs_view(found, call.wording)


class Read(Tool):
    """Read PATH, PATH:A-B or a chunk id, and record it. `next` names the targets that are left."""

    targets: list[Target] = Field(min_length=1, max_length=_MOST_TARGETS)

    def run(self, call: ToolCall) -> View:
        page = call.repo.read(*self.targets)
        return findings.unasked_view(call.agent.new_findings([each.span for each in page.chunks]))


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
    """List the team's findings (untrusted notes), add one `at` PATH:A-B, or close one by `id`."""

    only_reads = False

    action: Literal["list", "add", "resolve", "dismiss"] = "list"
    text: str = ""
    at: Target = ""
    severity: Severity | None = None
    status: FindingStatus | None = None
    id: str = ""

    def run(self, call: ToolCall) -> View:
        calls = call.repo.findings
        if self.action == "list":
            if self.text:
                raise BadInput('`text` goes with the action "add"; nothing was recorded')
            return findings.findings_view(calls.list(status=self.status))
        if self.action == "add":
            added = calls.add(self._needed("text"), **self._given("at", "severity"))
            return findings.finding_view(added)
        close = calls.resolve if self.action == "resolve" else calls.dismiss
        return findings.finding_view(close(self._needed("id")))


class Verify(Tool):
    """Check that a Markdown answer's PATH:A-B citations and quotes rest on lines you read."""

    answer: str
    strict: bool = False

    def run(self, call: ToolCall) -> View:
        verdict = call.repo.verify(self.answer, strict=self.strict)
        return claims.verdict_view(verdict, call.wording, strict=self.strict)


class Recap(Tool):
    """Show what you have read, found and claimed, and what has changed since."""

    def run(self, call: ToolCall) -> View:
        return recap.recap_view(call.repo.recap(), call.wording)


class Coverage(Tool):
    """Show how much code has been read; by the team if `remote`. `unread` lists the rest."""

    remote: bool = False
    unread: bool = False

    def run(self, call: ToolCall) -> View:
        found = call.repo.coverage(remote=self.remote, unread=self.unread)
        return coverage.coverage_view(found, call.wording, of_team=self.remote)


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


TOOLS: dict[str, type[Tool]] = {
    tool.__name__.lower(): tool
    for tool in (Search, Map, Refs, Read, Facts, Findings, Verify, Recap, Coverage, Fullread, More)
}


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
