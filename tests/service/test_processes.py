"""The service as processes that are stopped, killed, and called by the wrong party."""

import signal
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


@pytest.mark.parametrize(("processes", "role"), [(1, "gateway"), (3, "gateway"), (3, "jobs")])
def test_sigterm_fails_readiness_ends_long_polls_serves_on_and_exits_0(tmp_path, processes, role):
    with deployment_at(tmp_path, processes, AUWAI_DRAIN_SECONDS="3") as service:
        api, part = service.new_repo(), service.parts[role]
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(api.claim, wait_seconds=30)
            time.sleep(1)
            part.process.terminate()
            assert waiting.result() is None
        assert Api(part.url, None).try_get("/readyz").status == 503
        assert api.create()["job_id"] == api.claim(wait_seconds=30)["job_id"]
        assert part.process.wait() == 0
        for other in service.parts.values():
            other.process.kill()


def test_a_part_that_hangs_is_named_and_hides_no_other_metrics(tmp_path):
    with deployment_at(tmp_path, 3) as service, ThreadPoolExecutor() as pool:
        api, jobs = service.new_repo(), service.parts["jobs"].process
        jobs.send_signal(signal.SIGSTOP)
        try:
            health, metrics = pool.map(api.try_get, ["/health", "/metrics"])
        finally:
            jobs.send_signal(signal.SIGCONT)
    assert health.body["error"]["message"] == "jobs did not answer in time"
    assert "auwai_ingest_commit_batch_size" in metrics.body
