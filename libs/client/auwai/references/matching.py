"""The lines that have a name, whatever it means there."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from auwai.indexing.roles import role_by_path
from auwai.ledger import Ledger, terms
from auwai.parsing.terms import terms_in


class Match(NamedTuple):
    """A line that has a name."""

    path: str
    line: int
    is_remark: bool  # the name is in a comment


def is_prose(path: str, language: str | None) -> bool:
    """Code is code, even under `doc/`."""
    return not language and role_by_path(path) == "docs"


def lines_with(ledger: Ledger, name: str) -> Iterator[Match]:
    word = name.removesuffix("=")
    letter = r"[\w-]" if "-" in name else r"\w"
    after = r"\s*(?:\|\||[-+*])?=(?![=>~])" if word != name else f"(?!{letter})"
    whole_name = re.compile(f"(?<!{letter}){re.escape(word)}{after}")
    holding = terms.holding(ledger, terms_in(word), word) if terms_in(word) else ()
    for path, start_line, _, text, comments in holding:
        comment_column = dict(json.loads(comments))
        for row, line in enumerate(text.split("\n")):
            if word in line and (found := whole_name.search(line)):
                yield Match(
                    path, start_line + row, found.start() >= comment_column.get(row, len(line))
                )
