"""What one host cuts, leaves out or does in another's name."""

import json
import time

import pytest

from tests.agents.agent import context, reads, served, statuses
from tests.agents.hosts import (
    ClaudeCode,
    CodeMode,
    Codex,
    Copilot,
    CopilotAsClaude,
    Cursor,
    Gemini,
    script_output,
)
from tests.support.checkout import AUTH

UNREAD = "It is cleared (src/auth.py:18)."
NUMBERED = "".join(f"value_{n:04} = {n:06}\n" for n in range(1, 4001))  # 20 bytes a line
CELLS = ["total = 0\nprice = 3", "total += price"]
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": [cell]} for cell in CELLS]})


@pytest.fixture
def long(checkout):
    checkout.write("long.py", NUMBERED)
    return checkout


def cell_statuses(checkout):
    page = checkout.json("read", "sums.ipynb", "--session", "other")
    lines = "".join(chunk["text"] for chunk in page["chunks"]).split("\n")
    numbers = (lines.index(text) + 1 for text in ("price = 3", "total += price"))
    return statuses(checkout, *(f"sums.ipynb:{number}" for number in numbers))


def test_a_notebook_earns_the_cells_that_were_shown_whole(checkout):
    checkout.write("sums.ipynb", NOTEBOOK)
    claude = ClaudeCode(checkout)
    cells = [{"cellType": "code", "source": source} for source in (CELLS[0], "total +=…")]
    file = {"filePath": claude.at("sums.ipynb"), "cells": cells}
    claude.used("Read", {}, {"type": "notebook", "file": file})
    assert cell_statuses(checkout) == ["verified", "unread"]


@pytest.mark.parametrize(("end", "status"), [(None, "verified"), (-3, "unread")])
def test_a_notebook_that_is_read_as_json_counts_only_whole(checkout, end, status):
    checkout.write("sums.ipynb", NOTEBOOK)
    Gemini(checkout).used("read_file", {"file_path": "sums.ipynb"}, NOTEBOOK[:end])
    assert cell_statuses(checkout) == [status, status]


@pytest.mark.parametrize(
    "report",
    [
        lambda checkout, *change: ClaudeCode(checkout).edited(*change, staged=True),
        lambda checkout, *change: Gemini(checkout).edited(*change, error={"message": "No match"}),
        lambda checkout, path, old, new: Codex(checkout).patched(
            f"*** Update File: {path}\n@@\n-{old}\n+{new}\n", "Failed to find expected lines"
        ),
    ],
    ids=["staged", "gemini", "patch"],
)
def test_an_edit_that_was_not_made_earns_nothing(checkout, report):
    report(checkout, "src/auth.py", "LOCKOUT = 3", "LOCKOUT = 5")
    assert statuses(checkout, "src/auth.py:6") == ["unread"]


def test_written_text_that_is_there_twice_counts_only_where_the_host_places_it(checkout):
    change = "src/auth.py", "return False", "return None"
    checkout.edit(*change)
    claude, places = ClaudeCode(checkout), ("src/auth.py:13", "src/auth.py:19")
    claude.edited(*change)
    assert statuses(checkout, *places) == ["unread", "unread"]
    claude.edited(*change, originalFile=AUTH)
    assert statuses(checkout, *places) == ["verified", "unread"]


def test_a_search_that_claude_saves_to_a_file_earns_only_its_preview(long):
    rows = "\n".join(f"long.py:{n}:{text}" for n, text in enumerate(NUMBERED.splitlines(), 1))
    ClaudeCode(long).used("Grep", {"pattern": "value"}, {"mode": "content", "content": rows})
    assert statuses(long, "long.py:1-60", "long.py:70") == ["verified", "unread"]


def test_gemini_cuts_a_command_after_its_hook_and_the_middle_earns_nothing(long):
    Gemini(long).ran("cat long.py", NUMBERED)
    places = "long.py:1-390", "long.py:400", "long.py:2400", "long.py:2600-4000"
    assert statuses(long, *places) == ["verified", "unread", "unread", "verified"]


def test_a_command_of_geminis_is_read_in_the_folder_that_it_names(checkout):
    Gemini(checkout).ran("head -1 store.py", "users = {}\n", dir_path="src")
    assert reads(checkout) == ["src/store.py:1-1"]


def test_without_its_transcript_all_that_gemini_said_is_checked(checkout):
    held = Gemini(checkout, "--gate").fire("AfterAgent", prompt_response=f"{UNREAD}\nDone.")
    assert held["decision"] == "block"


@pytest.mark.parametrize(
    ("kind", "event", "tool", "keys"),
    [
        (ClaudeCode, "PreToolUse", "mcp__auwai__read", ["hookSpecificOutput", "updatedInput"]),
        (Gemini, "BeforeTool", "mcp_auwai_read", ["hookSpecificOutput", "tool_input"]),
        (Copilot, "PreToolUse", "auwai-read", ["modifiedArgs"]),
        (CopilotAsClaude, "PreToolUse", "auwai-read", ["modifiedArgs"]),
    ],
)
def test_a_call_of_auwais_tools_is_given_its_session(checkout, kind, event, tool, keys):
    reply = kind(checkout).fire(event, tool_name=tool, tool_input={"targets": ["a.py"]})
    for key in keys:
        reply = reply[key]
    assert reply == {"targets": ["a.py"], "session": "s1", "agent_cwd": str(checkout.root)}


def test_a_scripts_read_counts_once_the_transcript_shows_it_and_as_far_as_it_does(checkout):
    codex = CodeMode(checkout)
    codex.prints = False
    codex.ran("cat src/auth.py", AUTH)
    assert reads(checkout) == []
    cut = f"{AUTH[: AUTH.index('users.get')]}…40 tokens truncated…{AUTH[AUTH.index('failed') :]}"
    record = json.dumps(script_output(f"Warning: truncated output\n\n{cut}"))
    codex.transcript.write_text(f"not JSON, with a _call_output\n{record[:-9]}")
    assert reads(checkout) == []
    with codex.transcript.open("a") as file:
        file.write(f"{record[-9:]}\n")
    assert reads(checkout) == ["src/auth.py:1-10", "src/auth.py:24-27"]


def test_what_the_transcript_has_only_for_the_screen_earns_nothing(checkout):
    codex = CodeMode(checkout)
    codex.prints = False
    codex.ran("cat src/auth.py", AUTH)
    shown = {"type": "item_completed", "output": AUTH, "of": "custom_tool_call_output"}
    codex.record({"type": "event_msg", "payload": shown})
    assert reads(checkout) == []


def test_a_script_with_no_transcript_earns_nothing(checkout):
    codex = CodeMode(checkout)
    codex.fields["transcript_path"] = None
    codex.ran("cat src/auth.py", AUTH)
    assert reads(checkout) == []


def test_the_gate_waits_for_copilot_to_write_its_transcript(checkout):
    copilot = Copilot(checkout)
    copilot.record({"type": "assistant.message", "data": {"content": "I will look."}})
    with checkout.start("hook", "copilot", "--gate") as hook:
        hook.stdin.write(copilot.payload("Stop", **copilot.stopping()).encode())
        hook.stdin.close()
        time.sleep(1.5)
        copilot.says(UNREAD)
        assert json.load(hook.stdout)["decision"] == "block"


def test_a_subagent_of_copilots_answers_only_for_what_it_said(checkout):
    copilot = Copilot(checkout, "--gate")
    copilot.says("It hashes (src/auth.py:14).", agentId="sub")
    copilot.says(UNREAD)
    held = copilot.fire("Stop", **copilot.stopping(), session_id="sub", agent_id="sub")
    assert "auwai read src/auth.py:14 --session sub" in held["reason"]
    assert "src/auth.py:18" not in held["reason"]


@pytest.mark.anyio
async def test_a_page_under_copilot_is_short_enough_to_reach_its_model(long):
    under_copilot = {"COPILOT_AGENT_SESSION_ID": "s1"}
    async with served(long, **under_copilot) as call:
        pages = [await call("read", targets=["long.py"])]
    pages.append(long.run("read", "long.py", env=under_copilot).stdout)
    assert all(15_000 < len(page.encode()) < 20 * 1024 for page in pages)


def test_a_host_with_hooks_of_its_own_is_not_answered_twice(checkout):
    as_claude = CopilotAsClaude(checkout)
    assert "records what you read" in as_claude.starts()["additionalContext"]
    assert Copilot(checkout).starts()
    assert as_claude.starts() is None
    assert "records what you read" in context(ClaudeCode(checkout).starts())


def test_cursor_is_known_in_claudes_hooks_and_promised_no_more_than_is_recorded(checkout):
    cursor = Cursor(checkout, installs=ClaudeCode)
    told = cursor.fire("sessionStart", "SessionStart")["additional_context"]
    assert "cannot see what your own file reader returns" in told
    assert "records what you read" not in told
    file = {"file_path": cursor.at("README.md")}
    cursor.used("Read", file, file | {"content_length": 57}, "PostToolUse")
    assert reads(checkout) == []
    Cursor(checkout)
    assert cursor.fire("sessionStart", "SessionStart") is None


def test_vs_code_is_promised_and_credited_nothing_for_its_own_tools(checkout):
    editor = CopilotAsClaude(checkout)
    editor.fields["transcript_path"] = str(editor.transcript)
    assert "cannot see what your own file reader returns" in context(editor.starts())
    call = {"tool_name": "read_file", "tool_input": {"filePath": editor.at("src/auth.py")}}
    assert editor.send("PostToolUse", **call, tool_response=AUTH) is None
    assert reads(checkout) == []


def test_cursors_commands_count_as_its_docs_and_its_sdk_report_them(long):
    cursor = Cursor(long)
    cursor.used("Shell", {"command": "head -1 README.md"}, {"stdout": "# Shop\n", "exitCode": 0})
    failed = {"tool_name": "Shell", "tool_input": {"command": "head -1 src/store.py; false"}}
    cursor.fire("postToolUseFailure", **failed, error_message="users = {}")
    cursor.ran("cat long.py", NUMBERED)
    assert reads(long) == ["README.md:1-1", "src/store.py:1-1"]


def test_a_large_file_that_cursor_reports_whole_was_not_all_written(checkout):
    text = "".join(f"value_{n:05} = {n:06}\n" for n in range(14_000))
    checkout.write("large.py", text)
    Cursor(checkout).edited("large.py", "", text)
    assert statuses(checkout, "large.py:9") == ["unread"]


@pytest.mark.parametrize("names_project", [True, False])
def test_a_conversation_stays_with_its_project_in_a_submodule(
    claude, checkout, new_checkout, names_project
):
    library = new_checkout("library", files={"lib.py": "VERSION = 1\n"})
    library.commit()
    checkout.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.root, "lib")
    claude.fields["cwd"] = str(checkout.root / "lib")
    variables = {"CLAUDE_PROJECT_DIR": str(checkout.root)} if names_project else {}

    def send(event, **fields):
        stdin = claude.payload(event, **fields)
        return checkout.run("hook", "--gate", stdin=stdin, cwd="lib", env=variables).stdout

    send("PostToolUse", **claude.listing("src/auth.py", 9, 6))
    assert "src/auth.py: 9-14" in send("SessionStart", source="compact")
    assert send("Stop", last_assistant_message="It hashes (src/auth.py:14).") == ""
    assert "auwai read src/auth.py:18" in send("Stop", last_assistant_message=UNREAD)
    assert not (checkout.root / "lib/.auwai").exists()
