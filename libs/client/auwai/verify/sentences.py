"""Cutting a paragraph into sentences, and telling those that say something from labels."""

import re
from itertools import pairwise
from urllib.parse import unquote

from markdown_it.token import Token

from auwai.verify.file_names import UNSPACED
from auwai.verify.statement import Fragment
from auwai_protocol.note_text import NOTE_REFERENCE

CODE = "\ufffc"  # stands for a fragment that is not prose

# What follows a full stop in brackets, as a citation or a note does, ends the same sentence.
_BRACKETS = r"[(\[\u3010\uff08][^()\[\]\u3011\uff09]{1,300}[)\]\u3011\uff09](?:\([^()]{1,300}\))?"
_TRAILER = rf"(?:\s?`?{_BRACKETS}`?|\s`notes? \w{{6,32}}`){{0,20}}+"
_END = re.compile(
    rf"(?<!e\.g)(?<!i\.e)(?<!vs)(?<!\bcf)[.!?]{_TRAILER}(?:\n|\s++(?![a-z(\[]))"
    rf"|[\u3002\uff01\uff1f]{_TRAILER}\s*"
)
_NAMES_A_NOTE = re.compile(r"(?i)\bnotes?[ :#]+$")
_LINES_SO_FAR = re.compile(r"(?i)\blines? (?:\d[\d\W]*(?:(?:and|to) )?)?`\d[\d, \u2013-]*$")
_LOOK_BACK = 40  # characters
_LABEL = re.compile(r"\*\*[^*]{1,80}(?<![.!?])\*\*:?|\S+(?: \S+){0,2}[:\uff1a]\**")
_REPLY = re.compile(
    r"(?i)\W*(?:(?:yes|no|not|quite|really|exactly|always|yet|at|all|of|course|in|short)\b\W*)+"
)
_SHORTEST_UNSPACED = 4  # letters in a claim


def sentences(inline: Token) -> list[list[Fragment]]:
    runs: list[str] = []
    others: list[Fragment] = []
    for token in inline.children or []:
        before = "".join(run[-_LOOK_BACK:] for run in runs[-8:])[-_LOOK_BACK:]
        if token.type == "code_inline" and _is_note(token.content, before):
            runs.append(f"`{token.content}`")
        elif token.type == "code_inline" and _LINES_SO_FAR.search(f"{before}`{token.content}"):
            runs.append(token.content)
        elif token.type == "code_inline":
            runs.append(CODE)
            others.append(Fragment("code", token.content))
        elif token.type == "link_open":
            runs.append(CODE)
            others.append(Fragment("hint", f" `{unquote(str(token.attrs['href']))}` "))
        elif token.type == "text":
            runs.append(token.content.replace(CODE, ""))
        elif token.type in ("softbreak", "hardbreak"):
            runs.append("\n")
    text, waiting = "".join(runs), iter(others)
    cuts = [0, *(end.end() for end in _END.finditer(text)), len(text)]
    return [
        [
            next(waiting) if run == CODE else Fragment("prose", run.replace("\n", " "))
            for run in filter(None, re.split(f"({CODE})", text[start:stop]))
        ]
        for start, stop in pairwise(cuts)
        if start < stop
    ]


def is_label(wording: str) -> bool:
    """As "No.", "Short answer:" and a line in bold are. They claim nothing."""
    if re.search(f"[{UNSPACED}]", wording):
        return sum(map(str.isalpha, wording)) < _SHORTEST_UNSPACED or wording.endswith("\uff1a")
    return " " not in wording or bool(_LABEL.fullmatch(wording) or _REPLY.fullmatch(wording))


def _is_note(code: str, before: str) -> bool:
    """Whether backticks hold a reference to a note, or its id."""
    if _NAMES_A_NOTE.search(before):
        return bool(NOTE_REFERENCE.fullmatch(f"[note {code}"))
    found = NOTE_REFERENCE.search(code)
    return bool(found and code[found.end() :] in ("", "]", ")") and CODE not in code)
