"""One process of `auwai serve`: the parts that its role asks for, and their stores."""

import asyncio
import logging
import sys
import time
from contextlib import AsyncExitStack

import uvloop
from aiohttp import web
from prometheus_client import CollectorRegistry, ProcessCollector, disable_created_metrics

from auwai_adapters.database import Database, migrations, open_database
from auwai_adapters.queues import QueueAddress, open_queue, require_known_queue
from auwai_gateway.app import Gateway
from auwai_ingest.service import ingest_part
from auwai_jobs.service import jobs_part
from auwai_protocol.errors import BadSetting, StoreUnreachable
from auwai_runtime.internal import internal_app, remote_part
from auwai_runtime.logs import start_logging
from auwai_runtime.metrics import metrics_app
from auwai_runtime.part import LocalPart, Part
from auwai_runtime.process import listen, stop_signal
from auwai_runtime.settings import Settings
from auwai_server.merged_ids import refuse_merged_ids
from auwai_server.options import checking_options, database_driver

log = logging.getLogger(__name__)

# SQLite's thread needs the GIL for a moment around each statement. It would wait 5 ms each time.
_GIL_SECONDS = 0.0002


def serve(settings: Settings) -> None:
    with checking_options():
        require_known_queue(settings.queue)  # before a database is made
    start_logging(settings)
    disable_created_metrics()  # type: ignore[no-untyped-call]
    sys.setswitchinterval(_GIL_SECONDS)
    uvloop.run(_Process(settings).run())


class _Process:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._resources = AsyncExitStack()

    async def run(self) -> None:
        self._stopping = stop_signal()
        deadline = time.monotonic() + self._settings.startup_seconds
        while not self._stopping.is_set():
            try:
                await self._serve()
            except StoreUnreachable as error:
                if time.monotonic() > deadline:
                    raise
                log.warning("%s; trying again", error)
                await asyncio.sleep(1)

    async def _serve(self) -> None:
        self._registry, self._local_parts = CollectorRegistry(), list[LocalPart]()
        self._opened: Database | None = None
        ProcessCollector(registry=self._registry)
        async with self._resources:
            app, metrics = await self._app(), metrics_app(self._registry, self._local_parts)
            await listen(app, metrics, self._settings, self._stopping)

    async def _app(self) -> web.Application:
        settings = self._settings
        if settings.role in ("ingest", "jobs"):
            token = self._internal_token()
            return internal_app(await self._local(settings.role), settings, token, self._stopping)
        gateway = Gateway(settings, self._registry, self._stopping)
        reach = self._remote if settings.role == "gateway" else self._local
        return gateway.app(await reach("ingest"), await reach("jobs"))

    async def _local(self, name: str) -> LocalPart:
        settings, database = self._settings, await self._database()
        if name == "ingest":
            part = ingest_part(database)
        else:
            with checking_options():
                url = settings.required_queue_url()
                address = QueueAddress(settings.queue, url, settings.queue_name)
                queue = await self._resources.enter_async_context(open_queue(address, database))
            part = jobs_part(database, queue, self._stopping)
        refuse_merged_ids(part, database)
        self._local_parts.append(part)
        return part

    async def _remote(self, name: str) -> Part:
        url = self._settings.ingest_url if name == "ingest" else self._settings.jobs_url
        if url is None:
            raise BadSetting(f"--role gateway needs --{name}-url (AUWAI_{name.upper()}_URL)")
        part = remote_part(name, str(url), self._internal_token())
        return await self._resources.enter_async_context(part)

    async def _database(self) -> Database:
        driver = database_driver(self._settings)
        if not (self._opened and driver.has_one_writer):
            await migrations.migrate(driver)
            self._opened = await self._resources.enter_async_context(open_database(driver))
        return self._opened

    def _internal_token(self) -> str:
        if self._settings.internal_token is None:
            raise BadSetting("--role needs AUWAI_INTERNAL_TOKEN, the same in all three processes")
        return self._settings.internal_token.get_secret_value()
