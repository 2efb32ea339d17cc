"""The forms of inline code that speak of something, and are no copy of any line."""

import re
from functools import lru_cache

from auwai.verify import quotes

_LITERAL = (
    r"""(?:-?\d[\w.]*+|[a-z]{0,2}(?:"[^"]*+"|'[^']*+')|\[\]|\{\}"""
    r"|(?i:true|false|none|null|nil|undefined)\b)"
)
_VALUE = re.compile(rf"{_LITERAL}|'\".*\"'")
_SETTING = re.compile(rf"(?P<name>[\w.$-]++)(?:=(?!=)\S*|: ?{_LITERAL}|(?<![a-z]) = {_LITERAL})")
_SHAPE = re.compile(
    r"""
    # a tuple, a list or a map, with no call in it
      [(\[{] (?:[\w\s,:.*"'|()\[\]{}-] (?<!\w\() (?<!\sfor\s) (?<!\sif\s))* [)\]}]
    # a path, a URL or a glob
    | (?=.*[\w*]) (?:[\w.~:@%?&=+*{}<>$\[\]-]*[/\\])+ [\w.~:@%?&=+*{}<>$\[\]\#-]*
    | [\w.]*\*[\w.*]*
    # a package, a header or a flag
    | -{0,2}\w+(?:[-.]\w+)*(?::\ [\w\ ,;=/.*+-]+)? | --[\w-]+[=\ ]\S+
    # text with a placeholder
    | .*(?<![\w>])<[\w\ :-]+>.* | [^\s(]*\{[\w.]+\}[^\s)]*
    # a request or a status
    | (?:GET|POST|PUT|PATCH|DELETE|HEAD|\d{3})\ .*
    # a type
    | (?:[\w.]*\.)?(?:[A-Z]\w*|list|dict|tuple|set|type|map)(?:\[[\w\s,.|\[\]]*\]\w*|<.*>)
    # a complexity, a separator or an operator
    | O\(.*\) | \W{1,3}(?<!;)
    """,
    re.VERBOSE,
)
_COMMAND = re.compile(r"[a-z][\w.-]*(?: [\w./=:@-]*\w)+")
_ANY_LITERAL = re.compile(rf"(?<![\w.]){_LITERAL}")
_CALL_WITH_VALUES = re.compile(rf"@?[\w.]+\((?:(?:\w+=)?{_LITERAL}(?:, ?)?)+\)")
_STATEMENT = re.compile(
    r"^(?:return|raise|throw|yield|await|if|for|while|with|assert|del|defer|import|from"
    r"|async|def|class|func|fn|except|catch|go|new|not|let|const|var)\b"
    r"|\w\(|\w\[|[=<>] | (?:is|in|and|or|&&|\|\|) "
)
_PREFIX = re.compile(r"""["'`](\w{2,}+)(?:["'] ?[+.]|[{$%#])""")
_SUFFIX = re.compile(r"""(?:\}|%s|[+.] ?["'])(\w{2,}+)["'`]""")
_LONGEST = 300  # characters in a mention


def is_value(code: str) -> bool:
    return bool(_VALUE.fullmatch(code))


def is_setting(code: str) -> bool:
    """As `DEBUG=True`, `stream=False` and `strict: true` are."""
    return bool(_SETTING.fullmatch(code))


def is_set_otherwise(setting: str, lines: str) -> bool:
    """Whether the lines give that name some other value, in so many words."""
    name = re.escape(re.split(r"[ =:]", setting)[0])
    return bool(re.search(rf"(?<![\w.]){name} ?[=:] ?{_LITERAL}", lines))


def is_shape(code: str) -> bool:
    """As `private/*`, `(key, value)`, `Content-Type` and `/users/<id>` are."""
    if len(code) > _LONGEST:
        return False
    return bool(_SHAPE.fullmatch(code) or (_COMMAND.fullmatch(code) and not is_statement(code)))


def is_filled_in(code: str, lines: str) -> bool:
    """Whether it gives values where the lines have none, as `get("/")` does for `get(url)`."""
    plain, known = quotes.squeezed(_ANY_LITERAL.sub("0", code)), _without_values(lines)
    if len(code) > _LONGEST or plain in known or " 0 " not in plain:
        return False
    pattern = r" \w+ (?: \.  \w+ )*".join(map(re.escape, plain.split(" 0 ")))
    return bool(_CALL_WITH_VALUES.fullmatch(code) or re.search(pattern, known))


def is_statement(code: str) -> bool:
    return bool(_STATEMENT.search(code))


def is_identifier(name: str) -> bool:
    """Whether it could not be a word of prose."""
    return bool(re.search(r"_|[a-z][A-Z]", name))


def is_built(name: str, lines: str) -> bool:
    """Whether the lines put it together, as `"visit_" + kind` does `visit_call`."""
    prefixes, suffixes = _affixes(lines)
    return name.startswith(prefixes) or name.endswith(suffixes)


def lacks_last_arguments(code: str, lines: str) -> bool:
    """As `send(request)` does for `send(request, **options)`."""
    is_call = re.fullmatch(r"[\w.]+\(.+\)", code)
    return bool(is_call) and "".join(code[:-1].split()) + "," in "".join(lines.split())


def in_full(code: str) -> str:
    """What it is short for: `def get()` for `def get(self)`, and `A.b = c` for `b = c`."""
    return re.sub(r"^[A-Z]\w*\.", "", code).replace("()", "(...)")


@lru_cache(maxsize=1)
def _without_values(lines: str) -> str:
    return quotes.squeezed(_ANY_LITERAL.sub("0", lines))


@lru_cache(maxsize=1)
def _affixes(lines: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return tuple(_PREFIX.findall(lines)), tuple(_SUFFIX.findall(lines))
