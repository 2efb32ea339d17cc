"""Finding facts, own and pulled, by plain words."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from auwai.arguments import storable
from auwai.errors import BadInput
from auwai.facts.fact import Fact, placed
from auwai.indexing.roles import roles_of
from auwai.ledger import Ledger, facts
from auwai.ledger.facts import Candidate
from auwai.workspace import Workspace
from auwai_protocol import limits
from auwai_protocol.words import Query


def search_facts(
    workspace: Workspace, text: str, kind: str | None, limit: int, *, include_stale: bool
) -> list[Fact]:
    """Agents' facts lead. Then definitions, the exact name first, and mentions; source first."""
    if len(text := storable("the query", text)) > limits.QUERY_CHARS:
        raise BadInput(f"the query is over {limits.QUERY_CHARS:,} characters")
    ledger, query = workspace.ledger, Query.parse(text)
    with ledger.reading():
        found = facts.candidates(ledger, query, kind and kind.lower(), include_stale)
        matches = _matching(ledger, query, _source_first(workspace, found))
        return list(islice((it for it in matches if include_stale or not it.stale), limit))


def is_in_a_fact(ledger: Ledger, name: str) -> bool:
    query = Query.parse(name)
    return any(
        not it.stale
        for it in _matching(ledger, query, facts.candidates(ledger, query, None, False))
    )


def _source_first(workspace: Workspace, found: Iterable[Candidate]) -> Iterator[Candidate]:
    """A tier at a time, since the later ones are long and seldom reached."""
    for _, group in groupby(found, lambda each: each.tier):
        tier = list(group)
        roles = roles_of(workspace.root, workspace.ledger, {each.path for each in tier})
        yield from (each for each in tier if roles[each.path] == "source")
        yield from (each for each in tier if roles[each.path] != "source")


def _matching(ledger: Ledger, query: Query, found: Iterable[Candidate]) -> Iterator[Fact]:
    loaded = (facts.load(ledger, each) for each in found)
    return (placed(ledger, fact, start) for fact, start in loaded if query.matches(fact.text))
