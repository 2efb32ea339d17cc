"""What a person sees on a terminal, and what a program gets in a pipe."""

import json

import pytest

from tests.support.checkout import SAMPLE
from tests.support.terminal import on_terminal

LONG_PATH = "src/a/folder/that/lies/deep/in/the/tree/settings.py"
LIST = "findings", "list"


@pytest.fixture
def checkout(new_checkout):
    return new_checkout(
        files=SAMPLE | {"日本.txt": "a\n", LONG_PATH: "A = 1\n"}, AUWAI_AGENT_ID="me"
    )


def add(checkout, text, place, severity="info"):
    added = checkout.json("findings", "add", text, "--at", place, "--severity", severity)
    return added["finding"]["finding_id"][:12]


def test_a_terminal_gets_aligned_wrapped_coloured_rows_and_a_pipe_gets_plain_ones(checkout):
    text = "Compares digests with an operator that takes more time the more of them matches"
    first = add(checkout, text, "src/auth.py:9-14", "high")
    second = add(checkout, "Short", "日本.txt:1")
    terminal = on_terminal(checkout, *LIST)
    assert terminal.lines == [
        "ID            Severity  Status  Code   Where             Finding",
        f"{first}  high      open    fresh  src/auth.py:9-14  Compares digests with an operator "
        "that",
        " " * 57 + "takes more time the more of them matches",
        " " * 57 + "[me]",
        f"{second}  info      open    fresh  日本.txt:1        Short  [me]",
    ]
    assert [terminal.colour_of(word) for word in ("high", "src/", "Short")] == [
        "red",
        "cyan",
        "default",
    ]
    assert checkout.run(*LIST, env={"FORCE_COLOR": "1", "COLUMNS": "40"}).stdout.splitlines() == [
        f"{first}  high      open       fresh    src/auth.py:9-14  {text}  [me]",
        f"{second}  info      open       fresh    日本.txt:1  Short  [me]",
    ]

    for variables in ({"NO_COLOR": "1"}, {"TERM": "dumb"}):
        plain = on_terminal(checkout, *LIST, **variables)
        assert (plain.lines[0], b"\x1b" in plain.received) == (terminal.lines[0], False)
    assert on_terminal(checkout, *LIST, NO_COLOR="").colour_of("high") == "red"
    assert json.loads(on_terminal(checkout, *LIST, "--json").received) == checkout.json(*LIST)


def test_a_narrow_terminal_keeps_a_path_whole(checkout):
    checkout.run("facts", "add", "Set only once", "--at", f"{LONG_PATH}:1")
    assert on_terminal(checkout, "facts", "search", "once", columns=70).lines[:4] == [
        "Kind  Where",
        "    Fact",
        f"note  {LONG_PATH}:1",
        "    Set only once  [agent: me]",
    ]


def test_text_cannot_steer_the_terminal_or_forge_a_row(checkout):
    checkout.write("a\x1b[2J\t\nb.txt", "a\n")
    add(checkout, "[red]x[/] :tada: \x1b[31m\ry\nz", "a\x1b[2J\t\nb.txt:1")
    terminal = on_terminal(checkout, *LIST, columns=200, NO_COLOR="1")
    _, row = terminal.lines
    assert row.endswith(r"a\u001b[2J\t\nb.txt:1  [red]x[/] :tada: \u001b[31m y z  [me]")
    assert b"\x1b" not in terminal.received


def test_every_list_is_a_table(member):
    checkout = member("me")
    assert on_terminal(checkout, *LIST).lines == ["No findings."]
    checkout.run("verify", "-", stdin="It clears (src/auth.py:18).", status=1)
    checkout.run("fullread", "plan", "--jobs")
    checkout.run("fullread", "claim", "--remote", "--worker", "w1")
    expected = {
        "chunks src": ("ID Tokens Where Symbol", "src/store.py:1-5"),
        "coverage --unread": ("ID Tokens Where Symbol", "Coverage 0.0"),
        "search password": ("Where Match", "9: def login"),
        "refs LOCKOUT": ("Kind Where Text", "return attempts < LOCKOUT"),
        "claims list": ("Status Session Claim", "unread  default  It clears"),
        "doctor": ("Status Check Detail", "ok      ledger"),
        "jobs list": ("ID Status Job", "leased  fullread read-1 w1"),
        "fullread plan": ("Segment Tokens Holds", ": 1 segment"),
        "fullread status --remote": ("ID Segment Status Worker", "read-1   leased  w1 until"),
    }
    for command, (headings, text) in expected.items():
        heading, *rows = on_terminal(checkout, *command.split(), columns=160).lines
        assert (heading.split(), text in "\n".join(rows)) == (headings.split(), True), rows


def test_source_is_printed_on_a_terminal_just_as_in_a_pipe(checkout):
    shown = on_terminal(checkout, "read", "src/auth.py", columns=30).received
    assert shown.decode().replace("\r\n", "\n") == checkout.run("read", "src/auth.py").stdout


def test_progress_shows_on_a_terminal_and_leaves_no_trace(new_checkout):
    checkout = new_checkout(files={f"{n}.txt": f"{n}\n" for n in range(300)}, git=False)
    terminal = on_terminal(checkout, "index", NO_COLOR="1")
    assert b"Indexing: " in terminal.received
    assert b"\x1b" not in terminal.received
    assert [line.split()[0] for line in terminal.lines] == ["Snapshot"]
    assert b"Indexing: " not in on_terminal(checkout, "index").received


def test_a_long_sync_shows_its_progress_too(member):
    lead = member("lead", files={f"{n}.txt": f"{n}\n" for n in range(1100)})
    lead.run("facts", "build")
    terminal = on_terminal(lead, "sync", "--pull")
    assert b"Sending: " in terminal.received
    assert b"Pulling: " in terminal.received
    assert [line.split()[1] for line in terminal.lines] == ["sent,"]


@pytest.mark.parametrize("command", ["index", "read src/auth.py", "search login"])
def test_a_piped_command_loads_no_heavy_library(checkout, command):
    checkout.run("index")
    log = checkout.run(*command.split(), env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & {"rich", "pydantic", "aiohttp", "mcp", "click.shell_completion"}
