"""C and C++, without two uses of the preprocessor that a grammar misreads.

One is a macro before a class's name. The other is an `#if` whose branches each begin the same
function, class or block: read one after another, they open more braces than the file closes.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from auwai.parsing.views import blank

_CLASS_MACROS = re.compile(
    rb"\b((?:class|struct)\s+)((?:[A-Z_][A-Z0-9_]{2,}(?:\([^()\n]*\))?\s+){1,4})"
    rb"(?!final\b)"
    rb"(?=[A-Z]\w*(?:\s+final)?\s*(?:\{|:(?!:))|[a-z]\w*(?:\s+final)?\s*(?:\{\s*\n|:\s*p))"
)
_TOKEN = re.compile(
    rb"""(?ms)^[ \t]*\#[ \t]*(\w*)(?:\\\n|[^\n])*|//[^\n]*|/\*.*?(?:\*/|\Z)"""
    rb"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,4}'|([{}])"""
)
_HAS_BRANCHES = re.compile(rb"(?m)^[ \t]*#[ \t]*el")
_BODY = re.compile(rb"\s*\{")
_HEAD = re.compile(rb"[\w)>]\s*\Z")
_STATEMENT = re.compile(rb"(?s)\s*(?:if|while|for)\b[^{}]*(\{)[^{}]*")
_DEEPEST = 16


@dataclass
class _Conditional:
    """The directives of an `#if`, and how many braces its first branch has left open."""

    directives: list[re.Match[bytes]] = field(default_factory=list)
    opened: int = 0


def readable(data: bytes) -> bytes:
    data = _CLASS_MACROS.sub(lambda found: found[1] + blank(found[2]), data)
    return _with_one_beginning(data) if _HAS_BRANCHES.search(data) else data


def _with_one_beginning(data: bytes) -> bytes:
    view, around = bytearray(data), [_Conditional()]
    for token in _TOKEN.finditer(data):
        word, inner = token[1] or b"", around[-1]
        if token[2]:
            inner.opened += (1 if token[2] == b"{" else -1) * (len(inner.directives) == 1)
        elif word.startswith(b"if"):
            around.append(_Conditional([token]))
        elif word.startswith((b"el", b"endif")) and around[1:]:
            inner.directives.append(token)
            if word == b"endif":
                around.pop()
                around[-1].opened += inner.opened * (len(around[-1].directives) == 1)
                if len(around) < _DEEPEST and _begins_twice(data, inner):
                    _keep_first_branch(view, inner.directives)
    return bytes(view)


def _begins_twice(data: bytes, conditional: _Conditional) -> bool:
    first, second, *others = conditional.directives
    if not others:
        return False
    has_body = _BODY.match(data, others[-1].end())
    return conditional.opened > 0 or bool(
        has_body and _HEAD.search(data, first.end(), second.start())
    )


def _keep_first_branch(view: bytearray, directives: list[re.Match[bytes]]) -> None:
    """Another branch's `if (…) {` stays as an empty statement, so that its calls are still seen."""
    for directive in directives:
        view[directive.start() : directive.end()] = blank(directive[0])
    for above, below in pairwise(directives[1:]):
        start, end = above.end(), below.start()
        if statement := _STATEMENT.fullmatch(bytes(view[start:end])):
            view[start + statement.start(1)] = ord(";")
        else:
            view[start:end] = blank(bytes(view[start:end]))
