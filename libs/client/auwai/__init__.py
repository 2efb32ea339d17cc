"""A ledger of what coding agents have read, found and claimed in a repository.

`Auwai.open` is the way in, and docs/python.md teaches it. Only the names in `__all__` are public.
Each is imported when it is first asked for, since every command and hook passes through here.
"""

TYPE_CHECKING = False  # without loading `typing`
if TYPE_CHECKING:
    from auwai.advice import Step as Step
    from auwai.api.client import Auwai as Auwai
    from auwai.coverage.measure import Coverage as Coverage
    from auwai.errors import AuwaiError as AuwaiError
    from auwai.errors import BadInput as BadInput
    from auwai.errors import ConfigError as ConfigError
    from auwai.errors import LedgerError as LedgerError
    from auwai.errors import NotFound as NotFound
    from auwai.errors import Refused as Refused
    from auwai.errors import SystemFailure as SystemFailure
    from auwai.errors import Unreachable as Unreachable
    from auwai.facts.fact import Fact as Fact
    from auwai.findings.finding import Finding as Finding
    from auwai.fullread.plans import Plan as Plan
    from auwai.notes.note import Note as Note
    from auwai.reading.pages import Page as Page
    from auwai.search.results import SearchResult as SearchResult
    from auwai.verify.verdict import Verdict as Verdict

_ERRORS = "AuwaiError BadInput NotFound ConfigError LedgerError SystemFailure Unreachable Refused"
_MODULES = {
    "Auwai": "api.client",
    **dict.fromkeys(_ERRORS.split(), "errors"),
    "Coverage": "coverage.measure",
    "Fact": "facts.fact",
    "Finding": "findings.finding",
    "Note": "notes.note",
    "Page": "reading.pages",
    "Plan": "fullread.plans",
    "SearchResult": "search.results",
    "Step": "advice",
    "Verdict": "verify.verdict",
}

if not TYPE_CHECKING:
    __all__ = list(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'auwai' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"auwai.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
