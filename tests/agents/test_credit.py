"""A read earns credit only for the lines that reached the model."""

import json
import shlex
import subprocess

import pytest

from scripts.service import AUWAI
from tests.agents.agent import Agent, reads
from tests.support.checkout import functions

BIG = functions(24)  # 240 lines
CLI = shlex.join(AUWAI)


@pytest.fixture
def big(checkout):
    checkout.write("big.py", BIG)
    return checkout


def status(checkout, place, session="s1"):
    answer = f"It is so ({place})."
    process = checkout.start("verify", "-", "--json", "--session", session)
    return json.loads(process.communicate(answer.encode())[0])["claims"][0]["status"]


def bash(checkout, command):
    options = {"cwd": checkout.root, "env": checkout.environment, "text": True}
    return subprocess.run(["bash", "-c", command], capture_output=True, **options)


@pytest.mark.parametrize("host", ["claude-code", "codex"])
@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("| head -3", ["big.py:1-2"]),
        ("| tail -3", ["big.py:238-240"]),
        ("| grep 'def step_1('", ["big.py:11-11"]),
        ("| wc -l", []),
        ("> page.txt", []),
        ("| cat", ["big.py:1-240"]),
        ("--json", ["big.py:1-240"]),
    ],
)
def test_a_command_earns_the_lines_that_its_hook_reports(big, host, rest, expected):
    Agent(big, host).shell(f"{CLI} read big.py --session s1 {rest}")
    assert reads(big) == expected
    assert status(big, "big.py:122") == ("verified" if expected == ["big.py:1-240"] else "unread")
    assert "Only printed" not in big.run("recap", "--session", "s1").stdout


def test_a_cut_page_takes_nothing_from_an_earlier_read_or_another_call(big):
    claude = Agent(big)
    claude.read("big.py", 100, 30)
    big.run("read", "src/auth.py", "--session", "s1")  # as a call that runs beside the next
    claude.shell(f"{CLI} read big.py --session s1 | wc -l")
    assert reads(big) == ["big.py:100-129", "src/auth.py:1-27"]
    recap = big.run("recap", "--session", "s1").stdout
    assert "no hook to confirm it:\n  src/auth.py: 1-27\n" in recap
    assert "confirmed by a hook, 2 only printed" in big.run("doctor").stdout


@pytest.mark.parametrize(("rest", "lines"), [("| tail -3", "238-240"), ("", "1-240")])
def test_a_read_inside_a_script_is_settled_too(big, rest, lines):
    big.write("show.sh", f"{CLI} read big.py --session s1 {rest}\n")
    claude = Agent(big)
    claude.send("SessionStart", source="startup")
    claude.shell("bash show.sh")
    assert reads(big) == [f"big.py:{lines}"]
    assert "Only printed" not in big.run("recap", "--session", "s1").stdout


def test_a_call_that_ends_first_costs_the_one_beside_it_nothing(big):
    claude, command = Agent(big), f"{CLI} read big.py:1-20 --session s1"
    claude.send("SessionStart", source="startup")
    printed = bash(big, command).stdout
    claude.shell("true")
    result = {"tool_input": {"command": command}, "tool_response": {"stdout": printed}}
    claude.send("PostToolUse", tool_name="Bash", **result)
    assert reads(big) == ["big.py:1-20"]


def test_a_page_that_was_saved_counts_once_it_is_shown(big):
    claude = Agent(big)
    claude.shell(f"{CLI} read big.py:1-20 --session s1 > .auwai/page")
    assert reads(big) == []
    claude.shell("cat .auwai/page")
    assert reads(big) == ["big.py:1-20"]


def test_a_command_that_names_no_session_is_settled_too_and_counts_for_its_hooks(big):
    Agent(big, "codex").shell(f"{CLI} read big.py | tail -3")
    assert reads(big) == reads(big, "default") == ["big.py:238-240"]


def test_nothing_reaches_the_service_before_its_hook_has_spoken(member, api):
    checkout = member("ana", files={"big.py": BIG})
    claude = Agent(checkout)
    claude.shell(f"{CLI} recap")
    claude.shell(f"{CLI} read big.py --session s1 | wc -l; {CLI} sync")
    checkout.run("sync")
    assert api.get("/v1/coverage")["read_chunks"] == 0
    checkout.run("read", "big.py", "--session", "s1")  # by a script, which no hook knows for a read
    claude.send("SessionEnd")
    assert api.get("/v1/coverage")["semantic_coverage"] == 1


def test_a_segment_is_finished_only_once_all_its_pages_have_arrived(new_checkout):
    checkout = new_checkout(files={"big.py": BIG})
    claude = Agent(checkout)
    checkout.run("fullread", "plan")
    job = checkout.json("fullread", "claim", "--worker", "w")["job"]["job_id"]
    read = f"{CLI} fullread read --job {job} --session s1"
    done = "fullread", "done", "--job", job, "--summary", "Steps."
    claude.shell(f"{read} | sed 100d")
    assert "have not been read" in checkout.error(*done)
    page = bash(checkout, read).stdout
    assert "has not reached you yet" in checkout.error(*done)
    assert "\n50\t" not in page
    claude.send(
        "PostToolUse",
        tool_name="Bash",
        tool_input={"command": read},
        tool_response={"stdout": page},
    )
    checkout.run(*done)
    assert reads(checkout) == ["big.py:1-240"]


@pytest.mark.parametrize("sink", ["> /dev/null", "| (sleep 2; true)", "| true"])
def test_without_hooks_a_page_that_nothing_took_earns_nothing(big, sink):
    big.run("fullread", "plan")
    job = big.json("fullread", "claim", "--worker", "w")["job"]["job_id"]
    bash(big, f"{CLI} read big.py {sink}; {CLI} fullread read --job {job} {sink}")
    assert big.json("coverage")["read_chunks"] == 0
    assert "have not been read" in big.error("fullread", "done", "--job", job, "--summary", "No.")


def test_a_reader_that_is_slow_or_waits_for_the_exit_still_earns_the_page(big):
    bash(big, f"{CLI} read big.py:1-9 | (sleep 2; cat)")
    with big.start("read", "big.py:20-29") as process:
        assert process.wait(timeout=60) == 0
        assert reads(big, "default") == ["big.py:1-9"]
        process.stdout.read()
    assert reads(big, "default") == ["big.py:1-9", "big.py:20-29"]
