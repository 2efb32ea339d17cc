import http.client
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.support.waiting import eventually

ON_EVERY_QUEUE = True


def statuses(api, **query):
    return [job["status"] for job in api.rows("jobs", **query)]


def test_jobs_are_counted_by_status_for_a_plan_or_a_repository(api, deployment):
    deployment.new_repo().create(payload={"plan_id": "p1"})
    planned = [api.create(payload={"plan_id": "p1"}) for _ in range(6)]
    api.create(payload={"plan_id": "p2"})
    api.create()
    api.act(api.claim(), "complete")
    api.act(api.claim(), "complete", status="failed")
    api.claim()
    api.act(planned[-1], "cancel")
    others = {"leased": 1, "done": 1, "failed": 1, "cancelled": 1}
    assert api.get("/v1/jobs/counts", plan_id="p1")["counts"] == {"queued": 2, **others}
    assert api.get("/v1/jobs/counts")["counts"] == {"queued": 4, **others}
    assert set(api.get("/v1/jobs/counts", plan_id="p3")["counts"].values()) == {0}


def test_a_job_goes_from_queued_to_done_and_only_its_claim_shows_the_token(api):
    reply = api.try_post("/v1/jobs", kind="review", payload={"path": "é🙂"})
    created = reply.body["job"]
    assert (reply.status, created["status"], created["attempts"]) == (201, "queued", 0)

    job = api.claim(worker="w1")
    assert (job["status"], job["worker"], job["attempts"]) == ("leased", "w1", 1)
    assert job["payload"] == {"path": "é🙂"}
    assert job["lease_until"].endswith("Z")
    assert api.claim() is None
    shown = [
        *api.rows("jobs"),
        api.get(f"/v1/jobs/{job['job_id']}"),
        api.act(job, "heartbeat").body,
    ]
    assert job["lease_token"] not in json.dumps(shown)

    done = api.act(job, "complete", result={"ok": 1}).body
    assert (done["job"]["status"], done["job"]["result"]) == ("done", {"ok": 1})
    assert api.act(job, "complete", status="failed").body == done
    assert api.act(job, "retry").problem == api.act(job, "cancel").problem == (409, "conflict")
    assert statuses(api) == ["done"]


def test_higher_priority_goes_first_and_then_the_oldest(api):
    priorities = [0, 5, -1, 5, 0, 9]
    api.post(
        "/v1/jobs",
        jobs=[{"kind": "k", "payload": n, "priority": p} for n, p in enumerate(priorities)],
    )
    assert [api.claim()["payload"] for _ in priorities] == [5, 1, 3, 0, 4, 2]


def test_a_claim_honours_its_filters(api, deployment):
    deployment.new_repo().create(priority=9)
    first = api.create(priority=5)
    other_kind, planned, last = (
        api.create(kind="b"),
        api.create(payload={"plan_id": "p"}),
        api.create(),
    )
    assert api.claim(kind="none") is None
    assert api.claim(plan_id="p")["job_id"] == planned["job_id"]
    assert api.claim(kind="b")["job_id"] == other_kind["job_id"]
    assert api.claim(skip_jobs=[first["job_id"]])["job_id"] == last["job_id"]
    assert api.claim()["job_id"] == first["job_id"]
    assert len(api.rows("jobs", kind="review", status="leased", limit=1)) == 3


def test_a_known_dedupe_key_returns_the_existing_job(api, deployment):
    job = api.create(dedupe_key="a", payload=1)
    batch = [{"kind": "k", "dedupe_key": key, "payload": 2} for key in "abb"]
    again, second, third = api.post("/v1/jobs", jobs=batch)["jobs"]
    assert (again, second) == (job, third)
    assert deployment.new_repo().create(dedupe_key="a")["job_id"] != job["job_id"]
    api.act(api.claim(), "complete")
    assert api.create(dedupe_key="a")["status"] == "done"


def test_once_another_worker_has_the_job_the_old_token_gets_409(api):
    api.create()
    old = api.claim(worker="a", lease_seconds=1)
    new = eventually(lambda: api.claim(worker="b"))
    assert (new["job_id"], new["attempts"]) == (old["job_id"], 1)
    for action in ("complete", "heartbeat", "release"):
        assert api.act(old, action).problem == (409, "lease_lost")
    assert api.rows("jobs")[0].items() <= new.items()
    assert api.act(new, "complete").body["job"]["worker"] == "b"


def test_a_heartbeat_keeps_the_job_and_a_release_gives_it_back(api):
    api.create()
    job = api.claim(lease_seconds=1)
    assert (
        api.act(job, "heartbeat", lease_seconds=600).body["job"]["lease_until"] > job["lease_until"]
    )
    assert api.claim(wait_seconds=1.5) is None
    assert api.act(job, "release").body["job"]["status"] == "queued"
    assert api.act(job, "complete").problem == (409, "lease_lost")
    assert api.claim()["attempts"] == 1


def test_a_failed_job_stays_failed_until_it_is_retried(api):
    api.create()
    job = api.claim()
    api.act(job, "complete", status="failed")
    assert (api.claim(), statuses(api, status="failed")) == (None, ["failed"])
    api.act(job, "retry")
    assert api.claim()["attempts"] == 2


def test_max_attempts_brings_a_failed_job_back_until_they_are_used_up(api):
    api.create(max_attempts=2)
    assert api.act(api.claim(), "complete", status="failed").body["job"]["status"] == "queued"
    again = api.claim(wait_seconds=30)
    assert api.act(again, "complete", status="failed").body["job"]["status"] == "failed"


def test_cancelling_takes_a_job_from_its_worker(api):
    held, queued = api.create(), api.create()
    held = api.claim()
    assert [api.act(job, "cancel").status for job in (held, queued, queued)] == [200] * 3
    assert api.act(held, "complete").problem == (409, "lease_lost")
    assert (api.claim(), statuses(api)) == (None, ["cancelled"] * 2)


def test_a_waiting_claim_gets_work_that_arrives_later(api):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(api.claim, wait_seconds=30)
        time.sleep(0.3)
        assert not waiting.done()
        assert api.create()["job_id"] == waiting.result()["job_id"]


def test_a_waiting_claim_whose_caller_has_left_takes_no_job(api):
    request = json.dumps({"repo_id": api.repo_id, "worker": "gone", "wait_seconds": 30})
    with closing(http.client.HTTPConnection(api.url.removeprefix("http://"))) as link:
        link.request("POST", "/v1/jobs/claim", request, {"Authorization": f"Bearer {api.token}"})
        time.sleep(0.3)
    eventually(lambda: '/claim",status="499"' in api.get("/metrics"))
    time.sleep(0.5)
    api.create()
    assert api.claim(worker="here", wait_seconds=10)["worker"] == "here"


def test_many_workers_finish_each_job_exactly_once(api):
    def work(name):
        finished = []
        while job := api.claim(worker=str(name)):
            assert api.act(job, "complete").status == 200
            finished.append(job["payload"])
        return finished

    api.post("/v1/jobs", jobs=[{"kind": "k", "payload": n} for n in range(150)])
    with ThreadPoolExecutor(16) as pool:
        assert sorted(n for each in pool.map(work, range(16)) for n in each) == list(range(150))


def test_an_unknown_job_is_404_and_a_bad_lease_length_400(api):
    assert api.try_get("/v1/jobs/nothing").problem == (404, "not_found")
    assert api.act({"job_id": "nothing", "lease_token": "t"}, "complete").status == 404
    for bad in ({"lease_seconds": 0}, {"wait_seconds": 31}):
        assert api.try_post("/v1/jobs/claim", worker="w", **bad).status == 400


def test_pages_of_jobs_hold_each_once_in_order_under_any_filter(api):
    api.post("/v1/jobs", jobs=[{"kind": "ab"[n % 2], "payload": n} for n in range(450)])
    api.act(api.claim(kind="b"), "complete")

    def listed(**query):
        return [job["payload"] for job in api.rows("jobs", **query)]

    assert listed(limit=70) == listed(limit=1000) == list(range(450))
    assert listed(kind="b", status="queued", limit=110) == list(range(3, 450, 2))
    assert listed(status="done") == [1]
    assert api.post("/v1/jobs", jobs=[]) == {"jobs": []}


def test_a_claim_that_names_no_repository_takes_the_best_of_all(api, deployment):
    kind, other = api.repo_id[-32:], deployment.new_repo()
    for number, (repo, priority) in enumerate([(api, 0), (other, 0), (other, 1), (api, 1)]):
        repo.create(kind=kind, priority=priority, payload=number)
    assert [api.about(None).claim(kind=kind)["payload"] for _ in range(4)] == [2, 3, 0, 1]
