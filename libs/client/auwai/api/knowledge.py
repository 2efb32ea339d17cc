"""`Auwai.facts` and `Auwai.claims`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from auwai.advice import Argument
from auwai.api.context import CallContext, PathLike, typed_path
from auwai.arguments import FACTS_LIMIT, optional_choice, storable
from auwai_protocol.terms import ClaimStatus

if TYPE_CHECKING:
    from auwai.facts.fact import Fact
    from auwai.facts.sharing import BuildReport
    from auwai.verify.claims import Claim


class Facts:
    """The calls on facts: short statements that point at code."""

    def __init__(self, context: CallContext) -> None:
        self._context = context

    def search(
        self,
        query: str,
        *,
        kind: str | None = None,
        limit: int = FACTS_LIMIT.default,
        include_stale: bool = False,
    ) -> list[Fact]:
        """Search this ledger's facts and those pulled from the team."""
        from auwai.facts.search import search_facts

        limit = FACTS_LIMIT.checked(limit)
        kind = None if kind is None else storable(Argument("kind"), kind)
        with self._context.workspace() as work:
            self._context.catch_up(work, "facts")
            return search_facts(work, query, kind, limit, include_stale=include_stale)

    def add(self, text: str, *, at: PathLike, kind: str = "note") -> Fact:
        """Record a fact about the lines `at`, given as `PATH:A-B`."""
        from auwai.facts.fact import add_fact
        from auwai.reading.targets import resolve

        with self._context.workspace() as work:
            return add_fact(work, text, resolve(work, typed_path(at), exact=True), kind)

    def build(self) -> BuildReport:
        """Have each sync share all extracted facts, not only those of code that was read."""
        from auwai.facts.sharing import share_all_facts

        with self._context.workspace() as work:
            return share_all_facts(work)


class Claims:
    """The calls on claims: the statements of the answers that were verified."""

    def __init__(self, context: CallContext) -> None:
        self._context = context

    def list(self, *, status: ClaimStatus | None = None) -> list[Claim]:
        """List the claims of all sessions, each judged against the code as it is now."""
        from auwai.verify.claims import list_claims

        status = optional_choice("status", status, ClaimStatus)
        with self._context.workspace() as work:
            return list_claims(work.ledger, status)
