"""The work of `auwai admin`, which acts on the service's stores and not through its API."""

import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import IO, NamedTuple

from auwai_adapters.archive import ArchiveWriter, archive_version, read_archive
from auwai_adapters.database import Connection, Database, Driver, migrations, open_database
from auwai_adapters.queues import JobFilter, JobQueue, QueueAddress, open_queue
from auwai_adapters.queues.db import JOBS
from auwai_ingest.admin import combining, pinning, pruning, purging
from auwai_ingest.tables import ALL_TABLES
from auwai_ingest.tables.repos import REPOS
from auwai_jobs.admin import move_jobs, pages, prune_jobs, purge_jobs
from auwai_protocol.errors import NotStored, SetupError
from auwai_runtime.settings import Settings
from auwai_server.options import checking_options, database_driver

_MILLIS_PER_DAY = 24 * 3600 * 1000


class _Stores(NamedTuple):
    driver: Driver
    database: Database
    queue: JobQueue

    @asynccontextmanager
    async def own_connection(self) -> AsyncIterator[Connection]:
        connection = await self.driver.connect()
        try:
            yield connection
        finally:
            await connection.close()


@asynccontextmanager
async def _stores(settings: Settings, *, only_reads: bool = False) -> AsyncIterator[_Stores]:
    driver = database_driver(settings)
    driver = driver.for_reading() if only_reads else driver
    if (state := await migrations.check(driver)).pending:
        problem = "needs `auwai serve --migrate` first" if state.current else "has no Auwai tables"
        raise SetupError(f"the database {driver.location} {problem}")
    # A broker that only carries messages has no part in this, and must not deliver them here.
    kind = "db" if settings.queue in ("rabbitmq", "kafka") else settings.queue
    async with open_database(driver) as database, AsyncExitStack() as stack:
        with checking_options():
            url = "" if kind == "db" else settings.required_queue_url()
            address = QueueAddress(kind, url, settings.queue_name)
            queue = await stack.enter_async_context(open_queue(address, database))
        yield _Stores(driver, database, queue)


async def export(settings: Settings, output: IO[bytes]) -> int:
    async with _stores(settings, only_reads=True) as stores:
        archive = ArchiveWriter(output)
        # Jobs first, so that the reads and the summary of one that is done are in the export too.
        async for jobs in pages(stores.queue, JobFilter(None)):
            archive.add(JOBS, jobs)
        async with stores.own_connection() as db:
            await db.begin_snapshot()
            for table in ALL_TABLES:
                async for records in table.pages(db):
                    archive.add(table, records)
        return archive.finish().total()


async def import_(settings: Settings, source: IO[bytes]) -> int:
    """Nothing is written until the whole file has been checked. Its tables go in together."""
    tables = JOBS, *ALL_TABLES
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(source, copy)  # a pipe cannot be read twice
        copy.seek(0)
        version = archive_version(copy)
        copy.seek(0)
        rows = sum(len(records) for _, records in read_archive(copy, tables))

        await migrations.migrate(database_driver(settings))
        async with _stores(settings) as stores:
            await _require_empty(stores)
            copy.seek(0)
            for table, records in read_archive(copy, tables):
                if table is not JOBS:
                    break
                await stores.queue.create(records)
            copy.seek(0)
            async with stores.own_connection() as db, db.transaction():
                for table, records in read_archive(copy, tables):
                    if table is not JOBS:
                        await table.add(db, records)
                await migrations.bring_forward(db, version)
    return rows


async def _require_empty(stores: _Stores) -> None:
    for repo in await stores.database.read(lambda db: REPOS.select(db, "LIMIT 1", [])):
        # No list shows an id that was merged away, so this may be the only word of it.
        held = f"the merged id {repo.repo_id}" if repo.merged_into else repo.repo_id
        raise SetupError(f"the database {stores.driver.location} is not empty: it holds {held}")


async def prune(settings: Settings, days: float, session_days: float | None) -> dict[str, int]:
    async with _stores(settings) as stores:
        now = await stores.database.read(lambda db: db.now())
        before = now - round(days * _MILLIS_PER_DAY)
        sessions = None if session_days is None else now - round(session_days * _MILLIS_PER_DAY)
        jobs, open_plans = await prune_jobs(stores.queue, before)
        pruned = await pruning.prune(stores.database, before, sessions, open_plans)
        return {**pruned._asdict(), "jobs": jobs}


async def set_default(
    settings: Settings, repo_id: str, pin: str | None, *, reset: bool
) -> pinning.DefaultSnapshot:
    async with _stores(settings) as stores:
        return await pinning.set_default(stores.database, repo_id, pin, reset=reset)


async def merge(settings: Settings, source: str, target: str) -> dict[str, int]:
    async with _stores(settings) as stores, stores.own_connection() as db:
        await combining.close(db, source, target)
        rows = await combining.move(stores.database, db, source, target)
        return {"rows": rows, "jobs": await move_jobs(stores.queue, source, target)}


async def purge(settings: Settings, repo_id: str, note_id: str | None) -> None:
    async with _stores(settings) as stores:
        if note_id is not None:
            if not await purging.purge_note(stores.database, repo_id, note_id):
                raise NotStored(
                    f"{repo_id} has no finding {note_id}, and no such note; give its whole id"
                )
            return
        had_jobs = await purge_jobs(stores.queue, repo_id)
        async with stores.own_connection() as db:
            if not (await purging.purge_repo(db, repo_id) or had_jobs):
                raise NotStored(f"the service knows nothing of {repo_id}")
