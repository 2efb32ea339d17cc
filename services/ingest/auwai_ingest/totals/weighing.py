"""Finds the files whose coverage may have changed, and weighs them."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.credit import credit_in, rivals_for
from auwai_ingest.queries.snapshots import places_in
from auwai_ingest.tables.trees import FILE_CHUNKS, SHARD_FILES, FileChunkRow
from auwai_ingest.totals.tree import NOTHING, Totals
from auwai_protocol.slices import slices

_SHARDS_PER_TURN = 16
_FILES_PER_TURN = 250
_CHUNKS_PER_TURN = 500

_SHARDS = "SELECT shard_id FROM snapshot_shards WHERE repo_id = ? AND snapshot = ?"

_Files = dict[str, str]  # file ids by path
_Contents = dict[str, str | None]  # content ids by chunk id


class Scale(NamedTuple):
    """Weighs the files of one snapshot, in turns that let other requests pass."""

    database: Database
    repo_id: str
    snapshot: str

    async def all_files(self) -> dict[str, Totals]:
        return await self._weigh(await self._files_of(await self._shards_of(self.snapshot)))

    async def changed_files(self, base: str, marked: Collection[str]) -> dict[str, Totals]:
        """Those that may weigh otherwise than in `base`, before these chunks' flags changed."""
        gone, come = await self._difference(base)
        moved = {
            chunk_id: content_id
            for _, chunk_id, content_id in await self._chunks_of(gone) ^ await self._chunks_of(come)
        }
        holders: _Files = {}
        for chunk_ids in slices(marked, _CHUNKS_PER_TURN):
            holders |= await self.database.read(partial(self._holders_of, chunk_ids))
        touched: _Contents = dict.fromkeys(marked)
        touched |= {it: text for _, it, text in await self._chunks_of(holders) if it in touched}
        for some in slices((touched | moved).items(), _CHUNKS_PER_TURN):
            holders |= await self.database.read(partial(self._rivals_of, dict(some), moved))
        return dict.fromkeys(gone, NOTHING) | await self._weigh(come | holders)

    async def _difference(self, base: str) -> tuple[_Files, _Files]:
        """The files that only the base has, and those that only this snapshot has."""
        if base == self.snapshot:
            return {}, {}
        before, after = await self._shards_of(base), await self._shards_of(self.snapshot)
        old, new = await self._files_of(before - after), await self._files_of(after - before)
        return dict(old.items() - new.items()), dict(new.items() - old.items())

    async def _shards_of(self, snapshot: str) -> set[str]:
        rows = await self.database.read(lambda db: db.fetch(_SHARDS, [self.repo_id, snapshot]))
        return {row[0] for row in rows}

    async def _files_of(self, shard_ids: Iterable[str]) -> _Files:
        files: _Files = {}
        for some in slices(shard_ids, _SHARDS_PER_TURN):
            find = partial(SHARD_FILES.find, column="shard_id", wanted=some, repo_id=self.repo_id)
            files |= {row.path: row.file_id for row in await self.database.read(find)}
        return files

    async def _chunks_of(self, files: _Files) -> set[tuple[str, str, str]]:
        """Each as its path, its id and its content id."""
        chunks = set[tuple[str, str, str]]()
        for some in slices(files.items(), _FILES_PER_TURN):
            paths = {file_id: path for path, file_id in some}
            rows = await self.database.read(partial(self._rows_of, paths))
            chunks.update((paths[row.file_id], row.chunk_id, row.content_id) for row in rows)
        return chunks

    async def _rows_of(self, file_ids: Iterable[str], db: Connection) -> list[FileChunkRow]:
        return await FILE_CHUNKS.find(db, "file_id", file_ids, repo_id=self.repo_id)

    async def _holders_of(self, chunk_ids: Iterable[str], db: Connection) -> _Files:
        places = await places_in(db, self.repo_id, self.snapshot, chunk_ids)
        return {place.path: place.file_id for place in places.values()}

    async def _rivals_of(
        self, touched: _Contents, moved: Collection[str], db: Connection
    ) -> _Files:
        rivals = await rivals_for(db, self.repo_id, self.snapshot, touched, moved)
        return {place.path: place.file_id for place in rivals}

    async def _weigh(self, files: _Files) -> dict[str, Totals]:
        weighed: dict[str, Totals] = {}
        for some in slices(sorted(files, key=files.__getitem__), _FILES_PER_TURN):
            paths = {files[path]: path for path in some}
            weighed |= await self.database.read(partial(self._weigh_some, paths))
        return weighed

    async def _weigh_some(self, paths: Mapping[str, str], db: Connection) -> dict[str, Totals]:
        rows = await self._rows_of(paths, db)
        flags = (await credit_in(db, self.repo_id, self.snapshot, rows)).flags
        chunks: dict[str, list[tuple[int, int]]] = {file_id: [] for file_id in paths}
        for row in rows:
            chunks[row.file_id].append((row.tokens, flags[row.chunk_id]))
        return {paths[file_id]: Totals.of_file(its) for file_id, its in chunks.items()}
