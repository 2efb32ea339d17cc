"""The public API: each request is authenticated, parsed, and handed to the part that answers it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

from aiohttp import web
from prometheus_client import CollectorRegistry

from auwai_gateway import openapi, viewing
from auwai_gateway.addresses import address_of
from auwai_gateway.admission import Admission
from auwai_gateway.auth import Authenticator
from auwai_gateway.bodies import received
from auwai_gateway.dashboard import add_dashboard
from auwai_gateway.failures import Failures
from auwai_gateway.grants import Grant
from auwai_gateway.metrics import measuring
from auwai_gateway.oidc import Expired
from auwai_gateway.rate_limit import RateLimit
from auwai_gateway.requests import parse
from auwai_gateway.sign_in import add_sign_in
from auwai_protocol import VERSION, routes
from auwai_protocol.errors import ApiError
from auwai_protocol.jobs import ClaimJob, MaybeJob
from auwai_protocol.routes import Answer, Caller, Health, PartHealth, Request, Route
from auwai_protocol.terms import Scope
from auwai_runtime.http import bearer_token, encode, json_errors, json_response
from auwai_runtime.logs import PRINCIPAL, logging_requests
from auwai_runtime.metrics import report
from auwai_runtime.part import Part, health_of
from auwai_runtime.process import add_probes
from auwai_runtime.settings import Settings

_ABOUT: dict[str, Any] = {"service": "auwai-knowledge", "version": VERSION}


class Gateway:
    """Builds the public app: the API's routes, the probes and the dashboard."""

    def __init__(
        self, settings: Settings, registry: CollectorRegistry, stopping: asyncio.Event
    ) -> None:
        self._settings, self._registry, self._stopping = settings, registry, stopping
        self._auth = Authenticator(settings)
        self._rate_limit = RateLimit(settings.rate_limit)
        self._failures = Failures()
        self._syncs = Admission()
        self._code_templates = viewing.code_templates(settings.code_urls)

    def app(self, ingest: Part, jobs: Part) -> web.Application:
        app = web.Application(
            middlewares=[logging_requests(self._settings, measuring(self._registry)), json_errors],
            client_max_size=self._settings.max_body_bytes,
        )
        check_parts = partial(_health_of_both, ingest, jobs)
        add_probes(app, check_parts, self._stopping)
        add_dashboard(app)
        add_sign_in(app, self._auth, self._failures)
        self._add_own(app, routes.ACCESS, partial(viewing.access, self._code_templates))
        self._add_own(app, routes.MARKDOWN, viewing.markdown)
        app.router.add_get(routes.HEALTH.path, partial(self._health, ingest, jobs))
        app.router.add_get("/metrics", partial(self._metrics, ingest, jobs))
        app.router.add_get("/openapi.json", self._openapi)
        for part, its_routes in ((ingest, routes.INGEST_ROUTES), (jobs, routes.JOB_ROUTES)):
            for route in its_routes:
                app.router.add_route(route.method, route.path, partial(self._forward, route, part))
        return app

    def _add_own(
        self,
        app: web.Application,
        route: Route[Request, Answer],
        answer: Callable[[Grant, Request], Awaitable[Answer]],
    ) -> None:
        async def handle(request: web.Request) -> web.Response:
            grant = await self._grant(request)
            caller = grant.caller_for(route.scopes)
            body = await received(request, self._settings.idle_seconds)
            return json_response(encode(await answer(grant, parse(route, request, caller, body))))

        app.router.add_route(route.method, route.path, handle)

    async def _grant(self, request: web.Request) -> Grant:
        token = bearer_token(request)
        try:
            grant = await self._auth.grant_for(token)
        except ApiError as refusal:
            if not token or refusal.code != "unauthorized" or isinstance(refusal, Expired):
                raise
            tried = token.partition(b".")[0]  # a JWT is new each time, but for its header
            raise await self._failures.answer_to(refusal, address_of(request), tried) from None
        request[PRINCIPAL] = grant.principal
        self._rate_limit.admit(grant.principal)
        return grant

    async def _admit(self, request: web.Request, *scopes: Scope) -> Caller:
        return (await self._grant(request)).caller_for(scopes)

    async def _forward(
        self, route: Route[Any, Any], part: Part, request: web.Request
    ) -> web.Response:
        caller = await self._admit(request, *route.scopes)
        body = await received(request, self._settings.idle_seconds)  # so a slow one holds no place
        async with self._syncs.turn() if route is routes.SYNC else nullcontext():
            parsed = parse(route, request, caller, body)
            if isinstance(parsed, ClaimJob) and parsed.wait_seconds:
                return json_response(await self._long_poll(part, caller, parsed))
            return json_response(await part.call(route, caller, parsed), route.status)

    async def _long_poll(self, jobs: Part, caller: Caller, claim: ClaimJob) -> bytes:
        """A claim that waits. It ends when this process must stop, though jobs may go on."""
        if self._stopping.is_set():
            return await jobs.call(
                routes.CLAIM_JOB, caller, claim.model_copy(update={"wait_seconds": 0})
            )
        polling = asyncio.create_task(jobs.call(routes.CLAIM_JOB, caller, claim))
        stop = asyncio.create_task(self._stopping.wait())
        try:
            await asyncio.wait([polling, stop], return_when=asyncio.FIRST_COMPLETED)
            return polling.result() if polling.done() else encode(MaybeJob(job=None))
        finally:
            polling.cancel()
            stop.cancel()

    async def _health(self, ingest: Part, jobs: Part, request: web.Request) -> web.Response:
        await self._admit(request)
        try:
            parts = await _health_of_both(ingest, jobs)
            if parts.trouble:  # reported here alone: the service still works, so it stays ready
                raise ApiError("unavailable", parts.trouble)
        except ApiError as error:
            problem = {"code": "unavailable", "message": error.message}
            down = {"ok": False, **_ABOUT, "error": problem}
            return web.json_response(down, status=503, headers={"Retry-After": "1"})
        return json_response(encode(Health(ok=True, **_ABOUT, **dict(parts))))

    async def _metrics(self, ingest: Part, jobs: Part, request: web.Request) -> web.Response:
        await self._admit(request, "read")
        return await report(self._registry, [ingest, jobs])

    async def _openapi(self, request: web.Request) -> web.Response:
        await self._admit(request, "read")
        return web.json_response(openapi.document())


async def _health_of_both(ingest: Part, jobs: Part) -> PartHealth:
    await health_of(ingest)
    return await health_of(jobs)
