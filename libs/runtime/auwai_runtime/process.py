"""The life of a service process: listen, answer probes, and drain on a signal."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable

from aiohttp import web

from auwai_protocol.errors import ApiError, SetupError
from auwai_runtime.settings import Settings

log = logging.getLogger(__name__)

PROBES = ("/livez", "/readyz")
_BACKLOG = 4096
_DRAIN_SECONDS = 10


def stop_signal() -> asyncio.Event:
    """An event that SIGTERM or SIGINT sets."""
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    return stopping


def add_probes(app: web.Application, check_parts: Callable[[], Awaitable[object]]) -> None:
    """`check_parts` raises `ApiError` while something that the process needs is down."""

    async def live(_: web.Request) -> web.Response:
        return web.Response()

    async def ready(_: web.Request) -> web.Response:
        try:
            await check_parts()
        except ApiError:
            return web.Response(status=503)
        return web.Response()

    app.add_routes(map(web.get, PROBES, (live, ready)))


async def listen(app: web.Application, settings: Settings, stopping: asyncio.Event) -> None:
    # Without cancellation, a long poll whose caller has left would still take a job.
    runner = web.AppRunner(
        app, access_log=None, handler_cancellation=True, shutdown_timeout=_DRAIN_SECONDS
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.host, settings.port, backlog=_BACKLOG).start()
        except OSError as error:
            place = f"{settings.host}:{settings.port}"
            raise SetupError(f"cannot listen on {place}: {error.strerror}") from None
        host, port, *_ = runner.addresses[0]
        address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        log.info("listening on http://%s (role: %s)", address, settings.role)
        await stopping.wait()
    finally:
        await runner.cleanup()
