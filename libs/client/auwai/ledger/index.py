"""Puts what was found in files into the ledger. Call these in a write transaction."""

from collections.abc import Sequence

from auwai.checkout.spans import Chunk
from auwai.ledger import chunks, extracted, former_chunks, terms
from auwai.ledger.connection import IN_LIST, Ledger, as_list, now
from auwai.ledger.packing import packed
from auwai.parsing.records import File, ParsedFile


def remove(ledger: Ledger, paths: Sequence[str], run: int) -> list[Chunk]:
    """Take files that have gone out of the index. Returns their chunks."""
    departed = store(ledger, [ParsedFile(File(path, ""), []) for path in paths], run)
    ledger.run_many("DELETE FROM files WHERE path = ?", zip(paths))
    return departed


def store(ledger: Ledger, found: Sequence[ParsedFile], run: int) -> list[Chunk]:
    """Replace the files' chunks. Returns the chunks that have left them."""
    paths = as_list(each.file.path for each in found)
    parsed = [it for each in found for it in each.chunks]
    staying = {it.chunk.chunk_id for it in parsed}
    before = chunks.of_files(ledger, (each.file.path for each in found))
    departed = [chunk for chunk in before if chunk.chunk_id not in staying]
    if before:
        serials = ledger.column(f"SELECT serial FROM chunks WHERE path {IN_LIST}", paths)
        terms.forget(ledger, serials)
        ledger.run(f"DELETE FROM links WHERE serial {IN_LIST}", as_list(serials))
        ledger.run(f"DELETE FROM summaries WHERE path {IN_LIST}", paths)
        ledger.run_many(
            "UPDATE chunks SET current = 0, left_at = ? WHERE chunk_id = ?",
            ((now(), chunk.chunk_id) for chunk in departed),
        )
    ledger.run_many(
        f"REPLACE INTO files ({', '.join(File._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (each.file for each in found),
    )
    ledger.run_many(
        "INSERT OR IGNORE INTO contents VALUES (?, ?)",
        ((it.chunk.content_id, packed(it.text)) for it in parsed),
    )
    ledger.run_many(
        f"""INSERT INTO chunks ({", ".join(Chunk._fields)}, current, since)
            VALUES (?, ?, ?, ?, ?, ?, ?, 1, ?) ON CONFLICT (chunk_id) DO UPDATE SET
            start_line = excluded.start_line, end_line = excluded.end_line,
            symbol = excluded.symbol, since = iif(current, since, excluded.since), current = 1""",
        ((*it.chunk, run) for it in parsed),
    )
    serial = dict(ledger.run(f"SELECT chunk_id, serial FROM chunks WHERE path {IN_LIST}", paths))
    terms.store(ledger, [(serial[it.chunk.chunk_id], *it.terms) for it in parsed])
    ledger.run_many(
        "INSERT INTO links VALUES (?, ?, ?)",
        ((serial[it.chunk.chunk_id], *it.links) for it in parsed),
    )
    former_chunks.replace(ledger, paths, (chunk for each in found for chunk in each.former))
    # What a first run finds in the ledger was borrowed from another worktree, and is no history.
    extracted.store(ledger, parsed, serial, revises=run > 1)
    return departed
