"""From an HTTP request to a route's typed request, within the limits and the caller's rights."""

from typing import Any

from aiohttp import web
from pydantic import ValidationError

from auwai_gateway.bodies import json_body
from auwai_protocol.errors import ApiError
from auwai_protocol.fields import explain
from auwai_protocol.routes import Caller, Request, Route


def parse(route: Route[Request, Any], request: web.Request, caller: Caller, body: bytes) -> Request:
    in_body, query = route.method == "POST", request.query
    if in_body:
        fields = json_body(request, body)
    else:
        fields = {name: value for name, value in query.items() if value}

    repo_ids = set(filter(None, query.getall("repo_id", ())))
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
