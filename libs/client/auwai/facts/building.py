"""Recording facts: the extractor's, for files that have changed, and an agent's own."""

from typing import NamedTuple

from auwai.errors import BadInput, bounded
from auwai.facts.search import Fact, placed
from auwai.ledger import chunks, facts, reads
from auwai.ledger.chunks import Span
from auwai.workspace import Workspace
from auwai_protocol import ids, limits
from auwai_protocol.slices import slices

_FILES_PER_COMMIT = 200  # so that other commands get their turn at the ledger
_UNBUILT = "SELECT path FROM files WHERE file_id IS NOT NULL AND NOT has_facts"


class BuildReport(NamedTuple):
    facts: int  # about the whole snapshot
    built_chunks: int


def files_without_facts(workspace: Workspace) -> int:
    """How many have a chunk for which no facts were either built or pulled."""
    (number,) = workspace.ledger.column(
        f"SELECT COUNT(DISTINCT path) FROM chunks WHERE path IN ({_UNBUILT}) AND current"
        " AND NOT EXISTS (SELECT 1 FROM facts WHERE chunk_id = chunks.chunk_id AND owner = '')"
    )
    return int(number)


def build_facts(workspace: Workspace) -> BuildReport:
    ledger, built = workspace.ledger, 0
    for paths in slices(ledger.column(_UNBUILT), _FILES_PER_COMMIT):
        with ledger.writing():
            built += sum(_build_file(workspace, path) for path in paths)
    (total,) = ledger.column(
        "SELECT COUNT(*) FROM facts JOIN chunks USING (chunk_id) WHERE current"
    )
    return BuildReport(total, built)


def _build_file(workspace: Workspace, path: str) -> int:
    from auwai.facts.extractor import extract  # tree-sitter loads only when there is work

    ledger = workspace.ledger
    mark = "UPDATE files SET has_facts = 1 WHERE path = ? AND NOT has_facts"
    held = chunks.current(ledger, "path = ?", path)
    if not ledger.run(mark, path).rowcount or not held:  # another process may have been first
        return 0
    lines = [line for chunk in held for line in chunks.lines_of(ledger, chunk)]
    return sum(
        facts.replace(ledger, chunk, "extractor", workspace.author, statements)
        for chunk, statements in zip(held, extract(lines, held), strict=True)
    )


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
