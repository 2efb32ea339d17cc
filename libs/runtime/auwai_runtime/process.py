"""The life of a service process: listen, answer probes, and drain on a signal."""

import asyncio
import logging
import resource
import signal
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from aiohttp import web

from auwai_protocol import limits
from auwai_protocol.errors import ApiError, SetupError
from auwai_runtime.logs import PROBES
from auwai_runtime.settings import Settings
from auwai_runtime.tls import server_context

log = logging.getLogger(__name__)

_BACKLOG = 4096
_FINISH_SECONDS = 10  # for the requests in progress once the port has closed


def stop_signal() -> asyncio.Event:
    """An event that SIGTERM or SIGINT sets."""
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    return stopping


def add_probes(
    app: web.Application, check_parts: Callable[[], Awaitable[object]], stopping: asyncio.Event
) -> None:
    """`check_parts` raises `ApiError` while something that the process needs is down."""

    async def live(_: web.Request) -> web.Response:
        return web.Response()

    async def ready(_: web.Request) -> web.Response:
        try:
            await check_parts()
        except ApiError:
            return web.Response(status=503)
        return web.Response(status=503 if stopping.is_set() else 200)

    app.add_routes(map(web.get, PROBES, (live, ready)))


async def listen(
    app: web.Application, metrics_app: web.Application, settings: Settings, stopping: asyncio.Event
) -> None:
    with suppress(ValueError):  # the usual 1,024 files are soon taken by idle clients
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    async with AsyncExitStack() as sites:
        if settings.metrics_port is not None:
            site = _serving(metrics_app, settings, settings.metrics_port, None)
            log.info("metrics are at %s/metrics", await sites.enter_async_context(site))
        tls = server_context(settings.tls_cert, settings.tls_key) if settings.tls_cert else None
        site = _serving(app, settings, settings.port, tls)
        # At whatever level shows, because with port 0 it is the only way to learn the port.
        level = max(logging.INFO, log.getEffectiveLevel())
        log.log(
            level,
            "listening on %s (role: %s)",
            await sites.enter_async_context(site),
            settings.role,
        )
        await stopping.wait()
        await asyncio.sleep(settings.drain_seconds)


@asynccontextmanager
async def _serving(
    app: web.Application, settings: Settings, port: int, tls: ssl.SSLContext | None
) -> AsyncIterator[str]:
    """Serve the app for the length of the block, and yield its URL."""
    runner = web.AppRunner(
        app,
        access_log=None,
        auto_decompress=False,  # it would go on unpacking a body that has been refused
        handler_cancellation=True,  # or a long poll whose caller has left would still take a job
        keepalive_timeout=settings.idle_seconds,  # it covers a request's headers too
        max_field_size=len("Authorization: Bearer ") + limits.TOKEN_BYTES,
        shutdown_timeout=_FINISH_SECONDS / 2,  # aiohttp waits this long twice
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(
                runner, settings.host, port, ssl_context=tls, backlog=_BACKLOG
            ).start()
        except OSError as error:
            raise SetupError(f"cannot listen on {settings.host}:{port}: {error.strerror}") from None
        host, port, *_ = runner.addresses[0]
        yield f"http{'s' if tls else ''}://{f'[{host}]' if ':' in host else host}:{port}"
    finally:
        await runner.cleanup()
