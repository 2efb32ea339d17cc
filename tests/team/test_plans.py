from collections import Counter

import pytest

from tests.support.checkout import SAMPLE, functions


def finish_next(checkout):
    job = checkout.json("fullread", "claim", "--remote", "--worker", "w")["job"]
    checkout.run("fullread", "read", "--remote", "--job", job["job_id"], "--max-bytes", 0)
    return "fullread", "done", "--remote", "--job", job["job_id"], "--summary", "All read."


def test_after_one_edit_the_team_has_one_chunk_left_to_read(member, api):
    files = SAMPLE | {"steps.py": functions(30)}
    lead, worker = member("lead", files=files), member("worker", files=files)
    lead.run("fullread", "plan", "--share", "--jobs")
    worker.run(*finish_next(worker))
    before = lead.chunk_ids()
    assert api.get("/v1/coverage")["covered_chunks"] == len(before)

    lead.edit("steps.py", "value * 17 + 2", "value * 17 - 2")
    (edited,) = set(lead.chunk_ids()) - set(before)
    plan = lead.json("fullread", "plan", "--unread", "--share")
    assert [segment["chunk_ids"] for segment in plan["segments"]] == [[edited]]
    coverage = lead.json("coverage", "--remote")
    assert (coverage["covered_chunks"], coverage["total_chunks"]) == (len(before) - 1, len(before))
    assert coverage.pop("skipped_files") == 0
    assert coverage.items() <= api.get("/v1/coverage", snapshot=plan["snapshot"]).items()


@pytest.mark.parametrize("remote", [False, True], ids=["local", "team"])
def test_after_a_rename_and_ten_edits_only_those_ten_are_left_to_read(member, api, remote):
    files = {f"old/m{n}.py": functions(20, prefix=f"m{n}") for n in range(12)}
    files |= {f"old/{name}/__init__.py": "# The same text twice.\n" for name in "ab"}
    reader = member("reader", files=files)
    reader.run("fullread", "plan", *["--jobs"] * remote)
    reader.run("fullread", "run", "--exec", "wc -l", *["--remote"] * remote)

    editor = member("editor", files=files) if remote else reader
    editor.git("switch", "-qc", "work")
    editor.git("mv", "old", "new")
    for n in range(10):
        editor.edit(f"new/m{n}.py", f"value * {n} + 2", f"value * {n} - 2")
    edited = {
        chunk["chunk_id"]
        for chunk in editor.json("chunks")["chunks"]
        for n in range(10)
        if chunk["path"] == f"new/m{n}.py"
        and chunk["start_line"] <= 10 * n + 4 <= chunk["end_line"]
    }
    assert len(edited) == 10

    gate = "coverage", *["--remote"] * remote, "--diff", "main", "--fail-under", 1
    assert {c["chunk_id"] for c in editor.json(*gate, "--unread", status=1)["unread"]} == edited
    plan = editor.json("fullread", "plan", "--unread", *["--jobs"] * remote)
    assert {each for segment in plan["segments"] for each in segment["chunk_ids"]} == edited
    editor.run("fullread", "run", "--exec", "wc -l", *["--remote"] * remote)
    assert editor.json(*gate)["total_chunks"] == 10
    editor.run("sync")
    assert api.get("/v1/coverage", snapshot=plan["snapshot"])["semantic_coverage"] == 1


def test_the_gate_passes_on_a_teammates_reads_with_a_token_that_may_only_read(member):
    reviewer, pipeline = member("reviewer"), member("pipeline", token="reader")
    for each in (reviewer, pipeline):
        each.edit("src/auth.py", "sha256", "md5")
    gate = "coverage", "--remote", "--diff", "HEAD", "--fail-under", 1
    pipeline.run(*gate, status=1)
    reviewer.run("read", "src/auth.py")
    reviewer.run("sync")
    assert pipeline.json(*gate)["covered_chunks"] == 1


def test_sharing_a_plan_twice_from_two_checkouts_creates_nothing_twice(member, api):
    plans = [member(name).json("fullread", "plan", "--share", "--jobs") for name in "ab"]
    assert plans[0]["jobs"] == plans[1]["jobs"]
    assert (len(api.rows("jobs")), len(api.rows("plans")), len(api.rows("snapshots"))) == (1, 1, 1)
    assert len(api.rows("facts", query="login", kind="function")) == 1


def test_a_new_plan_offers_to_cancel_the_queued_jobs_of_an_older_one(member, api):
    lead = member("lead")
    lead.run("fullread", "plan", "--jobs")
    newer = "fullread", "plan", "--jobs", "--context-window", 50_000
    assert "--cancel-older" in lead.run(*newer).stderr
    assert [job["status"] for job in api.rows("jobs")] == ["queued", "queued"]
    lead.run(*newer, "--cancel-older")
    (cancelled,) = lead.json("jobs", "list", "--status", "cancelled")["jobs"]
    assert cancelled["job_id"] == api.rows("jobs")[0]["job_id"]
    assert lead.json("jobs", "retry", cancelled["job_id"])["job"]["status"] == "queued"
    assert lead.json("jobs", "cancel", cancelled["job_id"])["job"]["status"] == "cancelled"

    again = lead.json("fullread", "plan", "--jobs", "--cancel-older")
    status = lead.json("fullread", "status", "--remote")
    assert (status["plan_id"], status["queued"]) == (again["plan_id"], 1)


def test_a_job_is_named_by_a_unique_prefix_of_its_id(member, api):
    lead = member("lead")
    made = api.post("/v1/jobs", jobs=[{"kind": "k", "payload": {}}] * 17)["jobs"]
    ((shared, _),) = Counter(job["job_id"][0] for job in made).most_common(1)
    assert "give more of the id" in lead.error("jobs", "cancel", shared, status=2)
    assert "no job is called zz" in lead.error("jobs", "cancel", "zz")
    lead.run("jobs", "cancel", made[3]["job_id"][:12])
    assert [job["job_id"] for job in api.rows("jobs", status="cancelled")] == [made[3]["job_id"]]


def test_a_teams_status_without_remote_says_whose_jobs_it_shows(member, checkout):
    for each, is_told in ((member("lead"), True), (checkout, False)):
        each.run("fullread", "plan", "--jobs")
        assert ("add --remote" in each.run("fullread", "status").stderr) == is_told


def test_without_the_write_scope_done_keeps_the_summary_and_leaves_the_job_open(member, api):
    member("lead").run("fullread", "plan", "--jobs")
    worker = member("worker", token="no-write")
    done = finish_next(worker)
    assert "lacks the write scope" in worker.error(*done)
    assert [job["status"] for job in api.rows("jobs")] == ["leased"]

    worker.run(*done, env={"AUWAI_KNOWLEDGE_TOKEN": api.token})
    assert [job["status"] for job in api.rows("jobs")] == ["done"]
    assert [finding["text"] for finding in api.rows("findings")] == ["All read."]


def test_a_worker_is_not_sent_to_the_commit_that_it_is_on(member):
    planner, worker = member("planner"), member("worker")
    worker.git("fetch", "-q", planner.root)
    worker.git("reset", "-q", "--hard", "FETCH_HEAD")
    planner.edit("README.md", "Shop", "Store")
    planner.run("fullread", "plan", "--jobs")
    (reason,) = worker.json("fullread", "claim", "--remote", "--worker", "w")["passed_over"]
    assert "changes that were not committed" in reason


def test_jobs_from_another_chunker_or_another_program_are_passed_over(member, api):
    worker = member("worker")
    outline = {"plan_id": "p", "segment": "read-1", "snapshot": "s", "commit": None, "tokens": 1}
    api.create(kind="fullread", payload=outline | {"chunker_version": 99, "chunk_ids": []})
    api.create(kind="fullread", payload="read something")
    result = worker.run("fullread", "claim", "--remote", "--worker", "w")
    assert "chunker version 99" in result.stderr
    assert [job["status"] for job in api.rows("jobs")] == ["queued", "queued"]
