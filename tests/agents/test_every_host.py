"""What holds in every host, through the hooks that `install` writes for it."""

import pytest

from tests.agents.agent import reads, served, statuses
from tests.agents.hosts import HOSTS, Cursor
from tests.notes.answers import LOGIN, answered, listed

pytestmark = pytest.mark.parametrize("kind", HOSTS)

LOCKOUT = "LOCKOUT = 5", "LOCKOUT = 7"


def test_a_read_earns_its_lines_and_shows_the_notes_on_them(checkout, kind):
    host, note_id = kind(checkout), answered(checkout, *LOGIN)
    assert "s1" in str(host.starts())
    assert note_id[:8] in str(host.views("src/auth.py", 9, 14))
    host.ran("head -1 README.md", "# Shop\n")
    assert sorted(reads(checkout)) == ["README.md:1-1", "src/auth.py:9-14"]


def test_what_was_found_or_written_is_evidence_but_no_coverage(checkout, kind):
    host = kind(checkout)
    host.found("src/auth.py", 14)
    checkout.edit("src/auth.py", *LOCKOUT)
    host.edited("src/auth.py", *LOCKOUT)
    checkout.write("src/new.py", "a = 1\nb = 2\n")
    host.created("src/new.py", "a = 1\nb = 2\n")
    assert statuses(checkout, "src/auth.py:14", "src/auth.py:6", "src/new.py:1-2") == 3 * [
        "verified"
    ]
    assert statuses(checkout, "src/auth.py:13", "src/auth.py:4") == ["unread", "unread"]
    assert checkout.json("coverage")["read_chunks"] == 0


@pytest.mark.anyio
async def test_auwais_own_tool_earns_only_what_the_host_passed_on(checkout, kind):
    host = kind(checkout)
    async with served(checkout) as call:
        page = await call("read", targets=["src/auth.py:9-14"], session="s1")
    host.got(page[: page.index("12\t")])
    assert reads(checkout) == ["src/auth.py:9-11"]


def test_a_held_answer_is_given_again_and_kept_under_the_users_prompt(checkout, kind):
    host = kind(checkout, "--gate")
    host.is_asked(LOGIN[0])
    held = host.answers("It is never cleared (src/auth.py:18).")
    objection = held.get("reason") or held["followup_message"]
    assert "auwai read src/auth.py:18 --session s1" in objection
    host.is_asked(objection)  # as Gemini, Copilot and Cursor do
    host.views("src/auth.py", 9, 19)
    assert host.answers(LOGIN[1], again=True) is None
    assert [(note["question"], note["text"]) for note in listed(checkout)] == [LOGIN]


def test_a_prompt_brings_its_notes_where_the_model_would_get_them(checkout, kind):
    host, note_id = kind(checkout, "--no-remember"), answered(checkout, *LOGIN)
    with_prompt, with_read = host.is_asked(LOGIN[0]), host.views("src/auth.py", 9, 14)
    told, silent = (with_read, with_prompt) if kind is Cursor else (with_prompt, with_read)
    assert note_id[:8] in str(told)
    assert silent is None


def test_without_remember_no_prompt_or_answer_is_kept(checkout, kind):
    host = kind(checkout, "--no-remember")
    host.is_asked("How does the zebra log in?")
    host.views("src/auth.py", 9, 14)
    host.answers("The zebra's password is hashed (src/auth.py:14).")
    assert reads(checkout) == ["src/auth.py:9-14"]
    files = (file for file in (checkout.root / ".auwai").rglob("*") if file.is_file())
    assert not any(b"zebra" in file.read_bytes() for file in files)
