import pytest

from tests.support.checkout import AUTH, SAMPLE, functions

LOGOUT = "def logout(session):\n    session.tokens.clear()\n    return None\n\n\n"


def judged(checkout):
    (finding,) = checkout.findings()
    return tuple(finding[key] for key in ("freshness", "path", "start_line", "end_line"))


RENAMED = {"src/auth.py": None, "lib/auth.py": AUTH.replace("LOCKOUT = 5", "LOCKOUT = 6")}
EDITED = AUTH.replace(".clear()", ".pop()")
CHANGES = {
    "untouched": ({}, ("fresh", "src/auth.py", 17, 19)),
    "lines above the file": (
        {"src/auth.py": "# a\n# b\n# c\n" + AUTH},
        ("fresh", "src/auth.py", 20, 22),
    ),
    "lines just above": (
        {"src/auth.py": AUTH.replace(LOGOUT, "#\n#\n#\n" + LOGOUT)},
        ("fresh", "src/auth.py", 20, 22),
    ),
    "reordered": (
        {"src/auth.py": LOGOUT + AUTH.replace(LOGOUT, "")},
        ("fresh", "src/auth.py", 1, 3),
    ),
    "copied": ({"src/copy.py": AUTH}, ("fresh", "src/auth.py", 17, 19)),
    "file renamed": ({"src/auth.py": None, "lib/auth.py": AUTH}, ("moved", "lib/auth.py", 17, 19)),
    "renamed, and edited elsewhere": (RENAMED, ("moved", "lib/auth.py", 17, 19)),
    "renamed and edited": (RENAMED | {"lib/auth.py": EDITED}, ("changed", "lib/auth.py", 17, 19)),
    "function moved": (
        {"src/auth.py": AUTH.replace(LOGOUT, ""), "b.py": "\n" + LOGOUT},
        ("moved", "b.py", 2, 4),
    ),
    "edited": ({"src/auth.py": EDITED}, ("changed", "src/auth.py", 17, 19)),
    "function deleted": (
        {"src/auth.py": AUTH.replace(LOGOUT, "")},
        ("gone", "src/auth.py", 17, 19),
    ),
    "file deleted": ({"src/auth.py": None}, ("gone", "src/auth.py", 17, 19)),
}


@pytest.fixture(params=["own", "pulled"])
def noted(request, new_checkout, member):
    """Records a finding, and gives the checkout that judges it. A pull has never seen its code."""

    def make(target, files=SAMPLE):
        author = (member if request.param == "pulled" else new_checkout)("alice", files=files)
        author.run("findings", "add", "Keeps the cookie", "--at", target)
        if request.param == "own":
            return author, lambda: author.run("index")
        author.run("facts", "build")
        author.run("sync")
        reader = member("bob", files=files)
        return reader, lambda: reader.run("sync", "--pull")

    return make


@pytest.mark.parametrize(("files", "expected"), CHANGES.values(), ids=list(CHANGES))
def test_a_finding_follows_its_code(noted, files, expected):
    checkout, catch_up = noted("src/auth.py:17-19")
    for path, text in files.items():
        checkout.write(path, text) if text else (checkout.root / path).unlink()
    catch_up()
    assert judged(checkout) == expected
    results = checkout.json("search", "logout")["results"]
    shown_in = {result["path"] for result in results if result["findings"]}
    assert shown_in == (set() if expected[0] == "gone" else {expected[1]})


def test_a_finding_outlives_the_name_of_its_function(noted):
    checkout, catch_up = noted("src/auth.py:11-13")
    checkout.edit("src/auth.py", "def login", "def sign_in")
    catch_up()
    assert judged(checkout) == ("fresh", "src/auth.py", 11, 13)


@pytest.mark.parametrize("count", [2, 30])
def test_an_edited_line_is_not_mistaken_for_its_twin(noted, count):
    checkout, catch_up = noted("a.py:8", {"a.py": functions(count)})
    checkout.edit("a.py", "    return value", "    return -value")
    catch_up()
    assert judged(checkout) == ("changed", "a.py", 8, 8)


def test_a_finding_that_is_fixed_on_a_branch_stays_live_on_main(noted):
    checkout, catch_up = noted("src/auth.py:17-19", SAMPLE | {"old.py": "\n" + LOGOUT})
    checkout.git("switch", "-qc", "fix")
    checkout.write("src/auth.py", EDITED)
    checkout.commit()
    catch_up()
    for branch, freshness in [("fix", "changed"), ("main", "fresh")] * 2:
        checkout.git("switch", "-q", branch)
        assert [(f["status"], f["freshness"]) for f in checkout.findings()] == [("open", freshness)]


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
