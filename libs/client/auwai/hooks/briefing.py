"""What a hook tells an agent at the start and at the end, in the words of `recap` and `verify`."""

import re
from contextlib import suppress

from auwai import findings
from auwai.cli.embedded import Invocation, run
from auwai.cli.wording import count
from auwai.errors import AuwaiError
from auwai.hooks.events import Stopping
from auwai.verify import checking
from auwai.workspace import Workspace
from auwai_protocol import ids

_MOST_BYTES = 6000  # agents put a longer text from a hook in a file, and show only a part
_PASSING_CLAIM = re.compile(r"(?m)^(?:verified|uncited) .*\n(?: .*\n)*")

_OBJECTION = (
    "Auwai has held back this answer, once, because these claims do not rest on code that you "
    "read. Read the lines or correct the citations, and then give the whole answer again.\n"
)


class _NothingCited(Exception):
    """Leaves the transaction, so that small talk is not recorded, and synced, as claims."""


def recap_text(workspace: Workspace) -> str:
    if not workspace.snapshot:  # nothing has been read, and the first index may take a while
        return ""
    text = _cut(_output(workspace, "recap"), "recap")
    if number := len(findings.stored(workspace.ledger, "status = 'open'")):
        text += f"This checkout has {count(number, 'open finding')}; `findings` lists them.\n"
    return text


def objection(workspace: Workspace, event: Stopping) -> str:
    """Why the answer may not stand, or nothing. An answer that was held once always stands."""
    session, answer = workspace.session, event.answer
    if answer is None:
        answer = session.draft.read_text("utf-8") if session.draft.exists() else ""
    session.draft.unlink(missing_ok=True)
    if len(answer.encode(errors="replace")) > checking.LARGEST_ANSWER:
        raise AuwaiError(f"an answer over {checking.LARGEST_ANSWER:,} bytes passed unchecked")
    if _passes(workspace, answer) or event.was_held or not session.tell([ids.digest(answer)]):
        return ""
    failures = _PASSING_CLAIM.sub("", _output(workspace, "verify", "-", stdin=answer))
    return _OBJECTION + _cut(failures, "verify")


def _passes(workspace: Workspace, answer: str) -> bool:
    workspace.refresh()
    with suppress(_NothingCited), workspace.ledger.writing():
        verdict = checking.verify(workspace, answer, strict=False)
        if not any(claim.citations for claim in verdict.claims):
            raise _NothingCited
        return verdict.ok
    return True


def _output(workspace: Workspace, *words: str, stdin: str = "") -> str:
    shared = [f"--session={workspace.session.name}"]
    text, failed = run(Invocation([*words, *shared], str(workspace.root), stdin))
    if failed:
        raise AuwaiError(text.removeprefix("auwai: "))
    return text


def _cut(text: str, tool: str) -> str:
    if len(data := text.encode()) <= _MOST_BYTES:
        return text
    return f"{data[:_MOST_BYTES].decode(errors='ignore')}…\n`{tool}` shows the rest.\n"
