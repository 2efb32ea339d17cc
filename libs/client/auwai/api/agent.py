"""The calls that only hooks and the MCP server make. They are not public."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from auwai.api.context import CallContext
from auwai.arguments import RECALL_TOKENS, storable
from auwai.checkout.sessions import Prompt
from auwai.checkout.spans import BYTES_PER_TOKEN
from auwai.ledger import deliveries, findings, notes, now
from auwai.printable import clipped
from auwai.reading.tool_output import Printed, Returned, ToolOutput

if TYPE_CHECKING:
    from auwai.notes.note import Note
    from auwai.reading.recap import Recap
    from auwai.verify.verdict import Verdict

_PROMPT_CHARS = 300
_REDACTED_CHARS = 20_000  # a secret is known by its whole shape, so it is masked before the cut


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
            deliveries.watch(work.ledger, work.session.name, "shell")
            if not work.snapshot:
                return Resumed(work.session.name, None, 0)
            work.refresh()
            return Resumed(work.session.name, recap(work), findings.count_open(work.ledger))

    def notes_for(self, prompt: str, is_listening: Callable[[], bool]) -> list[Note]:
        """The notes that are likely to help with a prompt."""
        with self._context.workspace(refresh=False) as work:
            if work.snapshot:
                self._context.catch_up(work)
            if not notes.exist(work.ledger):
                return []
            from auwai.notes.offering import hand_over
            from auwai.recall.results import for_prompt
            from auwai.text.notes import FRAME_BYTES

            work.refresh()
            room = RECALL_TOKENS.default * BYTES_PER_TOKEN - 2 * FRAME_BYTES
            found = for_prompt(work, prompt, room, self._context.frontend.note_size)
            hand_over(work, found if is_listening() else [])
            return found

    def is_first_time(self, subject: str) -> bool:
        """Whether the session has yet to be told of this, since it last lost its context."""
        with self._context.workspace(refresh=False) as work:
            return bool(work.session.tell([subject]))

    def keep_prompt(self, prompt: str) -> None:
        """It will be the question of this turn's answer."""
        from auwai.notes.questions import without_code
        from auwai_protocol.redaction import redact

        text = without_code(storable("the prompt", prompt[:_REDACTED_CHARS]))
        text = " ".join(redact(text).split())
        with self._context.workspace(refresh=False) as work:
            work.session.keep_prompt(Prompt(clipped(text, _PROMPT_CHARS), now()))

    def observe(
        self,
        output: ToolOutput,
        cwd: Path,
        transcript: Path | None,
        is_listening: Callable[[], bool],
    ) -> list[Note]:
        """Credit the lines that a tool returned. Returns the notes on them that are news.

        With a `transcript`, lines count only once that shows the model to have got them.
        """
        from auwai.reading import settling
        from auwai.reading.observed import credit

        with self._context.workspace(refresh=False) as work:
            in_script = transcript is not None
            if isinstance(output, Printed | Returned):
                settling.settle_call(work, output, in_script=in_script)
            spans = credit(work, output, cwd, in_script=in_script)
            if transcript:
                settling.follow_transcript(work, transcript)
            if not (spans and notes.exist(work.ledger) and is_listening()):
                return []
            from auwai.notes.nearby import news_on
            from auwai.notes.offering import hand_over

            return hand_over(work, news_on(work, spans, self._context.frontend.note_size))

    def stop_awaiting(self) -> None:
        """A turn is over. A read that no hook has told of counts as printed, and may be synced."""
        with self._context.workspace(refresh=False) as work:
            deliveries.stop_awaiting(work.ledger, work.session.name)

    def keep_draft(self, text: str) -> None:
        with self._context.workspace(refresh=False) as work:
            work.session.keep_draft(text)

    def end_turn(self, answer: str | None, *, may_hold: bool, remember: bool) -> Verdict | None:
        """Check a final answer. Returns the verdict if it is to be held back, once at most.

        Without an answer, the last draft is checked. Small talk is not recorded as claims.
        """
        from auwai.verify.verdict import Options, verify

        with self._context.workspace() as work:
            draft = work.session.take_draft()
            answer = draft if answer is None else answer
            verdict = verify(work, answer, Options(keep_uncited=False, keep_note=remember))
            if verdict.ok or not may_hold or all(it.status == "uncited" for it in verdict.claims):
                return None
            return verdict if work.session.tell([verdict.answer_id]) else None
