"""Metrics as Prometheus text. The gateway and each part keep a registry, with names of its own."""

from collections.abc import Sequence
from contextlib import suppress

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, generate_latest

from auwai_protocol.errors import ApiError
from auwai_protocol.routes import PART_METRICS
from auwai_runtime.part import Part, probe


async def report(registry: CollectorRegistry, parts: Sequence[Part]) -> web.Response:
    text = generate_latest(registry).decode()
    for part in parts:
        with suppress(ApiError):  # the others' figures matter most while one is down
            text += (await probe(part, PART_METRICS)).text
    return web.Response(text=text, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})


def metrics_app(registry: CollectorRegistry, local_parts: Sequence[Part]) -> web.Application:
    """For `--metrics-port`: this process's figures alone, so that replicas can be told apart."""

    async def metrics(_: web.Request) -> web.Response:
        return await report(registry, local_parts)

    app = web.Application()
    app.router.add_get(PART_METRICS.path, metrics)
    return app
