"""The API's description in OpenAPI 3.1, made from the table of routes and the wire models."""

from functools import cache
from typing import Any

from pydantic.json_schema import models_json_schema

from auwai_protocol import VERSION
from auwai_protocol.fields import Model
from auwai_protocol.routes import HEALTH, OPEN_ROUTES, TOKEN_ROUTES, ErrorAnswer, Route

_ROUTES: tuple[Route[Any, Any], ...] = (HEALTH, *TOKEN_ROUTES, *OPEN_ROUTES)


@cache
def document() -> dict[str, Any]:
    answers: list[type[Model]] = [ErrorAnswer, *(route.answer for route in _ROUTES)]
    references, definitions = models_json_schema(
        [(route.request, "validation") for route in _ROUTES]
        + [(answer, "serialization") for answer in answers],
        ref_template="#/components/schemas/{model}",
    )
    schemas = definitions["$defs"]
    failure = {"description": "Any error", **_as_json(references[ErrorAnswer, "serialization"])}
    paths: dict[str, dict[str, Any]] = {}
    for route in _ROUTES:
        request = schemas[references[route.request, "validation"]["$ref"].rpartition("/")[2]]
        answer = _as_json(references[route.answer, "serialization"])
        words = [word for word in route.path.split("/") if word not in ("", "v1")]
        paths.setdefault(route.path, {})[route.method.lower()] = {
            "operationId": "_".join([route.method.lower(), *(word.strip("{}") for word in words)]),
            **_admission(route),
            **_inputs(route, request),
            "responses": {str(route.status): {"description": "Done", **answer}, "default": failure},
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Auwai knowledge service", "version": VERSION},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _admission(route: Route[Any, Any]) -> dict[str, Any]:
    if route in OPEN_ROUTES:
        return {"description": "It needs no token.", "security": []}
    return {"description": f"Scope: {' or '.join(route.scopes) or 'any'}."}


def _inputs(route: Route[Any, Any], request: dict[str, Any]) -> dict[str, Any]:
    """A request's model has all its fields, whether the path, the query or the body gives them."""
    fields, required = dict(request["properties"]), request.get("required", [])
    in_path = [name for name in fields if f"{{{name}}}" in route.path]
    parameters = [
        {
            "name": name,
            "in": "path" if name in in_path else "query",
            "required": name in required,
            "schema": fields.pop(name),
        }
        for name in (list(fields) if route.method == "GET" else in_path)
    ]
    if not fields:
        return {"parameters": parameters}
    body = {
        "type": "object",
        "properties": fields,
        "required": [n for n in required if n in fields],
    }
    return {"parameters": parameters, "requestBody": {"required": True, **_as_json(body)}}


def _as_json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
