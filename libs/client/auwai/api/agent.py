"""The calls that only hooks and the MCP server make. They are not public."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from auwai.api.context import CallContext
from auwai.checkout.spans import Span
from auwai.ledger import findings
from auwai.reading.tool_output import ToolOutput
from auwai.workspace import Workspace

if TYPE_CHECKING:
    from auwai.findings.finding import Finding
    from auwai.reading.recap import Recap
    from auwai.verify.verdict import Verdict


class Resumed(NamedTuple):
    """What an agent is told when its conversation starts, or loses its context."""

    session: str
    recap: Recap | None  # None before the first index, which may take a while
    open_findings: int


class AgentCalls:
    """The calls that follow what an agent does with its own tools, and what it says."""

    def __init__(self, context: CallContext) -> None:
        self._context = context

    def resume(self) -> Resumed:
        """The session will be told again of what it was told before."""
        from auwai.reading.recap import recap

        with self._context.workspace(refresh=False) as work:
            work.session.forget_told()
            if not work.snapshot:
                return Resumed(work.session.name, None, 0)
            work.refresh()
            return Resumed(work.session.name, recap(work), findings.count_open(work.ledger))

    def observe(
        self, output: ToolOutput, cwd: Path, is_listening: Callable[[], bool]
    ) -> list[Finding]:
        """Credit the lines that a tool returned. Returns the findings on them that are news."""
        from auwai.reading.observed import credit

        with self._context.workspace(refresh=False) as work:
            spans = credit(work, output, cwd)
            return _new_findings(work, spans) if is_listening() else []

    def new_findings(self, spans: Sequence[Span]) -> list[Finding]:
        """The open findings on these lines, each told to a session once."""
        with self._context.workspace(refresh=False) as work:
            return _new_findings(work, spans)

    def keep_draft(self, text: str) -> None:
        with self._context.workspace(refresh=False) as work:
            work.session.keep_draft(text)

    def gate(self, answer: str | None, *, was_held: bool) -> Verdict | None:
        """The verdict on a final answer, if it is to be held back. That happens once at most.

        Without an answer, the last draft is checked. Small talk is not recorded as claims.
        """
        from auwai.verify.verdict import verify

        with self._context.workspace() as work:
            draft = work.session.take_draft()
            answer = draft if answer is None else answer
            verdict = verify(work, answer, strict=False, keep_uncited=False)
            if verdict.ok or was_held or not any(claim.citations for claim in verdict.claims):
                return None
            return verdict if work.session.tell([verdict.answer_id]) else None


def _new_findings(work: Workspace, spans: Sequence[Span]) -> list[Finding]:
    if not findings.count_open(work.ledger):
        return []
    from auwai.findings.nearby import new_findings

    return new_findings(work, spans)
