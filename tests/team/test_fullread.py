"""A worker's loop, against the ledger alone and against the service."""

import json

import pytest

from tests.support.checkout import functions
from tests.support.waiting import eventually

CODE = {f"m{n}.py": functions(8, prefix=f"m{n}") for n in range(3)}


class Worker:
    def __init__(self, checkout, name, remote):
        self.checkout, self.name = checkout, name
        self.flags = ["--session", name, *["--remote"] * remote]

    def __call__(self, step, *arguments, **options):
        return self.checkout.json("fullread", step, *arguments, *self.flags, **options)

    def claim(self, *arguments):
        return self("claim", "--worker", self.name, *arguments)["job"]

    def read(self, job, max_bytes=0):
        return self("read", "--job", job["job_id"], "--max-bytes", max_bytes)

    def done(self, job, *arguments, **options):
        return self(
            "done", "--job", job["job_id"], "--summary", f"By {self.name}", *arguments, **options
        )


@pytest.fixture(params=["local", "remote"])
def workers(request, new_checkout, member):
    remote = request.param == "remote"
    places = [member(n, files=CODE) for n in "ab"] if remote else [new_checkout(files=CODE)] * 2
    for _ in range(2):
        places[0].run("fullread", "plan", "--context-window", 2000, "--jobs")
    return [Worker(place, name, remote) for place, name in zip(places, "ab", strict=True)]


def test_two_workers_read_it_all_between_them(workers):
    segments = []
    while job := (worker := workers[len(segments) % 2]).claim():
        assert [c["chunk_id"] for c in worker.read(job)["chunks"]] == job["payload"]["chunk_ids"]
        assert worker.done(job)["job"]["status"] == "done"
        segments.append(job["payload"]["segment"])
    assert segments == ["read-1", "read-2", "read-3"]
    status = workers[0]("status")
    assert (status["total"], status["done"]) == (3, 3)
    assert workers[0].checkout.json("coverage", *workers[0].flags)["semantic_coverage"] == 1


def test_done_is_refused_until_the_last_page_and_is_then_safe_to_repeat(workers):
    worker = workers[0]
    job = worker.claim()
    page = worker.read(job, max_bytes=1500)
    text = "".join(chunk["text"] for chunk in page["chunks"])
    worker.checkout.run("read", "m0.py", "--session", worker.name)
    assert "have not been read" in worker.done(job, status=1)["error"]["message"]
    while page["next"]:
        page = json.loads(worker.checkout.follow(page["next"]).stdout)
        text += "".join(chunk["text"] for chunk in page["chunks"])
    assert text == CODE["m0.py"]
    assert worker.read(job) == {"chunks": [], "next": None}
    assert worker.done(job) == worker.done(job)
    assert [(f["text"], f["author"]) for f in worker.checkout.findings()] == [("By a", "a")]


def test_an_expired_lease_passes_on_and_its_old_holder_cannot_touch_the_job(workers):
    first, second = workers
    job = first.claim("--lease-seconds", 1)
    first.read(job)
    assert eventually(second.claim)
    while second("status")["jobs"][0]["worker"] != "b":
        second.claim()

    assert first.done(job, status=1)["error"]["code"] == "lease_lost"
    assert [finding["text"] for finding in first.checkout.findings()] == ["By a"]
    assert second("status")["jobs"][0]["status"] == "leased"
    assert second.read(job)["chunks"][0]["start_line"] == 1
    assert second.done(job)["job"]["worker"] == "b"


def test_a_worker_may_give_a_job_up_as_failed(workers):
    job = workers[0].claim()
    assert workers[0].done(job, "--failed")["job"]["status"] == "failed"
    assert workers[1].claim()["job_id"] != job["job_id"]


def test_a_checkout_that_lacks_a_segment_passes_it_over_and_is_told_the_commit(workers):
    worker, commit = workers[1], workers[0].checkout.git("rev-parse", "HEAD")
    worker.checkout.edit("m0.py", "+ 1", "+ 99")
    answer = worker("claim", "--worker", "b")
    assert answer["job"]["payload"]["segment"] == "read-2"
    assert commit in answer["passed_over"][0]
    assert worker("claim", "--worker", "b")["passed_over"] == []
    assert worker.claim() is None

    worker.checkout.git("checkout", "m0.py")
    job = worker.claim()
    assert (job["payload"]["segment"], job["attempts"]) == ("read-1", 1)


def test_an_edit_to_unread_lines_under_a_lease_releases_the_job(workers):
    worker = workers[0]
    job = worker.claim()
    worker.checkout.edit("m0.py", "+ 1", "+ 99")
    assert (
        "m0.py has changed" in worker("read", "--job", job["job_id"], status=1)["error"]["message"]
    )
    assert worker("status")["queued"] == 3


def test_a_job_that_was_not_claimed_here_is_refused(workers):
    assert "claim" in workers[0]("read", "--job", "abc", status=1)["error"]["message"]
