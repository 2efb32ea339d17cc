"""The public API: each request is authenticated, parsed, and handed to the part that answers it."""

from functools import partial
from typing import Any

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from auwai_gateway.auth import Authenticator
from auwai_gateway.requests import parse
from auwai_protocol import VERSION
from auwai_protocol.errors import ApiError
from auwai_protocol.routes import (
    INGEST_ROUTES,
    JOB_ROUTES,
    PART_METRICS,
    Nothing,
    PartHealth,
    PartMetrics,
    Route,
)
from auwai_runtime.http import bearer_token, json_errors, json_response
from auwai_runtime.part import Part, health_of
from auwai_runtime.process import add_probes


def gateway_app(auth: Authenticator, ingest: Part, jobs: Part, body_limit: int) -> web.Application:
    async def forward(route: Route[Any, Any], part: Part, request: web.Request) -> web.Response:
        grant = auth.grant_for(bearer_token(request))
        grant.require_any(route.scopes)
        parsed = await parse(route, request, grant.caller)
        return json_response(await part.call(route, grant.caller, parsed), route.status)

    async def check_parts() -> PartHealth:
        await health_of(ingest)
        return await health_of(jobs)

    async def health(request: web.Request) -> web.Response:
        auth.grant_for(bearer_token(request))
        about = {"service": "auwai-knowledge", "version": VERSION}
        try:
            parts = await check_parts()
            if parts.trouble:  # reported here alone: the service still works, so it stays ready
                raise ApiError("unavailable", parts.trouble)
        except ApiError as error:
            problem = {"code": "unavailable", "message": error.message}
            down = {"ok": False, **about, "error": problem}
            return web.json_response(down, status=503, headers={"Retry-After": "1"})
        return web.json_response({"ok": True, **about, **parts.model_dump(exclude={"trouble"})})

    async def metrics(request: web.Request) -> web.Response:
        grant = auth.grant_for(bearer_token(request))
        grant.require_any(PART_METRICS.scopes)
        answers = [
            await part.call(PART_METRICS, grant.caller, Nothing()) for part in (ingest, jobs)
        ]
        text = "".join(PartMetrics.model_validate_json(answer).text for answer in answers)
        return web.Response(text=text, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    app = web.Application(middlewares=[json_errors], client_max_size=body_limit)
    app.router.add_get("/health", health)
    app.router.add_get(PART_METRICS.path, metrics)
    add_probes(app, check_parts)
    for part, routes in ((ingest, INGEST_ROUTES), (jobs, JOB_ROUTES)):
        for route in routes:
            app.router.add_route(route.method, route.path, partial(forward, route, part))
    return app
