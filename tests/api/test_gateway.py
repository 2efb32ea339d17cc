import gzip
import json

import pytest

from auwai_protocol.routes import TOKEN_ROUTES
from tests.support import events
from tests.support.secrets import AWS_KEY

ON_EVERY_QUEUE = True
ROUTES = TOKEN_ROUTES
HOLDERS = {"read": "reader", "write": "writer", "jobs": "jobs-only"}


def call(api, route, job_id="unknown"):
    path = route.path.format(job_id=job_id, finding_id="unknown")
    if route.method == "GET":
        return api.try_get(path)
    return api.try_post(path, events=[], kind="k", worker="w", lease_token="t")


def test_metrics_need_the_read_scope_and_count_claims(api):
    before = api.claims_by_path().total()
    api.create()
    api.claim()
    assert api.claims_by_path().total() == before + 1
    assert api.as_("writer").try_get("/metrics").problem == (403, "forbidden")


def test_health_needs_a_token_and_the_probes_need_none(api, shape):
    assert api.as_("writer").get("/health") == {
        "ok": True,
        "service": "auwai-knowledge",
        "version": "1.1.0",
        "schema_version": 4,
        "database": shape.database,
        "queue": shape.queue,
    }
    nobody = api.as_(None)
    assert nobody.try_get("/health").problem == (401, "unauthorized")
    assert [nobody.try_get(probe)[:2] for probe in ("/livez", "/readyz")] == [(200, None)] * 2


@pytest.mark.parametrize("token", [None, "wrong", "é", "admin-token2"])
def test_every_route_refuses_a_missing_or_wrong_token(api, token):
    assert {call(api.as_(token), route).problem for route in ROUTES} == {(401, "unauthorized")}


@pytest.mark.parametrize("scope", HOLDERS)
def test_a_scope_opens_its_own_routes_and_no_others(api, scope):
    opened = {
        f"{r.method} {r.path}" for r in ROUTES if call(api.as_(HOLDERS[scope]), r).status != 403
    }
    every = {f"{route.method} {route.path}" for route in ROUTES}
    assert (
        opened
        == {
            "read": {name for name in every if name.startswith("GET")}
            | {"POST /v1/reads/lookup", "POST /v1/facts/lookup"}
            | {"POST /v1/chunks/paths", "POST /v1/markdown"},
            "write": {"POST /v1/sync"}
            | {name for name in every if "POST /v1/findings/" in name}
            | {"POST /v1/notes/dispute", "POST /v1/notes/retract"},
            "jobs": {name for name in every if "/jobs" in name},
        }[scope]
    )


def test_every_route_refuses_another_repository(api):
    job, outsider = api.create(), api.as_("one-repo")
    assert {call(outsider, route).problem for route in ROUTES} == {(403, "forbidden")}
    by_id = [route for route in ROUTES if "{job_id}" in route.path]
    assert {call(outsider.about(None), r, job["job_id"]).status for r in by_id} == {403}
    assert api.rows("jobs") == [job]


def test_a_repository_in_the_query_cannot_cover_for_one_in_the_body(api):
    outsider = api.as_("one-repo")
    assert outsider.try_post("/v1/sync?repo_id=acme/own", events=[]).status == 403
    path = f"/v1/facts?repo_id=acme/own&repo_id={api.repo_id}"
    assert outsider.send("GET", path).status == 403


def test_a_request_that_names_no_repository_sees_only_the_tokens_own(api):
    own = api.as_("one-repo").about("acme/own")
    for each in (api, own):
        each.sync(events.facts("c1", {"k": "login"}), events.finding("f1"), events.claim("q1"))
        each.create(kind=api.repo_id[-32:])
    unnamed = own.about(None)
    for name in ("facts", "findings", "claims", "jobs", "repos"):
        assert {row["repo_id"] for row in unnamed.rows(name)} == {"acme/own"}
    assert unnamed.claim(kind=api.repo_id[-32:])["repo_id"] == "acme/own"
    assert unnamed.claim(kind=api.repo_id[-32:]) is None


def test_free_text_is_redacted_before_it_is_stored(api):
    text, masked = f"key {AWS_KEY}", "key [REDACTED]"
    api.sync(events.facts("c1", {"k": text}), events.finding("f1", text), events.claim("q1", text))
    assert [api.rows(name)[0]["text"] for name in ("facts", "findings", "claims")] == [masked] * 3
    assert api.rows("facts", query=AWS_KEY) == []

    api.create(payload={"notes": [text], "db_password": "hunter2", "max_tokens": 4096})
    job = api.act(api.claim(), "complete", result={"api_key": "abc", "log": text}).body["job"]
    assert job["payload"] == {"notes": [masked], "db_password": "[REDACTED]", "max_tokens": 4096}
    assert job["result"] == {"api_key": "[REDACTED]", "log": masked}


def test_a_body_is_json_whatever_its_type_and_may_be_gzipped(api):
    body = json.dumps({"repo_id": api.repo_id, "kind": "k", "unknown": 1}).encode()
    assert api.send("POST", "/v1/jobs", body, {"Content-Type": "text/plain"}).status == 201
    assert (
        api.send("POST", "/v1/jobs", gzip.compress(body), {"Content-Encoding": "gzip"}).status
        == 201
    )
    assert all("unknown" not in job for job in api.rows("jobs"))


def test_the_body_limit_counts_bytes_after_decompression(api):
    def sent(size):
        body = json.dumps({"repo_id": api.repo_id, "events": []}).encode().ljust(size)
        return api.send("POST", "/v1/sync", gzip.compress(body), {"Content-Encoding": "gzip"})

    assert sent(10 * 2**20).status == 200
    assert sent(10 * 2**20 + 1).problem == (413, "too_large")


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (b"{", "body"),
        (b"[]", "body"),
        (b"\xff\xff", "body"),
        (b"[" * 100_000, "body"),
        (b'{"kind": "k"}', "repo_id"),
        (b'{"repo_id": ["r"], "kind": "k"}', "repo_id"),
        (b'{"repo_id": "r\\u0000", "kind": "k"}', "repo_id"),
        (b'{"repo_id": "\\ud800", "kind": "k"}', "repo_id"),
        (b'{"repo_id": "r"}', "kind"),
        (b'{"repo_id": "r", "kind": "k", "priority": "high"}', "priority"),
        (b'{"repo_id": "r", "kind": "k", "priority": 99999999999999999999}', "priority"),
        (b'{"repo_id": "r", "kind": "k", "payload": NaN}', "payload"),
        (b'{"repo_id": "r", "kind": "k", "payload": %b}' % (b"[" * 40 + b"]" * 40), "payload"),
        (b'{"repo_id": "r", "jobs": [{"kind": 1}]}', "jobs.0.kind"),
    ],
    ids=range(14),
)
def test_a_bad_body_gets_400_naming_the_field(api, body, field):
    reply = api.send("POST", "/v1/jobs", body)
    assert reply.problem == (400, "bad_request")
    assert reply.body["error"]["message"].startswith(f"{field}: ")


def test_a_body_that_is_not_the_gzip_it_claims_gets_400(api):
    assert api.send("POST", "/v1/jobs", b"plain", {"Content-Encoding": "gzip"}).status == 400


@pytest.mark.parametrize(
    "query", [{"limit": "0"}, {"limit": "x"}, {"cursor": "é!"}, {"cursor": "W10"}]
)
def test_a_bad_query_gets_400_naming_the_field(api, query):
    for path in ("/v1/facts", "/v1/changes", "/v1/jobs", "/v1/repos"):
        reply = api.try_get(path, **query)
        assert reply.status == 400
        assert reply.body["error"]["message"].startswith(*query)


def test_unknown_routes_and_methods_get_json_errors(api):
    assert api.try_get("/v1/nothing").problem == (404, "not_found")
    assert api.send("DELETE", "/v1/facts").problem == (405, "method_not_allowed")
