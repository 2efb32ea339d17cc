"""`auwai refs`: where a name is defined and where it is used. Names are matched, not resolved."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from auwai.advice import Step
from auwai.arguments import bounded
from auwai.errors import BadInput
from auwai.indexing.roles import roles_of
from auwai.ledger import Ledger, definitions, terms
from auwai.parsing.fact_text import qualified_name
from auwai.parsing.terms import terms_in
from auwai.references.symbols import as_symbol, preview
from auwai.workspace import Workspace
from auwai_protocol import limits

_DASHED = re.compile(r"\w+(?:-\w+)+")  # as shell functions and keys may be


class Definition(NamedTuple):
    """A place that defines the name."""

    path: str
    start_line: int
    end_line: int
    kind: str
    text: str
    chunk_id: str


class Reference(NamedTuple):
    """A line that has the name."""

    path: str
    start_line: int
    preview: str
    chunk_id: str
    mention: bool  # in a comment or in docs


class References(NamedTuple):
    """Where a name is defined, and where it is used."""

    definitions: list[Definition]
    references: list[Reference]
    omitted: int  # by the limit


def find_references(work: Workspace, typed: str, limit: int, *, mentions: bool) -> References:
    """A qualified name narrows the definitions. Its uses are those of its last part."""
    ledger, typed = work.ledger, bounded("the symbol", typed, limits.QUERY_CHARS)
    symbol = typed if _DASHED.fullmatch(typed) else as_symbol(typed)
    name = (symbol or "").rpartition(".")[2]
    if not terms_in(name):
        raise BadInput(f"{typed} is not a name, like login or Store.save; try ", Step.of("search"))
    with ledger.reading():
        named = (Definition._make(each[:-1]) for each in definitions.named(ledger, name))
        namesakes = [each for each in named if not _is_title(each)]
        taken = {each[:2] for each in namesakes}
        uses = [use for use in _uses(ledger, name) if use[:2] not in taken]
        roles = roles_of(
            work.root, ledger, {each[0] for each in taken} | {use.path for use in uses}
        )

    def order(found: Definition | Reference) -> tuple[bool, str, int]:
        return roles[found.path] != "source", found.path, found.start_line

    wanted = [d for d in namesakes if f".{qualified_name(d.text)}".endswith(f".{symbol}")]
    wanted.sort(key=order)
    uses = [use._replace(mention=True) if roles[use.path] == "docs" else use for use in uses]
    uses = sorted((use for use in uses if mentions or not use.mention), key=order)
    omitted = len(wanted[limit:]) + len(uses[limit:])
    return References(wanted[:limit], uses[:limit], omitted)


def _is_title(found: Definition) -> bool:
    """The first word of a test called `save works` is stored as its name."""
    rest = found.text.removeprefix(qualified_name(found.text))
    has_words = rest.startswith(" ") and not rest.startswith(" — ")
    return found.kind in ("section", "suite") or (found.kind == "test" and has_words)


def _uses(ledger: Ledger, name: str) -> Iterator[Reference]:
    letter = r"[\w-]" if "-" in name else r"\w"
    whole_name = re.compile(f"(?<!{letter}){re.escape(name)}(?!{letter})")
    for path, start_line, chunk_id, text, comments in terms.holding(ledger, terms_in(name), name):
        comment_column = dict(json.loads(comments))
        for row, line in enumerate(text.split("\n")):
            if name in line and (found := whole_name.search(line)):
                is_remark = found.start() >= comment_column.get(row, len(line))
                yield Reference(path, start_line + row, preview(line), chunk_id, is_remark)
