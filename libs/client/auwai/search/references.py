"""`auwai refs`: where a name is defined and where it is used. Names are matched, not resolved."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from auwai.errors import BadInput, bounded
from auwai.ledger import Ledger
from auwai.ledger.facts import EXTRACTED_HERE, matching, qualified_name
from auwai.roles import roles_of
from auwai.search.questions import as_symbol
from auwai.search.results import PREVIEW_CHARS
from auwai.search.terms import terms_in
from auwai.workspace import Workspace
from auwai_protocol import limits

_DASHED = re.compile(r"\w+(?:-\w+)+")  # as shell functions and keys may be

_DEFINITIONS = f"""
    SELECT facts.path, chunks.start_line + facts.start_line - 1,
        chunks.start_line + facts.end_line - 1, kind, text, chunk_id
    FROM facts CROSS JOIN chunks USING (chunk_id)
    WHERE id IN (SELECT rowid FROM fact_words WHERE fact_words MATCH ?)
        AND name = ? AND current AND {EXTRACTED_HERE} AND kind NOT IN ('section', 'suite')
"""
_HOLDERS = """
    SELECT chunks.path, start_line, chunk_id, contents.text, comments FROM chunk_terms
    CROSS JOIN chunks ON serial = chunk_terms.rowid JOIN contents USING (content_id)
    JOIN links USING (serial) WHERE chunk_terms MATCH ? AND instr(contents.text, ?)
"""


class Definition(NamedTuple):
    path: str
    start_line: int
    end_line: int
    kind: str
    text: str
    chunk_id: str


class Reference(NamedTuple):
    path: str
    start_line: int
    preview: str
    chunk_id: str
    mention: bool  # in a comment or in docs


class References(NamedTuple):
    definitions: list[Definition]
    references: list[Reference]
    omitted: int  # by the limit


def find_references(work: Workspace, typed: str, limit: int, *, mentions: bool) -> References:
    """A qualified name narrows the definitions. Its uses are those of its last part."""
    ledger, typed = work.ledger, bounded("the symbol", typed, limits.QUERY_CHARS)
    symbol = typed if _DASHED.fullmatch(typed) else as_symbol(typed)
    name = (symbol or "").rpartition(".")[2]
    if not terms_in(name):
        raise BadInput(f"{typed} is not a name, like login or Store.save; try `auwai search`")
    with ledger.reading():
        named = map(Definition._make, ledger.run(_DEFINITIONS, matching(name), name))
        namesakes = [each for each in named if not _is_title(each)]
        taken = {each[:2] for each in namesakes}
        uses = [use for use in _uses(ledger, name) if use[:2] not in taken]
        roles = roles_of(
            work.root, ledger, {each[0] for each in taken} | {use.path for use in uses}
        )

    def order(found: Definition | Reference) -> tuple[bool, str, int]:
        return roles[found.path] != "source", found.path, found.start_line

    definitions = [d for d in namesakes if f".{qualified_name(d.text)}".endswith(f".{symbol}")]
    definitions.sort(key=order)
    uses = [use._replace(mention=True) if roles[use.path] == "docs" else use for use in uses]
    uses = sorted((use for use in uses if mentions or not use.mention), key=order)
    omitted = len(definitions[limit:]) + len(uses[limit:])
    return References(definitions[:limit], uses[:limit], omitted)


def _is_title(found: Definition) -> bool:
    """The first word of a test called `save works` is stored as its name."""
    rest = found.text.removeprefix(qualified_name(found.text))
    return found.kind == "test" and rest.startswith(" ") and not rest.startswith(" — ")


def _uses(ledger: Ledger, name: str) -> Iterator[Reference]:
    letter = r"[\w-]" if "-" in name else r"\w"
    whole_name = re.compile(f"(?<!{letter}){re.escape(name)}(?!{letter})")
    holders = ledger.run(_HOLDERS, f'text: "{terms_in(name)}"', name)
    for path, start_line, chunk_id, text, comments in holders:
        comment_column = dict(json.loads(comments))
        for row, line in enumerate(text.split("\n")):
            if name in line and (found := whole_name.search(line)):
                is_remark = found.start() >= comment_column.get(row, len(line))
                preview = line.strip()[:PREVIEW_CHARS]
                yield Reference(path, start_line + row, preview, chunk_id, is_remark)
