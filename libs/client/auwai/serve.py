"""Composes `auwai serve`. No other module may import the services and their adapters."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import AsyncExitStack
from typing import Any

import uvloop
from aiohttp import web

from auwai_adapters.database import Database, driver_for, migrations, open_database
from auwai_adapters.database.migrations import SchemaState
from auwai_adapters.queues import QueueAddress, open_queue
from auwai_gateway.app import gateway_app
from auwai_gateway.auth import Authenticator
from auwai_ingest.service import ingest_part
from auwai_jobs.service import jobs_part
from auwai_protocol.errors import SetupError
from auwai_runtime.internal import internal_app, remote_part
from auwai_runtime.part import LocalPart, Part
from auwai_runtime.process import listen, stop_signal
from auwai_runtime.settings import Settings, load_settings


def schema(flags: Mapping[str, Any], from_file: Mapping[str, Any], *, apply: bool) -> SchemaState:
    driver = driver_for(load_settings(flags, from_file).database.get_secret_value())
    return asyncio.run(migrations.migrate(driver) if apply else migrations.check(driver))


def serve(flags: Mapping[str, Any], from_file: Mapping[str, Any]) -> None:
    settings = load_settings(flags, from_file)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    uvloop.run(_Process(settings).run())


class _Process:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._resources = AsyncExitStack()

    async def run(self) -> None:
        self._stopping = stop_signal()
        async with self._resources:
            await listen(await self._app(), self._settings, self._stopping)

    async def _app(self) -> web.Application:
        settings = self._settings
        if settings.role in ("ingest", "jobs"):
            token = self._internal_token()
            return internal_app(await self._local(settings.role), token)
        auth = Authenticator(settings)
        reach = self._remote if settings.role == "gateway" else self._local
        return gateway_app(
            auth, await reach("ingest"), await reach("jobs"), settings.max_body_bytes
        )

    async def _local(self, name: str) -> LocalPart:
        settings, database = self._settings, await self._database()
        if name == "ingest":
            return ingest_part(database)
        url = settings.required_queue_url()
        queue = open_queue(QueueAddress(settings.queue, url, settings.queue_name), database)
        return jobs_part(database, await self._resources.enter_async_context(queue), self._stopping)

    async def _remote(self, name: str) -> Part:
        url = self._settings.ingest_url if name == "ingest" else self._settings.jobs_url
        if url is None:
            raise SetupError(f"--role gateway needs --{name}-url (AUWAI_{name.upper()}_URL)")
        part = remote_part(name, str(url), self._internal_token())
        return await self._resources.enter_async_context(part)

    async def _database(self) -> Database:
        driver = driver_for(self._settings.database.get_secret_value())
        await migrations.migrate(driver)
        return await self._resources.enter_async_context(open_database(driver))

    def _internal_token(self) -> str:
        if self._settings.internal_token is None:
            raise SetupError("--role needs AUWAI_INTERNAL_TOKEN, the same in all three processes")
        return self._settings.internal_token.get_secret_value()
