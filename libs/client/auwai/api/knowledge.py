"""`Auwai.facts`, `Auwai.findings` and `Auwai.claims`."""

from __future__ import annotations

from typing import TYPE_CHECKING, get_args

from auwai.advice import Argument
from auwai.api.context import CallContext, PathLike, typed_path, within
from auwai.arguments import FACTS_LIMIT, list_limit, one_of, optional_choice, storable
from auwai.ledger import notes
from auwai_protocol.terms import ClaimStatus, FindingKind, FindingStatus, Freshness, Severity

if TYPE_CHECKING:
    from auwai.facts.fact import Fact
    from auwai.facts.sharing import BuildReport
    from auwai.findings.finding import Finding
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


class Findings:
    """The calls on findings: notes that follow the code they are about."""

    def __init__(self, context: CallContext) -> None:
        self._context = context

    def add(self, text: str, *, at: PathLike | None = None, severity: Severity = "info") -> Finding:
        """Record a finding, perhaps about the lines `at`, given as `PATH:A-B`."""
        from auwai.findings.finding import add_finding
        from auwai.reading.targets import resolve

        severity = one_of("severity", severity, get_args(Severity))
        with self._context.workspace() as work:
            span = None if at is None else resolve(work, typed_path(at), exact=True)
            return add_finding(work, text, span, severity)

    def list(
        self,
        *,
        status: FindingStatus | None = None,
        path: PathLike | None = None,
        severity: Severity | None = None,
        freshness: Freshness | None = None,
        author: str | None = None,
        kind: FindingKind | None = None,
        limit: int | None = None,
    ) -> list[Finding]:
        """List own and pulled findings, oldest first, each judged against the code as it is now."""
        from auwai.findings.finding import Filter, list_findings

        wanted = Filter(
            status=optional_choice("status", status, FindingStatus),
            severity=optional_choice("severity", severity, Severity),
            freshness=optional_choice("freshness", freshness, Freshness),
            kind=optional_choice("kind", kind, FindingKind),
            author=None if author is None else storable(Argument("author"), author),
        )
        most = list_limit(limit)
        with self._context.workspace() as work:
            found = list_findings(work.ledger, wanted, within(work, path), most)
            notes.give(work.ledger, work.session.name, (each.finding_id for each in found))
            return found

    def resolve(self, finding_id: str) -> Finding:
        """Mark a finding as dealt with. The start of its id will do."""
        return self._change(finding_id, "resolved")

    def dismiss(self, finding_id: str) -> Finding:
        """Mark a finding as needing nothing. The start of its id will do."""
        return self._change(finding_id, "dismissed")

    def _change(self, finding_id: str, status: FindingStatus) -> Finding:
        from auwai.findings.finding import set_status

        with self._context.workspace() as work:
            return set_status(work.ledger, finding_id, status)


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
