"""A question may have source pasted into it, which stays on this machine."""

import re

from auwai_protocol.note_text import HIDDEN

_CODE = re.compile(
    r"""
      (?P<fence>`{3,}+|~{3,}+)(?s:.*?)(?:(?P=fence)|\Z)
    | <(?P<tag>pre|code)>(?s:.*?)(?:</(?P=tag)>|\Z)
    | (?P<name>`(?:[\w./:@$\#-]|\(\)){1,200}+`)
    | (?P<ticks>``?+)[^`]++(?P=ticks)
    | (?:^(?:\ {4}|\t)(?![ \t]*+(?:[-*+]|\d++[.)])\ ).*+\n?)++
    """,
    re.VERBOSE | re.MULTILINE,
)


def without_code(question: str) -> str:
    """Blocks and statements go. A name or a path in backticks stays, to find the answer by."""
    return _CODE.sub(
        lambda found: found["name"] or HIDDEN + "\n" * found[0].endswith("\n"), question
    )
