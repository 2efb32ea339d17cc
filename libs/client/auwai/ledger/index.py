"""Puts what was found in files into the ledger. Call these in a write transaction."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from auwai.checkout.spans import Chunk
from auwai.ledger import chunks, former_chunks
from auwai.ledger.connection import IN_LIST, Ledger, as_list, now
from auwai.ledger.facts import EXTRACTED_HERE, FactBody
from auwai.parsing.records import FactRow, File, ParsedChunk, ParsedFile
from auwai_protocol.terms import next_revision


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
        serials = f"SELECT serial FROM chunks WHERE current AND path {IN_LIST}"
        ledger.run(f"DELETE FROM chunk_terms WHERE rowid IN ({serials})", paths)
        ledger.run(f"DELETE FROM links WHERE serial IN ({serials})", paths)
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
        ((it.chunk.content_id, it.text) for it in parsed),
    )
    ledger.run_many(
        f"""INSERT INTO chunks ({", ".join(Chunk._fields)}, current, since)
            VALUES (?, ?, ?, ?, ?, ?, ?, 1, ?) ON CONFLICT DO UPDATE SET
            start_line = excluded.start_line, end_line = excluded.end_line,
            symbol = excluded.symbol, since = iif(current, since, excluded.since), current = 1""",
        ((*it.chunk, run) for it in parsed),
    )
    serial = dict(ledger.run(f"SELECT chunk_id, serial FROM chunks WHERE path {IN_LIST}", paths))
    ledger.run_many(
        "INSERT INTO chunk_terms (rowid, path, names, text) VALUES (?, ?, ?, ?)",
        ((serial[it.chunk.chunk_id], *it.terms) for it in parsed),
    )
    ledger.run_many(
        "INSERT INTO links VALUES (?, ?, ?)",
        ((serial[it.chunk.chunk_id], *it.links) for it in parsed),
    )
    former_chunks.replace(ledger, paths, (chunk for each in found for chunk in each.former))
    _store_facts(ledger, paths, parsed, run)
    return departed


def _store_facts(ledger: Ledger, paths: str, parsed: list[ParsedChunk], run: int) -> None:
    of_paths = f"chunk_id IN (SELECT chunk_id FROM chunks WHERE path {IN_LIST})"
    earlier: dict[str, list[FactRow]] = defaultdict(list)
    columns = ", ".join([*FactBody._fields, "name"])
    sql = f"SELECT chunk_id, {columns} FROM facts WHERE {EXTRACTED_HERE} AND {of_paths} ORDER BY id"
    for row in ledger.run(sql, paths):
        earlier[row[0]].append(row[1:])
    history = ledger.run(
        f"SELECT fact_key, revision, text FROM known_facts WHERE owner = '' AND {of_paths}"
        " ORDER BY revision",
        paths,
    )
    # What a first run finds in the ledger was borrowed from another worktree, and is no history.
    latest = {key: (revision, text) for key, revision, text in history if run > 1}

    # A chunk's facts can change while its text does not, as when the class around it is renamed.
    parsed = [it for it in parsed if earlier.get(it.chunk.chunk_id) != it.facts]
    outdated = [it.chunk[:1] for it in parsed if it.chunk.chunk_id in earlier]
    ledger.run_many(f"DELETE FROM facts WHERE chunk_id = ? AND {EXTRACTED_HERE}", outdated)
    ledger.run_many("UPDATE chunks SET built_by = NULL WHERE chunk_id = ?", outdated)

    (first,) = ledger.column("SELECT coalesce(MAX(id), 0) + 1 FROM facts")

    def rows() -> Iterator[tuple[object, ...]]:
        numbers = count(first)
        for (chunk_id, _, path, start, *_), _, _, _, facts, _ in parsed:
            for fact in facts:
                revision = next_revision(latest.get(fact[0]), fact[2]) if latest else 1
                yield next(numbers), chunk_id, path, start, revision, *fact

    ledger.run_many(
        f"""INSERT INTO facts (source, owner, author, id, chunk_id, path, chunk_start, revision,
            {columns}) VALUES ('extractor', '', '', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        rows(),
    )
    ledger.run_many(
        "INSERT INTO fact_words (rowid, words) VALUES (?, ?)",
        enumerate((words for it in parsed for words in it.fact_words), first),
    )
