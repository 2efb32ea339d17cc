"""Codex cites a file with a directive, which is put into the usual form before Markdown is read."""

import re

# Its values may be bare, and a label in square brackets may come first.
_DIRECTIVE = re.compile(r" ?::?codex-file-citation(?:\[[^\]\n]{0,200}\])?\{([^{}\n]{0,4000})\}")
_ATTRIBUTE = re.compile(r"""\b(\w+)=(?:"([^"]*)"|'([^']*)'|(.*?)(?= \w+=|$))""")


def without_directives(markdown: str) -> str:
    return _DIRECTIVE.sub(_as_citation, markdown)


def _as_citation(directive: re.Match[str]) -> str:
    given = {name: "".join(value) for name, *value in _ATTRIBUTE.findall(directive[1])}
    if not (path := given.get("path")):
        return directive[0]
    ends = (given.get(f"line_range_{end}", "").strip() for end in ("start", "end"))
    lines = "-".join(dict.fromkeys(filter(str.isdecimal, ends)))
    return f" (`{path}:{lines}`)" if lines else f" (`{path}`)"
