"""The start and end of a conversation, the answer gate, and hooks when things go wrong."""

import json
import socket
import subprocess
import sys

import pytest

from tests.agents.agent import Agent, context, ledger_held, mishap, reads
from tests.support.waiting import eventually

ANSWER = "It hashes (src/auth.py:14). Well. Tokens are cleared (src/auth.py:18)."


def test_a_recap_follows_compaction(claude, checkout):
    claude.read("src/auth.py", 9, 6)
    checkout.run("findings", "add", "No salt")
    told = context(claude.send("SessionStart", source="compact"))
    assert checkout.run("recap", "--session", "s1").stdout in told
    assert "src/auth.py: 9-14" in told
    assert "1 open finding" in told


def test_the_shell_joins_the_session_and_an_agent_started_from_it_does_not(
    claude, checkout, tmp_path
):
    claude.send("SessionStart", env={"CLAUDE_ENV_FILE": str(tmp_path / "profile")})
    listed = subprocess.check_output(["sh", "-c", ". ./profile; env"], cwd=tmp_path, text=True)
    shell = dict(line.split("=", 1) for line in listed.splitlines() if line.startswith("AUWAI_"))
    checkout.run("read", "README.md", env=shell)
    claude.read("src/store.py", session_id="nested", env=shell)
    claude.read("web/cart.ts", env={"AUWAI_SESSION_ID": "chosen"})
    assert [reads(checkout, name) for name in ("s1", "nested", "chosen")] == [
        ["README.md:1-7"],
        ["src/store.py:1-5"],
        ["web/cart.ts:1-4"],
    ]


@pytest.mark.parametrize("name", ["claude-code", "codex"])
def test_the_gate_holds_a_failing_answer_once_and_says_why(checkout, name):
    agent = Agent(checkout, name)
    agent.shell("sed -n 9,14p src/auth.py")
    assert agent.send("Stop", last_assistant_message=ANSWER) is None
    held = agent.stop(ANSWER)
    assert held["decision"] == "block"
    assert "auwai read src/auth.py:18 --session s1" in held["reason"]
    assert "It hashes" not in held["reason"]
    assert agent.stop(ANSWER) is None
    assert agent.stop("Still wrong (src/auth.py:26).", again=True) is None
    assert agent.stop("It hashes (src/auth.py:14).") is None
    assert agent.stop("It hashes (src/auth.py:14).", event="SubagentStop", agent_id="sub")


def test_an_answer_that_cites_nothing_passes_and_is_not_recorded(claude, checkout):
    assert claude.stop("Done at 12:30. It listens on localhost:8080.") is None
    assert checkout.json("claims", "list")["claims"] == []


def test_cursor_is_credited_for_commands_warned_on_reads_and_gated(checkout):
    roots = {"cwd": "", "workspace_roots": [str(checkout.root)]}
    cursor = Agent(checkout, "cursor", conversation_id="s1", **roots)
    checkout.run("findings", "add", "No salt", "--at", "src/auth.py:14")
    assert "session is s1" in cursor.send("sessionStart")["additional_context"]

    def used(tool, given, result):
        return cursor.send(
            "postToolUse", tool_name=tool, tool_input=given, tool_output=json.dumps(result)
        )

    used("Shell", {"command": "head -1 README.md"}, {"output": "# Shop\n", "exitCode": 0})
    file = {"file_path": str(checkout.root / "src/auth.py")}
    assert "No salt" in used("Read", file, file | {"content_length": 9})["additional_context"]
    assert reads(checkout) == ["README.md:1-1"]

    cursor.send("afterAgentResponse", "--gate", text=ANSWER)
    held = cursor.send("stop", "--gate", status="completed", loop_count=0)
    assert "src/auth.py:14" in held["followup_message"]
    assert cursor.send("stop", "--gate", status="completed", loop_count=1) is None


@pytest.mark.parametrize("event", ["Stop", "SessionEnd"])
def test_the_end_syncs(member, event):
    ana, ben = member("ana"), member("ben")
    agent = Agent(ana)
    agent.read("src/store.py")
    agent.send(event)
    assert eventually(lambda: ben.json("coverage", "--remote")["read_chunks"]) == 1


def test_a_service_that_never_answers_holds_nothing_up_and_is_reported(member):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        checkout = member("ana", url=f"http://127.0.0.1:{silent.getsockname()[1]}")
        agent = Agent(checkout)
        agent.read("README.md")
        assert agent.send("SessionEnd") is None
        silent.settimeout(60)
        silent.accept()[0].close()
    assert "cannot reach the service" in mishap(checkout)
    assert checkout.json("sync", "--status")["pending"]


def test_a_busy_ledger_holds_nothing_up_and_the_read_is_recorded_later(claude, checkout):
    checkout.run("findings", "add", "No title", "--at", "README.md:1")
    with ledger_held(checkout):
        assert claude.read("README.md") is None
    assert eventually(lambda: reads(checkout)) == ["README.md:1-7"]
    assert "No title" in context(claude.read("README.md"))


def test_a_damaged_ledger_lets_the_agent_go_on_and_is_reported(claude, checkout):
    checkout.write(".auwai/auwai.sqlite", "not a database" * 100)
    assert claude.read("README.md") is None
    assert claude.stop(ANSWER) is None
    assert "cannot use the ledger" in mishap(checkout)


@pytest.mark.parametrize(
    "stdin",
    [
        "",
        "{",
        "[]",
        "{}",
        '{"hook_event_name": "PostToolUse", "tool_name": "Bash"}',
        " " * 2**25 + "1",
    ],
    ids=lambda text: text[:20],
)
def test_bad_input_gets_one_message_and_exits_0(checkout, stdin):
    result = checkout.run("hook", stdin=stdin)
    assert result.stdout == ""
    (message,) = result.stderr.splitlines()
    assert message.removeprefix("auwai: ") in mishap(checkout)


def imports(checkout, *arguments, stdin=""):
    command = [sys.executable, "-X", "importtime", "-m", "auwai", *arguments]
    options = {"cwd": checkout.root, "env": checkout.environment, "capture_output": True}
    listed = subprocess.run(command, input=stdin, text=True, check=True, **options).stderr
    return {line.rpartition("|")[2].strip() for line in listed.splitlines()}


def test_nothing_heavy_is_loaded_for_a_call_that_is_no_read_or_for_help(claude, checkout):
    call = {"tool_input": {"command": "make test | tail -5"}, "tool_response": {"stdout": "ok"}}
    stdin = claude.payload("PostToolUse", tool_name="Bash", **call)
    loaded = imports(checkout, "hook", "claude-code", stdin=stdin)
    assert loaded & {"json", "click", "sqlite3", "auwai.workspace"} == {"json"}
    assert imports(checkout, "--help") & {"click", "mcp", "anyio", "pydantic"} == {"click"}
