"""schemathesis makes valid and invalid requests from the service's own OpenAPI document."""

from functools import cache

import pytest
import requests
import schemathesis
from hypothesis import Phase, given
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from auwai_gateway import openapi
from tests.support import events
from tests.support.fuzzing import seeded

TREE = {"a.py": ["c1"]}

pytestmark = pytest.mark.xdist_group("backends")  # so that one worker makes the cases


@cache
def cases():
    """Made once for all the services, because making one takes far longer than sending it."""
    made = []
    for operation in schemathesis.openapi.from_dict(openapi.document()).get_all_operations():
        modes = [operation.ok().as_strategy(generation_mode=mode) for mode in GenerationMode]

        @seeded(10, phases=[Phase.generate])
        @given(st.one_of(modes))
        def collect(case):
            made.append(case)

        collect()
    return made


def changed(fields, **values):
    if not isinstance(fields, dict):
        return fields
    return fields | {name: value for name, value in values.items() if name in fields}


def variants(case, api):
    """Made-up ids name nothing, so each request is also sent with ids that get it further."""
    parts = {"path_parameters": case.path_parameters, "query": case.query, "body": case.body}
    known = {"repo_id": api.repo_id, "snapshot": events.snapshot_id(TREE), "cursor": ""}
    known |= {"finding_id": "f1", "note_id": "n1", "path": "a.py"}
    if "{job_id}" in case.path:
        api.create(kind="held")
        known |= {k: v for k, v in api.claim(kind="held").items() if k in ("job_id", "lease_token")}
    for values in ({}, known):
        aimed = {name: changed(part, **values, wait_seconds=0) for name, part in parts.items()}
        if values:
            aimed["query"] = (aimed["query"] or {}) | {"repo_id": api.repo_id}
        if values and case.path == "/v1/jobs" and isinstance(body := aimed["body"], dict):
            body["kind"] = (body.get("kind") or "k") if body.get("jobs") is None else None
        yield case.operation.Case(**aimed, media_type=case.media_type)


def test_no_generated_request_gets_a_500_or_an_answer_of_another_shape(api):
    api.sync(events.snapshot(TREE), events.facts("c1", {"k": "login"}))
    api.sync(events.finding("f1"), events.claim("q1"))
    api.sync(events.note("n1", citations=[events.cited("c1")]), events.dispute("n1"))
    succeeded = set()
    with requests.Session() as session:
        session.trust_env = False
        for case in (variant for made in cases() for variant in variants(made, api)):
            response = case.call(api.url, session, {"Authorization": f"Bearer {api.token}"})
            case.validate_response(response, [not_a_server_error, response_schema_conformance])
            succeeded |= {case.operation.label} if response.status_code < 300 else set()
    every = {case.operation.label for case in cases()}
    # A leased job refuses a retry, and this service has no issuer.
    refused = {"POST /v1/jobs/{job_id}/retry", "GET /v1/sign-in/start", "POST /v1/sign-in/finish"}
    assert every - succeeded <= refused
