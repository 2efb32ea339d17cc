"""`Auwai.findings`."""

from typing import get_args

from auwai.advice import Argument
from auwai.api.context import CallContext, PathLike, typed_path, within
from auwai.arguments import list_limit, one_of, optional_choice, storable
from auwai.checkout.spans import Span
from auwai.errors import BadInput
from auwai.findings import changing
from auwai.findings.detail import FindingDetail, detail_of
from auwai.findings.finding import Filter, Finding, add_finding, list_findings
from auwai.ledger import notes
from auwai.workspace import Workspace
from auwai_protocol.terms import FindingKind, FindingStatus, Freshness, Severity


class Findings:
    """The calls on findings: notes that follow the code they are about.

    The start of an id will do wherever one is asked for.
    """

    def __init__(self, context: CallContext) -> None:
        self._context = context

    def add(self, text: str, *, at: PathLike | None = None, severity: Severity = "info") -> Finding:
        """Record a finding, perhaps about the lines `at`, given as `PATH:A-B`."""
        from auwai.findings.repeats import repeated_by

        severity = one_of("severity", severity, get_args(Severity))
        with self._context.workspace(notes=at is not None) as work:
            added = add_finding(work, text, span := _span(work, at), severity)
            earlier = repeated_by(work.ledger, added, span) if span else None
            return added._replace(repeats=earlier.finding_id if earlier else None)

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
        wanted = Filter(
            status=optional_choice("status", status, FindingStatus),
            severity=optional_choice("severity", severity, Severity),
            freshness=optional_choice("freshness", freshness, Freshness),
            kind=optional_choice("kind", kind, FindingKind),
            author=None if author is None else storable(Argument("author"), author),
        )
        most = list_limit(limit)
        with self._context.workspace(notes=True) as work:
            found = list_findings(work.ledger, wanted, within(work, path), most)
            notes.give(work.ledger, work.session.name, (each.finding_id for each in found))
            return found

    def show(self, finding_id: str) -> FindingDetail:
        """Get a finding with its lines then and now, and its history."""
        with self._context.workspace(notes=True) as work:
            detail = detail_of(work.ledger, finding_id)
            notes.give(work.ledger, work.session.name, [detail.finding.finding_id])
            return detail

    def resolve(self, finding_id: str, *, note: str | None = None) -> Finding:
        """Mark a finding as dealt with. If its lines have changed here, that is its fix."""
        return self._change(finding_id, "resolved", note)

    def dismiss(self, finding_id: str, *, note: str | None = None) -> Finding:
        """Mark a finding as needing nothing."""
        return self._change(finding_id, "dismissed", note)

    def reopen(self, finding_id: str, *, note: str | None = None) -> Finding:
        """Open a finding again."""
        return self._change(finding_id, "open", note)

    def edit(
        self,
        finding_id: str,
        *,
        text: str | None = None,
        severity: Severity | None = None,
        at: PathLike | None = None,
    ) -> Finding:
        """Give a finding another text, severity or lines. Only its own principal can reword it."""
        severity = optional_choice("severity", severity, Severity)
        if (text, severity, at) == (None, None, None):
            wanted = Argument("text"), ", ", Argument("severity"), " or ", Argument("at")
            raise BadInput("there is nothing to change; give ", *wanted)
        with self._context.workspace(notes=True) as work:
            return changing.edit_finding(work, finding_id, text, severity, _span(work, at))

    def comment(self, finding_id: str, text: str) -> Finding:
        """Add a comment to a finding's history."""
        with self._context.workspace(notes=True) as work:
            return changing.comment_on(work, finding_id, text)

    def _change(self, finding_id: str, status: FindingStatus, note: str | None) -> Finding:
        with self._context.workspace(notes=True) as work:
            return changing.set_status(work, finding_id, status, note)


def _span(work: Workspace, at: PathLike | None) -> Span | None:
    if at is None:
        return None
    from auwai.reading.targets import resolve

    return resolve(work, typed_path(at), exact=True)
