"""From an HTTP request to a route's typed request, within the limits and the caller's rights."""

import asyncio
import json
from contextlib import nullcontext
from typing import Any

from aiohttp import web
from pydantic import ValidationError

from auwai_protocol.errors import ApiError
from auwai_protocol.fields import explain
from auwai_protocol.routes import Caller, Request, Route


async def parse(
    route: Route[Request, Any], request: web.Request, caller: Caller, patience: float
) -> Request:
    in_body = route.method == "POST"
    fields = (
        await _body(request, patience) if in_body else {k: v for k, v in request.query.items() if v}
    )

    repo_ids = {repo_id for repo_id in request.query.getall("repo_id", []) if repo_id}
    if isinstance(named := fields.get("repo_id"), str) and named:
        repo_ids.add(named)
    for repo_id in repo_ids:
        caller.require(repo_id)
    if len(repo_ids) > 1:
        raise ApiError("bad_request", "repo_id: the request names more than one repository")
    if repo_ids and named in (None, ""):
        fields["repo_id"] = repo_ids.pop()

    try:
        # Everything in a query string is text, while JSON has types to be held to.
        return route.request.model_validate({**fields, **request.match_info}, strict=in_body)
    except ValidationError as error:
        raise ApiError("bad_request", explain(error)) from None


async def _body(request: web.Request, patience: float) -> dict[str, Any]:
    try:
        if (request.content_length or 0) > request.client_max_size:
            raise web.HTTPRequestEntityTooLarge(request.client_max_size, 0)
        async with nullcontext() if request.content.is_eof() else asyncio.timeout(patience):
            raw = await request.read()  # stops at the limit, counted after decompression
    except TimeoutError:
        raise ApiError("too_slow", f"the body did not arrive in {patience:g} seconds") from None
    except web.HTTPRequestEntityTooLarge:
        raise ApiError("too_large", f"the body is over {request.client_max_size} bytes") from None
    except web.RequestPayloadError:
        raise ApiError("bad_request", "body: it does not match its Content-Encoding") from None
    try:
        body = json.loads(raw) if raw else {}
    except RecursionError:
        raise ApiError("bad_request", "body: it is nested too deeply") from None
    except ValueError as error:
        raise ApiError("bad_request", f"body: it is not valid JSON: {error}") from None
    if not isinstance(body, dict):
        raise ApiError("bad_request", "body: it must be a JSON object")
    return body
