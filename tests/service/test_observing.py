"""Logs, metrics and the API's description."""

import json
import re
import socket
from urllib.parse import urlsplit

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate
from prometheus_client.parser import text_string_to_metric_families

from auwai_protocol.routes import OPEN_ROUTES, TOKEN_ROUTES
from tests.support import events
from tests.support.deployment import ADMIN, Api, deployment_at
from tests.support.secrets import AWS_KEY
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def split(tmp_path_factory):
    with deployment_at(tmp_path_factory.mktemp("split"), 3, AUWAI_METRICS_PORT="0") as service:
        yield service


def lines_of(part):
    return list(map(json.loads, part.log.read_text().splitlines()))


def line_about(request_id, part):
    """It is written just after the answer."""
    return eventually(lambda: [x for x in lines_of(part) if x.get("request_id") == request_id])[0]


def test_one_request_id_joins_the_logs_of_the_processes(split):
    api = split.new_repo()
    for role, path in [("ingest", "/v1/facts"), ("jobs", "/v1/jobs")]:
        request_id = api.try_get(path).headers["X-Request-Id"]
        outer, inner = (line_about(request_id, split.parts[r]) for r in ("gateway", role))
        assert (outer["message"], outer["status"], outer["principal"]) == (
            f"GET {path}",
            200,
            "token",
        )
        assert inner["role"] == role
    for given, is_kept in [("trace-1", True), ('a "b', False)]:
        reply = api.send("GET", "/v1/repos", headers={"X-Request-Id": given})
        assert (reply.headers["X-Request-Id"] == given) == is_kept


def test_no_token_reaches_a_log_wherever_it_is_put(split):
    api = split.new_repo()
    api.create()
    job = api.claim()
    api.act(job, "heartbeat")
    api.try_get(f"/{ADMIN}"), api.try_get(f"/v1/jobs/{ADMIN}", token=ADMIN)
    last = api.as_(ADMIN + "-wrong").try_get("/health")
    line_about(last.headers["X-Request-Id"], split.parts["gateway"])
    for malformed in (f"Authorization Bearer {ADMIN}", f"Authorization: Bearer {ADMIN}\x01"):
        with socket.create_connection(("127.0.0.1", urlsplit(api.url).port)) as link:
            link.sendall(f"GET /health HTTP/1.1\r\nHost: a\r\n{malformed}\r\n\r\n".encode())
            assert b" 400 " in link.recv(100)
    logs = json.dumps([lines_of(part) for part in split.parts.values()])
    assert "a request was dropped" in logs
    assert [secret for secret in (ADMIN, job["lease_token"]) if secret in logs] == []


def test_metrics_follow_what_happens(tmp_path):
    with deployment_at(tmp_path) as service:
        api = service.new_repo()
        api.sync(events.finding("f1", f"{AWS_KEY} and [REDACTED]"))
        assert api.metric("auwai_ingest_commit_batch_size_sum") == 1
        api.create(payload={"password": "x"}), api.create(kind="other")
        api.claim(kind="review", lease_seconds=1)
        api.claim(kind="review", wait_seconds=30)
        expected = {
            "auwai_redactions_total": 2,
            "auwai_expired_leases_total": 1,
            'auwai_queue_depth{status="queued"}': 1,
            'auwai_queue_depth{status="leased"}': 1,
            'auwai_request_seconds_count{route="POST /v1/jobs",status="201"}': 2,
        }
        assert {series: api.metric(series) for series in expected} == expected


def test_the_metrics_port_has_one_processs_own_and_the_gateway_joins_them(split):
    def names(text):
        found = [family.name for family in text_string_to_metric_families(text)]
        assert len(found) == len(set(found))
        return {name for name in found if name.startswith("auwai_")}

    own = {}
    for role, part in split.parts.items():
        port = Api(re.search(r"at (\S+)/metrics", part.log.read_text())[1], None, token=None)
        own[role] = names(port.get("/metrics"))
        assert port.try_get("/v1/repos").status == 404
    assert own["gateway"] == {"auwai_request_seconds", "auwai_redactions"}
    assert names(split.new_repo().get("/metrics")) == set.union(*own.values())


def test_the_openapi_document_is_valid_and_describes_real_requests_and_answers(split):
    api = split.new_repo()
    document = api.get("/openapi.json")
    validate(document)
    described = {(m.upper(), path) for path, item in document["paths"].items() for m in item}
    assert described == {("GET", "/health")} | {
        (r.method, r.path) for r in TOKEN_ROUTES + OPEN_ROUTES
    }

    def fits(value, part):
        schema = part["content"]["application/json"]["schema"] | {
            "components": document["components"]
        }
        return Draft202012Validator(schema).is_valid(value)

    sent = [events.snapshot({"a.py": ["c1"]}), events.facts("c1", {"k": "t"}), events.finding("f")]
    body = document["paths"]["/v1/sync"]["post"]["requestBody"]
    assert fits({"repo_id": "r", "events": sent}, body)
    assert not fits({"repo_id": "r", "events": [{"type": "read"}]}, body)
    api.sync(*sent, events.claim("q")), api.create()
    for path, item in document["paths"].items():
        if "get" in item and "{" not in path and path != "/v1/sign-in/start":  # it has no issuer
            assert fits(api.get(path, path="a.py"), item["get"]["responses"]["200"]), path
    claim = document["paths"]["/v1/jobs/claim"]["post"]["responses"]
    assert fits({"job": api.claim()}, claim["200"])
    assert fits(api.try_post("/v1/jobs/claim").body, claim["default"])
