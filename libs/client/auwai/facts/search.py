"""Finding facts, own and pulled, by plain words."""

from itertools import islice
from typing import NamedTuple

from auwai.errors import BadInput
from auwai.ledger import Ledger
from auwai.ledger.facts import StoredFact
from auwai_protocol import limits
from auwai_protocol.terms import FactSource
from auwai_protocol.words import Query

# ?3 is the query's first term. Only the ids are sorted, since a common word has many candidates.
_CANDIDATES = """
    SELECT id FROM known_facts WHERE (?1 OR now_at) AND (?2 IS NULL OR kind = ?2) {}
    ORDER BY now_at IS NULL,
        CASE WHEN kind IN ('import', 'call', 'inheritance', 'outline') THEN 6
             WHEN kind IN ('test', 'suite') THEN 5
             WHEN name = '' THEN 3
             WHEN kind IN ('section', 'key') THEN 4
             ELSE CASE instr(lower(name), ?3) WHEN 0 THEN 4 WHEN 1 THEN lower(name) != ?3 ELSE 2 END
        END,
        path LIKE '%test%', kind = 'variable', instr(lower(text) || ?3, ?3), length(name), path, id
"""
_BY_ID = f"SELECT now_at, {', '.join(StoredFact._fields)} FROM known_facts WHERE id = ?"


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
    """Definitions come before mentions: the exact name first, then names that start with it."""
    if len(text) > limits.QUERY_CHARS:
        raise BadInput(f"the query is over {limits.QUERY_CHARS:,} characters")
    query = Query.parse(text)
    values = [include_stale, kind and kind.lower(), query.terms[0] if query.terms else ""]
    narrowed = ""
    if query.words:
        narrowed = "AND id IN (SELECT rowid FROM fact_words WHERE fact_words MATCH ?4)"
        values.append(" ".join(f'"{word}"*' for word in query.words))  # words hold no quotes
    ordered = ledger.run(_CANDIDATES.format(narrowed), *values)
    rows = (row for key in ordered for row in ledger.run(_BY_ID, *key))
    found = (placed(StoredFact(*fields), start) for start, *fields in rows)
    return list(islice((fact for fact in found if query.matches(fact.text)), limit))
