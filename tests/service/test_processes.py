"""The service as processes that are stopped, killed, and called by the wrong party."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import events
from tests.support.deployment import Api, deployment_at


@pytest.mark.parametrize("processes", [1, 3])
def test_what_was_acknowledged_survives_a_kill(tmp_path, processes):
    with deployment_at(tmp_path, processes) as service:
        api = service.new_repo()
        api.sync(events.finding("f1"))
        api.create()
        job = api.claim()
        for part in service.parts.values():
            part.process.kill()
    with deployment_at(tmp_path, processes) as service:
        api = api._replace(url=service.url)
        assert len(api.rows("findings")) == 1
        assert api.act(job, "complete").status == 200


def test_an_inner_service_answers_only_the_gateway(tmp_path):
    with deployment_at(tmp_path, 3) as service:
        for role, path in [("ingest", "/internal/GET/v1/facts"), ("jobs", "/v1/jobs")]:
            direct = Api(service.parts[role].url, "r")
            assert direct.try_post(path).status == direct.as_(None).try_post(path).status == 401


def test_a_part_that_is_down_gives_503_and_the_other_goes_on(tmp_path):
    with deployment_at(tmp_path, 3) as service:
        api, ingest = service.new_repo(), service.parts["ingest"].process
        ingest.kill()
        ingest.wait()
        reply = api.try_get("/v1/facts")
        assert (reply.problem, reply.headers["Retry-After"]) == ((503, "unavailable"), "1")
        health = api.try_get("/health")
        assert (health.status, health.body["ok"]) == (503, False)
        assert (api.try_get("/readyz").status, api.try_get("/livez").status) == (503, 200)
        assert api.create()["status"] == "queued"


def test_sigterm_answers_a_waiting_claim_and_exits_cleanly(tmp_path):
    with deployment_at(tmp_path) as service, ThreadPoolExecutor() as pool:
        waiting = pool.submit(service.new_repo().claim, wait_seconds=30)
        time.sleep(1)
        service.parts["gateway"].process.terminate()
        assert waiting.result() is None
        assert service.parts["gateway"].process.wait() == 0
