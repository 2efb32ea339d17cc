"""What a hook tells an agent at the start of its conversation, and when it holds an answer back."""

import shlex
from typing import TYPE_CHECKING

from auwai.advice import Wording
from auwai.agents.hosts.events import Started
from auwai.api.agent import Resumed
from auwai.text.claims import failures_view
from auwai.text.phrases import count
from auwai.text.recap import recap_view

if TYPE_CHECKING:
    from auwai.verify.verdict import Verdict

_MOST_BYTES = 6000  # agents put a longer text from a hook in a file, and show only a part

_OBJECTION = (
    "Auwai has held back this answer, once, because these claims do not rest on code that you "
    "read. Read the lines or correct the citations, and then give the whole answer again.\n"
)


def welcome(event: Started, resumed: Resumed, wording: Wording) -> str:
    text = f"{event.advice.format(shlex.quote(resumed.session))}\n"
    if resumed.recap:
        text += _cut(recap_view(resumed.recap, wording).as_text(), "recap")
    if number := resumed.open_findings:
        text += f"This checkout has {count(number, 'open finding')}; `findings` lists them.\n"
    return text


def objection(verdict: "Verdict", wording: Wording) -> str:
    return _OBJECTION + _cut(failures_view(verdict, wording).as_text(), "verify")


def _cut(text: str, tool: str) -> str:
    if len(data := text.encode()) <= _MOST_BYTES:
        return text
    return f"{data[:_MOST_BYTES].decode(errors='ignore')}…\n`{tool}` shows the rest.\n"
