"""Taking the comments out of code, since a quote may add some and leave others out."""

import re

_STRING = r""""(?:[^"\\\n]|\\.){0,400}+"|'(?:[^'\\\n]|\\.){0,400}+'"""
_DOCSTRING = r"^[ \t]*+r?(?P<fence>\"{3}|'{3})(?s:.*?)(?:(?P=fence)|\Z)"
_HASH = r"(?<!\S)#(?!\S).*"
_SLASHES = r"(?<![^\s;,{}])(?://.*|/\*(?s:.*?)(?:\*/|\Z))"
_DASHES = r"(?<!\S)--(?!\S).*"


def _pattern(*comments: str) -> re.Pattern[str]:
    return re.compile(f"(?P<comment>{'|'.join(comments)})|{_STRING}", re.MULTILINE)


_USUAL = _pattern(_HASH, _SLASHES)
_BY_SUFFIX = {
    **dict.fromkeys(["py", "pyi"], _pattern(_DOCSTRING, _HASH)),
    **dict.fromkeys(["sql", "lua", "hs"], _pattern(_DASHES, _SLASHES)),
}


def without_comments(code: str, path: str) -> str:
    """Each line keeps its number. A docstring counts as a comment."""

    def kept(found: re.Match[str]) -> str:
        return "\n" * found[0].count("\n") if found["comment"] else found[0]

    return _BY_SUFFIX.get(path.rpartition(".")[2], _USUAL).sub(kept, code)
