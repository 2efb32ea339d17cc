"""A Vue or Svelte component, as the TypeScript of its scripts."""

import re
from collections.abc import Callable, Iterator

from auwai.parsing.views import blank

_ATTRIBUTES = rb"""((?:\s(?:[^>"']|"[^"]*"|'[^']*'){0,2000}?)?)"""
# A comment, a style or a script runs to its end tag, or else to the end of the file.
_ELEMENT = re.compile(
    rb"(?is)<!--.*?(?:-->|\Z)|(?:^|(?<=[\s>]))<(script|style)%b(?:/>|>(.*?)(?:</\1\s*>|\Z))"
    % _ATTRIBUTES
)
_DATA = re.compile(rb"""\b(?:type|lang)=["']?(?!module|[jt]sx?\b|[\w/]*(?:java|type)script)\w""")

_COMPONENT = rb"<([A-Z][\w.]*)"
_IN_VUE = re.compile(
    rb"""%b|\{\{((?:[^{}]|\{(?!\{)|\}(?!\}))*)\}\}|\s(?:[:@]|v-)[\w:.\[\]-]+=(?:"([^"]*)"|'([^']*)')"""
    % _COMPONENT
)
_IN_SVELTE = re.compile(rb"%b|\s(?:use|transition|in|out|animate):(\w+)|([{}])" % _COMPONENT)
# Strings, keys and the words of Svelte's blocks are matched only to be passed over.
_NAME = re.compile(
    rb"""'[^'\n]*'|"[^"\n]*"|(?<=[{,])\s*\w+\s*:|^[#:/@]\w+|(?<!\.\.)\.[\w$]+|\d\w*"""
    rb"""|((?:[A-Za-z_$\x80-\xff][\w$\x80-\xff]*(?:\??\.(?=[A-Za-z_$]))?)+)"""
)
_KEYWORDS = frozenset(
    b"""abstract as async await break case catch class const continue debugger declare default
    delete do else enum export extends finally for function if import in instanceof interface let
    module namespace new of return satisfies static switch throw try typeof var void while with
    yield""".split()
)

_Expressions = Callable[[bytes], Iterator[tuple[int, int]]]  # where each starts and ends


def scripts(data: bytes) -> bytes:
    return _joined(data, blank)


def vue_uses(data: bytes) -> bytes:
    """The scripts, and as a statement each name that the markup uses."""
    return _joined(data, lambda markup: _statements(markup, _vue_expressions))


def svelte_uses(data: bytes) -> bytes:
    return _joined(data, lambda markup: _statements(markup, _svelte_expressions))


def _joined(data: bytes, of_markup: Callable[[bytes], bytes]) -> bytes:
    parts, done = [], 0
    for element in _ELEMENT.finditer(data):
        parts.append(of_markup(data[done : element.start()]))
        done = element.end()
        if element[3] and element[1].lower() == b"script" and not _DATA.search(element[2]):
            start, end = element.span(3)
            parts += blank(data[element.start() : start - 1]), b";", element[3]
            parts.append(blank(data[end:done]).replace(b" ", b";", 1))
        else:
            parts.append(blank(element[0]))
    return b"".join([*parts, of_markup(data[done:])])


def _statements(markup: bytes, expressions: _Expressions) -> bytes:
    parts, done = list[bytes](), 0
    for start, end in expressions(markup):
        for name in _NAME.finditer(markup[start:end]):
            if name[1] and name[1].partition(b".")[0] not in _KEYWORDS:
                parts += b"\n" * markup.count(b"\n", done, start + name.start()), name[1], b";"
                done = start + name.start()
    return b"".join([*parts, b"\n" * markup.count(b"\n", done)])


def _vue_expressions(markup: bytes) -> Iterator[tuple[int, int]]:
    return (found.span(found.lastindex or 0) for found in _IN_VUE.finditer(markup))


def _svelte_expressions(markup: bytes) -> Iterator[tuple[int, int]]:
    depth = start = 0
    for found in _IN_SVELTE.finditer(markup):
        if found[3] == b"{":
            start, depth = start if depth else found.end(), depth + 1
        elif found[3] and depth:
            if not (depth := depth - 1):
                yield start, found.start()
        elif not (found[3] or depth):
            yield found.span(found.lastindex or 0)
