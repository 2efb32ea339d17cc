"""What a session has seen stays evidence line by line, however it saw it."""

import pytest

from tests.agents.agent import statuses
from tests.support.checkout import AUTH, functions


@pytest.fixture
def has_read(checkout):
    checkout.run("read", "src/auth.py", "--session", "s1")
    return checkout


def test_an_edit_spoils_only_its_own_line(has_read):
    has_read.edit("src/auth.py", "record is None", "not record")
    has_read.edit("src/auth.py", "import hashlib\n", "import hashlib\nimport hmac\n")
    places = "src/auth.py:10-12", "src/auth.py:13", "src/auth.py:14-15", "src/auth.py:10-15"
    assert statuses(has_read, *places) == ["verified", "stale", "verified", "stale"]


def test_lines_stay_good_when_they_change_places_or_files(has_read):
    login = AUTH[AUTH.index("def login") : AUTH.index("def logout")]
    throttle = AUTH[AUTH.index("class Throttle") :]
    has_read.write("src/auth.py", AUTH.replace(login, "").replace(throttle, "") + login)
    has_read.write("src/limits.py", f"LOCKOUT = 3\n\n{throttle}")
    places = "src/auth.py:14-19", "src/limits.py:3-8", "src/limits.py:1"
    assert statuses(has_read, *places) == ["verified", "verified", "unread"]


def test_a_copy_earns_nothing_even_after_an_edit_of_its_original(has_read):
    has_read.edit("src/auth.py", "record is None", "not record")
    has_read.write("twin.py", AUTH.replace("users.get", "users.find"))
    assert statuses(has_read, "twin.py:12-14", "twin.py:9-10") == ["unread", "unread"]


def test_lines_that_were_never_seen_gain_nothing_from_an_edit(checkout):
    checkout.run("read", "src/auth.py:9-10", "--session", "s1")
    checkout.edit("src/auth.py", "record is None", "not record")
    assert statuses(checkout, "src/auth.py:9-10", "src/auth.py:14") == ["verified", "unread"]


def test_a_range_may_cross_the_empty_lines_between_definitions_that_were_read(checkout):
    checkout.run("read", "login", "logout", "--session", "s1")
    places = "src/auth.py:9-19", "src/auth.py:15-16", "src/auth.py:17-22"
    assert statuses(checkout, *places) == ["verified", "unread", "unread"]


def test_a_common_line_of_new_code_is_not_mistaken_for_an_old_one(new_checkout):
    checkout = new_checkout(files={"a.py": functions(1)})
    checkout.run("read", "a.py", "--session", "s1")
    checkout.write("a.py", functions(1, prefix="other"))
    assert statuses(checkout, "a.py:8") == ["stale"]


@pytest.mark.parametrize(
    "command",
    [
        "grep -rn sha256 .  --include=*.py",
        "grep -n sha256 src/auth.py",
        "grep sha256 src/auth.py",
        "grep -r sha256 src",
        "cd src && grep -n -A0 sha256 *.py | head",
        "git grep --heading -n sha256",
        "grep -Hn -B1 'sha256' src/auth.py | grep -v False",
    ],
)
def test_a_line_that_grep_showed_is_evidence_but_no_coverage(claude, checkout, command):
    claude.shell(command)
    assert statuses(checkout, "src/auth.py:14", "src/auth.py:13") == ["verified", "unread"]
    assert checkout.json("coverage")["read_chunks"] == 0
    checkout.edit("src/auth.py", "import hashlib\n", "import hashlib\nimport hmac\n")
    assert statuses(checkout, "src/auth.py:15") == ["verified"]


@pytest.mark.parametrize("flag", ["-c", "-l", "-no"])
def test_grep_earns_nothing_for_a_line_that_it_did_not_show_whole(claude, checkout, flag):
    claude.shell(f"grep {flag} sha256 src/auth.py")
    assert statuses(checkout, "src/auth.py:14") == ["unread"]


def test_lines_that_the_agent_wrote_in_its_shell_are_evidence(claude, checkout):
    claude.shell("cat >> src/store.py <<'EOF'\ndef drop(user):\n    del users[user.name]\nEOF")
    assert statuses(checkout, "src/store.py:6-7", "src/store.py:5") == ["verified", "unread"]
    assert checkout.json("coverage")["read_chunks"] == 0
