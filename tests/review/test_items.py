"""What a review asks for, and whose reads answer it."""

import os

import pytest

from auwai import Auwai, BadInput
from tests.agents.agent import Agent
from tests.review.shop import ITEMS, unread
from tests.support.checkout import functions


def test_it_fails_until_the_changed_lines_their_callers_and_their_tests_are_read(checkout):
    assert checkout.run("review", "main", status=1).stdout.splitlines() == [
        "0 of 3 required items read by session default.",
        "== changed: 1 of 1 unread",
        "tax.py:3",
        "== caller: 1 of 1 unread",
        "cart.py:5-7  uses levy",
        "== test: 1 of 1 unread",
        "tests/test_tax.py:5  uses levy",
        "== next: auwai review main --read",
    ]
    checkout.run("read", "tax.py:1-2", "tax.py:4-7", "cart.py:5-6")
    assert unread(checkout) == ITEMS
    checkout.run("read", "tax.py:3", "cart.py:7", "tests/test_tax.py:5")
    assert (
        checkout.run("review", "main").stdout == "3 of 3 required items read by session default.\n"
    )


def test_only_the_reviewers_reads_count(checkout):
    ana = {"env": {"AUWAI_AGENT_ID": "ana"}}
    checkout.run("read", "tax.py", "cart.py:5", "--session", "one", **ana)
    checkout.run("read", "cart.py:6-7", "--session", "two", **ana)
    checkout.run("read", "tests/test_tax.py", "--session", "two")
    assert unread(checkout) == unread(checkout, "--by", "ben") == ITEMS
    assert unread(checkout, "--session", "two") == ITEMS[:2]
    assert unread(checkout, "--by", "ana") == ITEMS[2:]


def test_lines_that_were_only_seen_in_a_search_are_not_read(checkout):
    Agent(checkout).shell("grep -Hn 'n // 4' tax.py")
    checkout.run("verify", "-", "--session", "s1", stdin="It is a quarter (tax.py:3).")
    assert unread(checkout, "--session", "s1") == ITEMS


def test_a_read_from_before_a_deletion_is_no_review_of_it(checkout):
    checkout.run("read", "tax.py", "cart.py", "tests/test_tax.py")
    checkout.run("review", "main")
    checkout.git("checkout", "tax.py")
    checkout.run("read", "tax.py")
    checkout.edit("tax.py", "    assert n >= 0\n", "")
    assert unread(checkout) == ["changed tax.py:1-2"]


def test_require_picks_the_reasons_that_fail(checkout):
    checkout.run("read", "tax.py")
    assert unread(checkout, "--require", "changed", status=0) == ITEMS[1:]
    shown = checkout.run("review", "main", "--require", "test", "--require", "changed", status=1)
    assert "== caller: 1 of 1 unread, not required" in shown.stdout
    assert shown.stdout.endswith("auwai review main --read --require changed,test\n")
    assert Auwai.open(checkout.root).review("main", require=["changed"]).ok


def test_the_uses_of_a_removed_definition_are_asked_for(checkout):
    checkout.git("checkout", "tax.py")
    checkout.edit("tax.py", "\n\ndef rebate(n):\n    return n // 9\n", "")
    assert unread(checkout) == ["changed tax.py:3-3", "caller cart.py:1-1", "caller cart.py:15-15"]


def test_a_removed_definition_is_not_confused_with_a_module_or_seen_beyond_its_scope(new_checkout):
    code = "def jobs(): ...\ndef outer():\n    def close(): ...\n    close()\n"
    uses = "from lib import jobs\ndef f(it):\n    it.close(jobs.FIRST)\n"
    checkout = new_checkout(
        files={"a.py": code, "b.py": uses, "lib/__init__.py": "", "lib/jobs.py": "FIRST = 1\n"}
    )
    checkout.write("a.py", "def outer():\n    pass\n")
    assert unread(checkout) == ["changed a.py:1-2"]


def test_a_field_that_becomes_a_property_keeps_its_possible_callers(new_checkout):
    files = {"a.py": "class Rate:\n    share: int\n", "b.py": "def f(it):\n    return it.share\n"}
    checkout = new_checkout(files=files)
    checkout.edit("a.py", "share: int", "@property\n    def share(self): ...")
    assert "caller b.py:2-2" in unread(checkout)
    checkout.git("mv", "a.py", "moved.py")
    assert "caller b.py:2-2" in unread(checkout)


def test_a_source_function_that_is_named_like_a_test_has_callers(new_checkout):
    files = {"a.py": "def test_link():\n    return 1\n", "b.py": "import a\na.test_link()\n"}
    checkout = new_checkout(files=files)
    checkout.edit("a.py", "1", "2")
    assert "caller b.py:2-2" in unread(checkout)


def test_a_function_changes_with_its_inner_functions_and_not_with_its_comments(new_checkout):
    code = """\
def outer():
    # Inside.
    def inner():
        return 1

    check()

    return inner
"""
    checkout = new_checkout(files={"a.py": code, "b.py": "from a import outer\nouter()\n"})
    for old, new, is_asked in [
        ("Inside", "Within", False),
        ("return 1", "return 2", True),
        ("    check()\n", "", True),
    ]:
        checkout.write("a.py", code.replace(old, new))
        assert ("caller b.py:2-2" in unread(checkout)) == is_asked, old


def test_possible_callers_are_asked_for_unless_the_name_is_common(new_checkout):
    code = """\
class Rate:
    def __init__(self):
        self.share = 1

    def of(self):
        return 1

    def get(self):
        return 1


class Refusal(Exception):
    def __init__(self):
        super().__init__()
"""
    uses = "from a import Rate\ndef f(it):\n    it.pop()\n    it.of()\n" + "    it.get()\n" * 9
    checkout = new_checkout(files={"a.py": code, "b.py": uses + "Rate.get(it)\n" * 3})
    checkout.write("a.py", code.replace("1", "2") + "\n    def pop(self):\n        pass\n")
    assert checkout.run("review", "main", status=1).stdout.splitlines()[4:-1] == [
        "b.py:4  may use Rate.of",
        "b.py:5,6  may use Rate.get",
        "b.py:14,15,16  uses Rate.get",
        "== sampled: 5 of 12 callers of Rate.get",
    ]


def test_a_caller_that_was_itself_changed_is_asked_for_once(checkout):
    checkout.edit("tests/test_tax.py", "levy(5)", "levy(4)")
    assert unread(checkout) == [ITEMS[0], "changed tests/test_tax.py:5-5", ITEMS[1]]


def test_many_callers_are_sampled_across_files_and_the_sample_stays(checkout):
    for n in range(30):
        checkout.write(f"many/m{n}.py", "from tax import levy\n" + "levy(1)\n" * 10)
    checkout.git("switch", "-q", "main")
    checkout.git("add", "many")
    checkout.git("commit", "-qm", "Callers")
    before = checkout.json("review", "main", status=1)
    paths = [item["path"] for item in before["items"] if item["reason"] == "caller"]
    assert len(paths) == len(set(paths)) == 25
    assert (
        "== sampled: 25 of 301 callers of levy" in checkout.run("review", "main", status=1).stdout
    )
    checkout.run("review", "main", "--read")
    assert checkout.json("review", "main")["items"] == [
        item | {"read": True} for item in before["items"]
    ]


def test_files_with_no_lines_to_read_are_named(new_checkout):
    files = {"old.py": functions(2), "a.py": functions(3, prefix="a"), "empty.txt": "text\n"}
    checkout = new_checkout(files=files | {"logo.png": b"\0a", "same.png": b"\0c"})
    assert checkout.run("review", "main").stdout == "No line has to be read.\n"
    (checkout.root / "old.py").unlink()
    checkout.git("mv", "a.py", "b.py")
    checkout.write_all({"logo.png": b"\0b", "empty.txt": ""})
    os.utime(checkout.root / "same.png", (1, 1))
    assert checkout.run("review", "main").stdout.splitlines()[1:] == [
        "== deleted: empty.txt, old.py",
        "== changed, but not indexed: logo.png",
    ]


def test_it_shows_the_findings_and_notes_that_the_change_touches_or_outdates(checkout):
    def add(text, place):
        return checkout.json("findings", "add", text, "--at", place)["finding"]["finding_id"]

    checkout.git("checkout", "tax.py")
    checkout.edit("tax.py", "n // 9", "n // 8")
    add("Outdated by something else.", "tax.py:7")
    checkout.git("checkout", "tax.py")
    add("In the function.", "tax.py:2")
    add("On a deleted file.", "toll.py:2")
    add("Elsewhere in the file.", "tax.py:6")
    checkout.run("findings", "resolve", add("Closed.", "tax.py:3"))
    checkout.run("facts", "add", "A fifth, by law.", "--at", "tax.py:3")
    checkout.edit("tax.py", "n // 5", "n // 4")
    (checkout.root / "toll.py").unlink()
    notes = checkout.json("review", "main", status=1)["notes"]
    assert [(note["text"], note["freshness"]) for note in notes] == [
        ("On a deleted file.", "gone"),
        ("In the function.", "fresh"),
        ("A fifth, by law.", "changed"),
    ]
    report = checkout.run("report", "--diff", "main").stdout
    assert "touches or outdates: 3" in report
    assert "| fact | changed | `A fifth, by law.` |" in report


def test_a_report_of_a_diff_includes_the_review(checkout):
    checkout.run("read", "tax.py", env={"AUWAI_AGENT_ID": "ana"})
    report = checkout.run("report", "--diff", "main", "--by", "ana", "--session", "ci").stdout
    assert "### Review by `ana`" in report
    assert "| 100% (1 of 1) | 0% (0 of 1) | 0% (0 of 1) |" in report
    assert "| caller | `cart.py:5-7` | `levy` |" in report
    assert "Review" not in checkout.run("report").stdout


def test_wrong_arguments_are_explained(checkout):
    assert "no commit called 'nope'" in checkout.error("review", "nope")
    for words, problem in [
        ("review main --require callers", "one of changed, caller, test"),
        ("review main --read --by ana", "does not go with --by"),
        ("review main --by principal:ana", "add --remote"),
        ("report --by ana", "goes with --diff"),
    ]:
        assert problem in checkout.error(*words.split(), status=2)
    for require in ([], 3):
        with pytest.raises(BadInput, match="require"):
            Auwai.open(checkout.root).review("main", require=require)
