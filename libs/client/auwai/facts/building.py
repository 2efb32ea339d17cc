"""Recording facts: the extractor's, for files that have changed, and an agent's own."""

from typing import NamedTuple

from auwai.errors import BadInput, bounded
from auwai.facts.search import Fact, placed
from auwai.ledger import chunks, facts, outbox, reads
from auwai.ledger.chunks import Span
from auwai.workspace import Workspace
from auwai_protocol import ids, limits

_UNBUILT = "FROM chunks WHERE current AND built_by IS NULL"


class BuildReport(NamedTuple):
    facts: int  # about the whole snapshot
    built_chunks: int


def files_without_facts(workspace: Workspace) -> int:
    """How many have a chunk for which no facts were either built or pulled."""
    (number,) = workspace.ledger.column(
        f"SELECT COUNT(DISTINCT path) {_UNBUILT} AND NOT EXISTS ("
        " SELECT 1 FROM facts WHERE chunk_id = chunks.chunk_id AND owner = '' AND author != '')"
    )
    return int(number)


def build_facts(workspace: Workspace) -> int:
    """Record the facts that the indexer has extracted. Returns for how many chunks."""
    ledger = workspace.ledger
    if not ledger.column(f"SELECT 1 {_UNBUILT} LIMIT 1"):
        return 0
    with ledger.writing():
        ledger.meta["builds_facts"] = 1
        outbox.post_each(ledger, "facts", f"json_array(chunk_id, '') {_UNBUILT}")
        sql = "UPDATE chunks SET built_by = ? WHERE current AND built_by IS NULL"
        return ledger.run(sql, workspace.author).rowcount


def keep_facts_built(workspace: Workspace) -> None:
    """A checkout that has built its facts once does not have to ask again after each edit."""
    if workspace.ledger.meta["builds_facts"]:
        build_facts(workspace)


def build_and_count(workspace: Workspace) -> BuildReport:
    built = build_facts(workspace)
    (total,) = workspace.ledger.column("SELECT COUNT(now_at) FROM known_facts")
    return BuildReport(total, built)


def add_fact(workspace: Workspace, text: str, span: Span, kind: str) -> Fact:
    """The fact belongs to the chunk in which its span starts."""
    text = bounded("the fact", text, limits.FACT_CHARS)
    kind = bounded("--kind", kind, limits.KIND_CHARS).lower()
    ledger, key = workspace.ledger, ids.fact_key(span.path, kind, text, "agent")
    with ledger.writing():
        chunk = chunks.overlapping(ledger, span)[0]
        if len(facts.of_chunk(ledger, chunk.chunk_id)) >= limits.FACTS_PER_CHUNK:
            raise BadInput(f"that chunk has {limits.FACTS_PER_CHUNK:,} facts, which is the limit")
        statement = facts.Statement(key, kind, text, *reads.in_chunk(chunk, span))
        facts.add(ledger, chunk, workspace.author, statement)
        stored = facts.of_chunk(ledger, chunk.chunk_id)
    owner = facts.owner_of("agent", workspace.author)
    (fact,) = (each for each in stored if (each.owner, each.fact_key) == (owner, key))
    return placed(fact, chunk.start_line)
