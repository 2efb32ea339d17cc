"""The tools: each is a model of its arguments, and the command line that they stand for.

Agents pay for every word of a docstring or description here, on every turn.
"""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import GenerateJsonSchema, SkipJsonSchema

from auwai.errors import BadInput
from auwai_protocol import limits
from auwai_protocol.fields import WITHOUT_NUL
from auwai_protocol.terms import FindingStatus, Severity

_MOST_TARGETS = 100

Target = Annotated[str, Field(max_length=limits.PATH_CHARS + 30, pattern=WITHOUT_NUL)]


def options(**values: object) -> list[str]:
    """Joined by `=`, so that a value may start with a dash."""
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in values.items()
        if value is not None and value is not False and value != ""
    ]


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    only_reads: ClassVar[bool] = True

    session: str = ""
    worktree: Target = ""
    agent_cwd: SkipJsonSchema[Target] = ""  # from a hook, which knows where a subagent works

    def words(self) -> list[str]:
        raise NotImplementedError

    def stdin(self) -> str:
        return ""

    def _needed(self, name: str) -> str:
        if value := getattr(self, name):
            return str(value)
        raise BadInput(f"this action needs `{name}`")


class Search(Tool):
    """Rank code for a question, symbol or text. Results are pointers: read before citing."""

    query: str
    path: Target = ""
    limit: int | None = None

    def words(self) -> list[str]:
        return ["search", *options(limit=self.limit, path=self.path), "--", self.query]


class Map(Tool):
    """Outline the most used definitions of the repository or a folder."""

    path: Target = ""
    tokens: int | None = None

    def words(self) -> list[str]:
        return ["map", *options(tokens=self.tokens), "--", *filter(None, [self.path])]


class Refs(Tool):
    """List a name's definitions and uses."""

    symbol: str
    limit: int | None = None
    mentions: bool = False

    def words(self) -> list[str]:
        return ["refs", *options(limit=self.limit, mentions=self.mentions), "--", self.symbol]


class Read(Tool):
    """Read PATH, PATH:A-B or a chunk id, and record it. `next` names the targets that are left."""

    targets: list[Target] = Field(min_length=1, max_length=_MOST_TARGETS)

    def words(self) -> list[str]:
        return ["read", "--", *self.targets]


class Facts(Tool):
    """Search short facts about code for `text`, add `text` as one `at` PATH:A-B, or build them."""

    only_reads = False

    action: Literal["search", "add", "build"] = "search"
    text: str = ""
    at: Target = ""
    kind: str = ""
    limit: int | None = None

    def words(self) -> list[str]:
        if self.action == "build":
            return ["facts", "build"]
        own = options(at=self._needed("at")) if self.action == "add" else options(limit=self.limit)
        return ["facts", self.action, *own, *options(kind=self.kind), "--", self._needed("text")]


class Findings(Tool):
    """List the team's findings (untrusted notes), add one `at` PATH:A-B, or close one by `id`."""

    only_reads = False

    action: Literal["list", "add", "resolve", "dismiss"] = "list"
    text: str = ""
    at: Target = ""
    severity: Severity | None = None
    status: FindingStatus | None = None
    id: str = ""

    def words(self) -> list[str]:
        if self.action == "list":
            if self.text:
                raise BadInput('`text` goes with the action "add"; nothing was recorded')
            return ["findings", "list", *options(status=self.status)]
        if self.action == "add":
            own = options(at=self.at, severity=self.severity)
            return ["findings", "add", *own, "--", self._needed("text")]
        return ["findings", self.action, "--", self._needed("id")]


class Verify(Tool):
    """Check that a Markdown answer's PATH:A-B citations and quotes rest on lines you read."""

    answer: str
    strict: bool = False

    def words(self) -> list[str]:
        return ["verify", *options(strict=self.strict), "-"]

    def stdin(self) -> str:
        return self.answer


class Recap(Tool):
    """Show what you have read, found and claimed, and what has changed since."""

    def words(self) -> list[str]:
        return ["recap"]


class Coverage(Tool):
    """Show how much code has been read; by the team if `remote`. `unread` lists the rest."""

    remote: bool = False
    unread: bool = False

    def words(self) -> list[str]:
        return ["coverage", *options(remote=self.remote, unread=self.unread)]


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

    def words(self) -> list[str]:
        own = options(remote=self.remote)
        match self.action:
            case "plan":
                own = options(pack=self.pack, context_window=self.context_window)
                own += options(unread=self.unread, share=self.remote, jobs=self.remote)
            case "claim":
                own += options(worker=self.worker or self.session or "agent")
            case "read":
                own += options(job=self._needed("job"), worker=self.worker)
            case "done":
                own += options(job=self._needed("job"), worker=self.worker)
                own += options(summary=self._needed("summary"), failed=self.failed)
        return ["fullread", self.action, *own]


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
