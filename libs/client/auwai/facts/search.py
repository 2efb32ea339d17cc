"""Finding facts, own and pulled, by plain words."""

from itertools import islice
from typing import NamedTuple

from auwai.errors import BadInput
from auwai.ledger import Ledger
from auwai.ledger.facts import StoredFact
from auwai_protocol import limits
from auwai_protocol.terms import FactSource
from auwai_protocol.words import Query

_CANDIDATES = f"""
    SELECT chunks.start_line, {", ".join(f"facts.{name}" for name in StoredFact._fields)}
    FROM facts LEFT JOIN chunks ON chunks.chunk_id = facts.chunk_id AND current
    WHERE (?1 OR current) AND (?2 IS NULL OR kind = ?2) {{}}
    ORDER BY current IS NULL, kind IN ('import', 'outline'),
        instr('.' || replace(lower(text), ' ', '(') || '(', '.' || ?3 || '(') = 0,
        instr(lower(text) || ?3, ?3), length(text), facts.path, facts.id
"""


class Fact(NamedTuple):
    fact_key: str
    revision: int
    kind: str
    text: str
    chunk_id: str
    path: str
    start_line: int
    end_line: int
    author: str
    principal: str | None
    source: FactSource
    stale: bool


def placed(fact: StoredFact, chunk_start: int | None) -> Fact:
    """With lines of the file. `chunk_start` is None if the snapshot lacks the chunk."""
    above = (chunk_start or fact.chunk_start) - 1
    fields = {name: value for name, value in fact._asdict().items() if name in Fact._fields}
    fields |= {"start_line": above + fact.start_line, "end_line": above + fact.end_line}
    return Fact(**fields, stale=chunk_start is None)


def search_facts(
    ledger: Ledger, text: str, kind: str | None, limit: int, *, include_stale: bool
) -> list[Fact]:
    """Definitions come before outlines, the exact name first, then the earliest match."""
    if len(text) > limits.QUERY_CHARS:
        raise BadInput(f"the query is over {limits.QUERY_CHARS:,} characters")
    query = Query.parse(text)
    values = [include_stale, kind and kind.lower(), query.terms[0] if query.terms else ""]
    narrowed = ""
    if query.words:
        narrowed = "AND facts.id IN (SELECT rowid FROM fact_words WHERE fact_words MATCH ?4)"
        values.append(" ".join(f'"{word}"*' for word in query.words))  # words hold no quotes
    rows = ledger.run(_CANDIDATES.format(narrowed), *values)
    found = (placed(StoredFact(*fields), start) for start, *fields in rows)
    return list(islice((fact for fact in found if query.matches(fact.text)), limit))
