"""What a hook tells an agent. Most have nothing to say, so each loads its own views."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING

from auwai.advice import Wording
from auwai.agents.hosts.events import Started
from auwai.api.agent import Resumed
from auwai.text.phrases import count
from auwai.text.view import plain

if TYPE_CHECKING:
    from auwai.notes.note import Note
    from auwai.verify.verdict import Verdict

_MOST_BYTES = 6000  # agents put a longer text from a hook in a file, and show only a part

_OBJECTION = (
    "Auwai has held back this answer, once, because these claims do not rest on code that you "
    "read. Read the lines or correct the citations, and then give the whole answer again.\n"
)
_HOW_TO_USE = (
    "The lines that a fresh note cites have not changed, and an answer's author read them. Answer "
    "from it, citing [note ID] in each sentence, and do not read them again. Read only for what no "
    "note answers.\n"
)


def welcome(event: Started, resumed: Resumed, wording: Wording) -> str:
    from auwai.text.recap import recap_view

    text = f"{event.advice.format(shlex.quote(resumed.session))}\n"
    if resumed.recap:
        text += _cut(recap_view(resumed.recap, wording).as_text(), "recap")
    if number := resumed.open_findings:
        text += f"This checkout has {count(number, 'open finding')}; `findings` lists them.\n"
    return text


def on_prompt(notes: list[Note], *, explain: bool) -> str:
    return on_read(notes) + _HOW_TO_USE * explain


def on_read(notes: list[Note]) -> str:
    if not notes:
        return ""
    from auwai.text.notes import notes_lines

    return plain(notes_lines(notes))


def objection(verdict: Verdict, wording: Wording) -> str:
    from auwai.text.claims import verdict_view

    return _OBJECTION + _cut(verdict_view(verdict, wording).as_text(), "verify")


def is_objection(prompt: str) -> bool:
    """Some hosts give the model an objection as a new prompt, and tell the hooks of that too."""
    return _OBJECTION in prompt


def _cut(text: str, tool: str) -> str:
    if len(data := text.encode()) <= _MOST_BYTES:
        return text
    return f"{data[:_MOST_BYTES].decode(errors='ignore')}…\n`{tool}` shows the rest.\n"
