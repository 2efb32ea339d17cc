import pytest

from tests.support.checkout import AUTH, functions

LOGOUT = "def logout(session):\n    session.tokens.clear()\n    return None\n\n\n"


def judged(checkout):
    (finding,) = checkout.findings()
    return tuple(finding[key] for key in ("freshness", "path", "start_line", "end_line"))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, ("fresh", "src/auth.py", 17, 19)),
        ({"src/auth.py": "# a\n# b\n# c\n" + AUTH}, ("fresh", "src/auth.py", 20, 22)),
        (
            {"src/auth.py": AUTH.replace(LOGOUT, "#\n#\n#\n" + LOGOUT)},
            ("fresh", "src/auth.py", 20, 22),
        ),
        ({"src/auth.py": LOGOUT + AUTH.replace(LOGOUT, "")}, ("fresh", "src/auth.py", 1, 3)),
        ({"src/copy.py": AUTH}, ("fresh", "src/auth.py", 17, 19)),
        ({"src/auth.py": None, "lib/auth.py": AUTH}, ("moved", "lib/auth.py", 17, 19)),
        ({"src/auth.py": AUTH.replace(LOGOUT, ""), "b.py": "\n" + LOGOUT}, ("moved", "b.py", 2, 4)),
        ({"src/auth.py": AUTH.replace(".clear()", ".pop()")}, ("changed", "src/auth.py", 17, 19)),
        ({"src/auth.py": AUTH.replace(LOGOUT, "")}, ("gone", "src/auth.py", 17, 19)),
        ({"src/auth.py": None}, ("gone", "src/auth.py", 17, 19)),
    ],
    ids=[
        *("untouched", "lines above the file", "lines just above", "reordered", "copied"),
        *("file renamed", "function moved", "edited", "function deleted", "file deleted"),
    ],
)
def test_a_finding_follows_its_code(checkout, files, expected):
    checkout.run("findings", "add", "Keeps the cookie", "--at", "src/auth.py:17-19")
    for path, text in files.items():
        checkout.write(path, text) if text else (checkout.root / path).unlink()
    assert judged(checkout) == expected


def test_an_edited_line_is_not_mistaken_for_its_twin(new_checkout):
    checkout = new_checkout(files={"a.py": functions(30)})
    checkout.run("findings", "add", "Unchecked", "--at", "a.py:8")
    checkout.edit("a.py", "    return value", "    return -value")
    assert judged(checkout) == ("changed", "a.py", 8, 8)


def test_a_finding_over_several_chunks_notices_an_edit_in_the_last(new_checkout):
    checkout = new_checkout(files={"a.py": functions(30)})
    checkout.run("findings", "add", "Repetitive", "--at", "a.py:1-298")
    assert judged(checkout)[0] == "fresh"
    checkout.edit("a.py", "def step_29(value)", "def step_29(other)")
    assert judged(checkout)[0] == "changed"


def test_findings_are_resolved_and_dismissed_by_a_prefix_of_their_id(checkout):
    texts = ["'); DROP TABLE findings; --", "two\nlines \x1b[31m"]
    first, second = (
        checkout.json("findings", "add", t, "--severity", "HIGH")["finding"] for t in texts
    )
    checkout.run("findings", "resolve", first["finding_id"][:8])
    checkout.run("findings", "dismiss", second["finding_id"])
    listed = [(f["text"], f["status"], f["severity"], f["path"]) for f in checkout.findings()]
    assert listed == [(texts[0], "resolved", "high", None), (texts[1], "dismissed", "high", None)]
    (row,) = checkout.run("findings", "list", "--status", "dismissed").stdout.splitlines()
    assert "two lines \\u001b[31m" in row
    assert "no finding is called %" in checkout.error("findings", "resolve", "%")


def test_a_finding_needs_text_and_lines_that_exist(checkout):
    assert "is empty" in checkout.error("findings", "add", "  ", status=2)
    assert "has 27 lines" in checkout.error("findings", "add", "x", "--at", "src/auth.py:20-40")
    assert checkout.findings() == []
