"""Puts what was found in files into the ledger. Call these in a write transaction."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from auwai.indexing.records import Analysis, FactRow, Piece
from auwai.ledger import IN_LIST, Ledger, as_list, chunks, now
from auwai.ledger.chunks import Chunk
from auwai.ledger.facts import EXTRACTED_HERE, Statement
from auwai_protocol.terms import next_revision


def store(ledger: Ledger, found: Sequence[Analysis], run: int) -> list[Chunk]:
    """Replace the files' chunks. Returns those that have left them."""
    paths = as_list(each.file.path for each in found)
    pieces = [piece for each in found for piece in each.pieces]
    staying = {piece.chunk.chunk_id for piece in pieces}
    before = chunks.current(ledger, f"path {IN_LIST}", paths)
    departed = [chunk for chunk in before if chunk.chunk_id not in staying]
    if before:
        serials = f"SELECT serial FROM chunks WHERE current AND path {IN_LIST}"
        ledger.run(f"DELETE FROM chunk_terms WHERE rowid IN ({serials})", paths)
        ledger.run(f"DELETE FROM links WHERE serial IN ({serials})", paths)
        ledger.run_many(
            "UPDATE chunks SET current = 0, left_at = ? WHERE chunk_id = ?",
            ((now(), chunk.chunk_id) for chunk in departed),
        )
    ledger.run_many("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", (each.file for each in found))
    ledger.run_many(
        "INSERT OR IGNORE INTO contents VALUES (?, ?)",
        ((piece.chunk.content_id, piece.text) for piece in pieces),
    )
    ledger.run_many(
        f"""INSERT INTO chunks ({", ".join(Chunk._fields)}, current, since)
            VALUES (?, ?, ?, ?, ?, ?, ?, 1, ?) ON CONFLICT DO UPDATE SET
            start_line = excluded.start_line, end_line = excluded.end_line,
            symbol = excluded.symbol, since = iif(current, since, excluded.since), current = 1""",
        ((*piece.chunk, run) for piece in pieces),
    )
    serial = dict(ledger.run(f"SELECT chunk_id, serial FROM chunks WHERE path {IN_LIST}", paths))
    ledger.run_many(
        "INSERT INTO chunk_terms (rowid, path, names, text) VALUES (?, ?, ?, ?)",
        ((serial[piece.chunk.chunk_id], *piece.terms) for piece in pieces),
    )
    ledger.run_many(
        "INSERT INTO links VALUES (?, ?, ?, ?)",
        ((serial[piece.chunk.chunk_id], *piece.links) for piece in pieces),
    )
    _store_facts(ledger, paths, pieces)
    return departed


def _store_facts(ledger: Ledger, paths: str, pieces: list[Piece]) -> None:
    of_paths = f"chunk_id IN (SELECT chunk_id FROM chunks WHERE path {IN_LIST})"
    earlier: dict[str, list[FactRow]] = defaultdict(list)
    columns = ", ".join([*Statement._fields, "name"])
    sql = f"SELECT chunk_id, {columns} FROM facts WHERE {EXTRACTED_HERE} AND {of_paths} ORDER BY id"
    for row in ledger.run(sql, paths):
        earlier[row[0]].append(row[1:])
    history = ledger.run(
        f"SELECT fact_key, revision, text FROM known_facts WHERE owner = '' AND {of_paths}"
        " ORDER BY revision",
        paths,
    )
    latest = {key: (revision, text) for key, revision, text in history}

    # A chunk's facts can change while its text does not, as when the class around it is renamed.
    pieces = [piece for piece in pieces if earlier.get(piece.chunk.chunk_id) != piece.facts]
    outdated = [piece.chunk[:1] for piece in pieces if piece.chunk.chunk_id in earlier]
    ledger.run_many(f"DELETE FROM facts WHERE chunk_id = ? AND {EXTRACTED_HERE}", outdated)
    ledger.run_many("UPDATE chunks SET built_by = NULL WHERE chunk_id = ?", outdated)

    (first,) = ledger.column("SELECT coalesce(MAX(id), 0) + 1 FROM facts")

    def rows() -> Iterator[tuple[object, ...]]:
        numbers = count(first)
        for (chunk_id, _, path, start, *_), _, _, _, facts, _ in pieces:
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
        enumerate((words for piece in pieces for words in piece.fact_words), first),
    )
