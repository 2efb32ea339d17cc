"""The tables that SQL names, in any dialect, whether it fills a file or a string in code.

No grammar reads every dialect, nor a statement with holes in it, so this goes by keywords.
"""

import re
from collections.abc import Iterator

NAME = r"""(?:[`"\[]?[A-Za-z_][\w$]{0,63}[`"\]]?\.){0,2}[`"\[]?[A-Za-z_][\w$]{0,63}+[`"\]]?"""

# In capitals a verb is enough. In lower case it takes more to tell SQL from a sentence.
_STATEMENT = re.compile(
    rb"""SELECT\s | INSERT\s | UPDATE\s | DELETE\s | CREATE\s | ALTER\s | DROP\s | TRUNCATE\s
       | WITH\s | REPLACE\s | MERGE\s
       | select\s+(?:\*|count\(|[\w.]{1,64}(?:,\s*[\w.]{1,64}){1,40}\s+from\s
           |[\w.]{1,64}\s+from\s+[\w.]{1,64}(?:\s+where\s|\s+order\ by\s|\s*["';`]))
       | insert\ into\s+\S{1,64}\s*(?:\(|values|select) | update\s+\S{1,64}\s+set\s+\S{1,64}\s*=
       | delete\ from\s+[\w.]{1,64}(?:\s+where\s|\s*["';`])
       | create\ table\s+(?:if\ not|\S{1,64}\s*\()
    """,
    re.VERBOSE,
)
# One at a time, since a pattern that starts with a fixed word is found many times faster.
_VERBS = [
    *map(re.compile, b"SELECT INSERT UPDATE DELETE CREATE ALTER DROP TRUNCATE WITH".split()),
    *map(re.compile, b"REPLACE MERGE select insert update delete create".split()),
]
_TABLE = re.compile(
    rf"""--[^\n]* | /\*(?s:.*?)(?:\*/|\Z) | '[^'\n]*+'
       | \b(?:extract|substring|trim)\s*\([^()]{{0,80}}\) | \bdistinct\s+from\b
       | \b(?:for|do|key|on|before|after|or)\s+update\b
       | \b(?P<alias>\w{{1,64}})\s+as\s+\((?=\s*(?:select|insert|update|delete|values)\b)
       | \b(?:(?P<source>from|join)|into|update|references|truncate(?:\s+table)?|table)\s+
         (?:(?:if\s+(?:not\s+)?exists|only)\s+)?+
         (?!(?:select|set|lateral|where|values|on|of|the)\b)
         (?P<table>{NAME})(?![{{%.])(?(source)(?!\())
    """,
    re.VERBOSE | re.IGNORECASE,
)
_QUOTES = str.maketrans("", "", '`"[]')


def statement_starts(source: bytes) -> Iterator[int]:
    """Offsets in code at which SQL may start: a verb at the start of a string or of a line."""
    for start in sorted(found.start() for verb in _VERBS for found in verb.finditer(source)):
        if _STATEMENT.match(source, start):
            before = source[max(start - 80, 0) : start].rstrip(b" \t(")
            if before[-1:] in b"\"'`\n":
                yield start


def tables(text: str) -> Iterator[tuple[int, str]]:
    """The row and the name of each mention of a table."""
    row = counted = 0
    aliases = set()
    for found in _TABLE.finditer(text):
        if found["alias"]:
            aliases.add(found["alias"])
        elif found["table"] and found["table"] not in aliases:
            row += text.count("\n", counted, found.start("table"))
            counted = found.start("table")
            yield row, unquoted(found["table"])


def unquoted(name: str) -> str:
    return name.translate(_QUOTES)
