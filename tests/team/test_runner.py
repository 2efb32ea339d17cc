"""`fullread run` with real commands, against the ledger alone and against the service."""

import json
import shlex
import signal
import subprocess
from contextlib import contextmanager

import pytest

from scripts.service import AUWAI
from tests.support.checkout import functions
from tests.support.waiting import eventually

CODE = {f"m{n}.py": functions(8, prefix=f"m{n}") for n in range(5)}  # a segment each
CLI = shlex.join(AUWAI)
# Takes its input, starts a child, says who they both are, and waits to be let go.
HELD = """cat >/dev/null; sleep 600 & echo $$ $! >"$NOTES/draft.$$"
mv "$NOTES/draft.$$" "$NOTES/$AUWAI_SESSION_ID.pids"
until test -e "$NOTES/go"; do sleep 0.05; done; echo Read."""
OUTAGE = 502, {"Content-Type": "text/html"}, b"<h1>Bad gateway</h1>"


class Site:
    def __init__(self, checkout, remote, notes):
        self.checkout, self.flags, self.notes = checkout, ["--remote"] * remote, notes
        notes.mkdir()
        checkout.environment["NOTES"] = str(notes)
        checkout.run("fullread", "plan", "--context-window", 2000, "--jobs")

    def run(self, command, *options, **how):
        return self.checkout.json(*self._arguments(command, options), **how)

    @contextmanager
    def running(self, command, *options):
        with self.checkout.start("--json", *self._arguments(command, options)) as process:
            try:
                yield process
            finally:
                process.kill()

    def status(self):
        return self.checkout.json("fullread", "status", *self.flags)

    def read_chunks(self):
        return self.checkout.json("coverage")["read_chunks"]

    def held(self, commands):
        """The processes of that many `HELD` commands, once they are waiting."""
        eventually(lambda: len(list(self.notes.glob("*.pids"))) >= commands)
        return [pid for file in self.notes.glob("*.pids") for pid in file.read_text().split()]

    def let_go(self):
        (self.notes / "go").touch()

    def _arguments(self, command, options):
        return "fullread", "run", *self.flags, "--exec", command, *options


def outcome(process, status):
    out, err = process.communicate(timeout=120)
    assert (process.returncode, b"Traceback" in err) == (status, False), err
    return json.loads(out)


def outcomes(summary):
    return [result["outcome"] for result in summary["results"]]


def have_ended(pids):
    listing = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(pids)], capture_output=True)
    return all(state.startswith(b"Z") for state in listing.stdout.split())


@pytest.fixture(params=["local", "remote"])
def site(request, new_checkout, member, tmp_path):
    remote = request.param == "remote"
    return Site((member if remote else new_checkout)("a", files=CODE), remote, tmp_path / "notes")


@pytest.fixture
def local(new_checkout, tmp_path):
    return Site(new_checkout(files=CODE), False, tmp_path / "notes")


@pytest.fixture
def proxied(member, proxy, tmp_path):
    return Site(member("a", proxy.url, files=CODE), True, tmp_path / "notes")


def test_each_segment_follows_the_prompt_as_read_prints_it(site):
    prompt = "Mind {this}, 100%s, $(touch x) and `y`: é"
    command = 'cat >"$NOTES/$AUWAI_SESSION_ID"; echo "$AUWAI_AGENT_ID in $AUWAI_SESSION_ID"'
    summary = site.run(command, "--workers", 3, "--prompt", prompt, "--worker", "w")
    assert summary.items() >= {"ok": True, "total": 5, "done": 5, "stopped": None}.items()
    assert site.checkout.json("coverage", *site.flags)["semantic_coverage"] == 1

    said = {(finding["text"], finding["author"]) for finding in site.checkout.findings()}
    assert said == {(f"{r['worker']} in {r['session']}", r["worker"]) for r in summary["results"]}
    assert {author for _, author in said} == {"w-1", "w-2", "w-3"}
    (given,) = site.notes.glob("read-1-*")
    printed = site.checkout.run("read", "m0.py").stdout.partition("== Auwai: notes")[0]
    assert given.read_text() == f"{prompt}\n\n{printed}== end of read-1\n"
    assert site.run("false")["results"] == []


def test_the_estimate_comes_first_and_a_run_can_be_tried_on_part_of_the_plan(local):
    estimate = local.run("false", "--dry-run")["estimate"]
    assert estimate["segments"] == local.status()["queued"] == 5
    assert estimate["tokens"] > sum(map(len, CODE.values())) // 3
    result = local.checkout.run("fullread", "run", "--exec", "wc -l", "--limit", 2)
    first, *_, last = result.stderr.splitlines()
    assert first.startswith("To read: 2 of 5 segments, about")
    assert (last, result.stdout) == ("[2/2] read-2 done", "Of 5 segments: 3 queued, 2 done.\n")
    assert [r["segment"] for r in local.run("wc -l")["results"]] == ["read-3", "read-4", "read-5"]


def test_a_command_can_add_findings_and_verify_citations_of_its_own_segment_only(local):
    command = f"""cat >/dev/null; {CLI} findings add Odd --at m0.py:2 >/dev/null
        printf 'It multiplies (m0.py:2).\n\nSo does m1.py:2.' | {CLI} verify - |
        grep -o '^[a-z][a-z]*'"""
    (result,) = local.run(command, "--limit", 1)["results"]
    recap = local.checkout.json("recap", "--session", result["session"])
    assert [finding["text"] for finding in recap["findings"]] == ["Odd"]
    assert [finding["text"] for finding in local.checkout.findings()] == ["Odd", "unread"]
    assert [claim["status"] for claim in recap["claims"]] == ["verified", "unread"]


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("cat >/dev/null; echo No credit left >&2; exit 3", "exited with status 3: No credit left"),
        ("cat >&2; echo Refused >&2; exit 1", "exited with status 1: Refused"),
        ("cat >/dev/null; kill -9 $$", "was killed by signal 9"),
        ("echo Looks fine", "exited without taking all its input: Looks fine"),
        ("head -n 1", "exited without taking all its input"),
        ("exec <&-; sleep 0.2", "exited without taking all its input"),
        ("dd bs=1M count=1 >/dev/null 2>&1", "exited without taking all its input"),
    ],
    ids=["fails", "echoes its input", "killed", "never reads", "head", "closes", "reads once"],
)
def test_a_command_that_fails_or_leaves_input_earns_nothing(local, command, error):
    assert outcomes(local.run(command, "--limit", 1, status=1)) == ["failed"]
    assert local.status()["jobs"][0]["error"] == f"the command {error}"
    assert local.read_chunks() == 0


def test_a_segment_larger_than_a_pipe_is_delivered_whole_or_not_credited(new_checkout):
    checkout = new_checkout(files={"a.py": functions(600)})
    checkout.run("fullread", "plan")
    checkout.run("fullread", "run", "--exec", "head -c 100000", status=1)
    assert checkout.json("coverage")["read_chunks"] == 0
    checkout.run("fullread", "run", "--exec", "grep -c 'return value'", "--retry-failed")
    assert checkout.findings()[-1]["text"] == "600"


def test_a_failed_job_keeps_its_error_and_waits_to_be_retried(site):
    picky = "if grep m2_0 >/dev/null; then cat >/dev/null; echo Too hard >&2; exit 1; fi"
    summary = site.run(picky, status=1)
    assert (summary["ok"], summary["done"], summary["failed"]) == (False, 4, 1)
    assert "Too hard" in site.checkout.run("fullread", "status", *site.flags).stdout
    unread = site.checkout.json("coverage", "--unread", *site.flags)["unread"]
    assert {chunk["path"] for chunk in unread} == {"m2.py"}
    assert site.run("wc -l", status=1)["results"] == []
    assert outcomes(site.run("wc -l", "--retry-failed")) == ["done"]


@pytest.mark.parametrize(("command", "failed"), [("no-such-agent", 0), ("false", 3)])
@pytest.mark.parametrize("workers", [1, 5])
def test_a_broken_command_does_not_use_up_the_plan(local, command, failed, workers):
    summary = local.run(command, "--workers", workers, status=1)
    assert (summary["failed"], summary["queued"]) == (failed, 5 - failed)
    assert "the command" in summary["stopped"]


def test_output_that_is_empty_or_too_long_loses_no_work(site):
    site.run("cat >/dev/null", "--limit", 1)
    site.run(r"cat >/dev/null; printf '\033[1mBold \377\0\n'; seq 30000", "--limit", 1)
    silent, long = (finding["text"] for finding in site.checkout.findings())
    assert silent == "The command read read-1 and printed nothing."
    assert long.startswith("Bold \ufffd\n1\n2\n")
    (kept,) = (site.checkout.root / ".auwai/runs").iterdir()
    assert long.endswith(f"{kept.name}]")
    assert kept.read_bytes().endswith(b"\n30000\n")


def test_a_timeout_ends_the_commands_children_even_if_they_ignore_it(local):
    summary = local.run(f"trap '' TERM; {HELD}", "--timeout", 3, "--limit", 1, status=1)
    assert summary["results"][0]["error"] == "the command timed out after 3 s"
    eventually(lambda: have_ended(local.held(1)))
    assert local.read_chunks() == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_commands_and_releases_their_jobs(site, number):
    with site.running(HELD, "--workers", 2) as run:
        pids = site.held(2)
        run.send_signal(number)
        summary = outcome(run, 1)
    assert (summary["stopped"], summary["queued"]) == ("interrupted", 5)
    assert have_ended(pids)
    assert (site.read_chunks(), site.checkout.findings()) == (0, [])


def test_a_killed_run_leaves_no_command_and_the_next_one_waits_for_its_job(site):
    with site.running(HELD, "--lease-seconds", 4):
        pids = site.held(1)
    eventually(lambda: have_ended(pids))
    assert site.read_chunks() == 0
    assert outcomes(site.run("wc -l")) == ["done"] * 5


def test_a_lease_is_renewed_while_its_command_runs(site):
    with site.running(HELD, "--lease-seconds", 1, "--limit", 1) as run:
        site.held(1)
        first = site.status()["jobs"][0]["lease_until"]
        eventually(lambda: site.status()["jobs"][0]["lease_until"] > first)
        site.let_go()
        assert outcomes(outcome(run, 0)) == ["done"]


def test_a_lost_lease_stops_its_command(proxied):
    with proxied.running(HELD, "--lease-seconds", 1, "--limit", 1) as run:
        pids = proxied.held(1)
        proxied.checkout.run("jobs", "cancel", proxied.status()["jobs"][0]["job_id"])
        assert outcomes(outcome(run, 1)) == ["lost"]
    assert have_ended(pids)
    assert proxied.read_chunks() == 0


def test_a_run_outlasts_an_outage_that_is_longer_than_its_leases(proxied, proxy):
    with proxied.running(HELD, "--lease-seconds", 1, "--workers", 2) as run:
        proxied.held(2)
        proxy.canned = OUTAGE
        proxy.requests.clear()
        proxied.let_go()
        eventually(lambda: sum("/v1/sync" in request for request in proxy.requests) >= 6)
        proxy.canned = None
        assert outcomes(outcome(run, 0)) == ["done"] * 5


def test_a_summary_that_an_outage_held_up_is_not_paid_for_twice(proxied, proxy):
    with proxied.running(HELD, "--outage-seconds", 1) as run:
        proxied.held(1)
        proxy.canned = OUTAGE
        proxied.let_go()
        assert "is saved" in outcome(run, 1)["error"]["message"]
    proxy.canned = None
    assert proxied.run("cat >/dev/null; echo Later.")["done"] == 5
    assert [f["text"] for f in proxied.checkout.findings()] == ["Read.", *["Later."] * 4]


def test_a_segment_that_is_edited_during_the_run_is_passed_over(local):
    summary = local.run("cat >/dev/null; echo 'x = 1' >m3.py", status=1)
    assert (summary["done"], summary["queued"]) == (4, 1)
    assert "lacks some of its chunks" in summary["passed_over"][0]


def test_what_would_waste_a_run_is_refused_before_any_command_starts(member, checkout):
    run = "fullread", "run", "--exec", "touch ran"
    assert "auwai fullread plan" in checkout.error(*run)
    assert "--exec is empty" in checkout.error("fullread", "run", "--exec", " ", status=2)
    worker = member("worker", token="no-write")
    assert "plan --share --jobs" in worker.error(*run, "--remote")
    member("lead").run("fullread", "plan", "--jobs")
    assert "lacks the write scope" in worker.run(*run, "--remote", status=1).stderr
    assert not (worker.root / "ran").exists()
