"""`review --read`."""

import json
import re
import shlex

import pytest

from auwai import Auwai
from scripts.service import AUWAI
from tests.agents.agent import Agent, served
from tests.review.shop import ITEMS, unread
from tests.support.checkout import functions


def test_a_page_has_the_changed_lines_beside_their_diff_and_then_the_callers(checkout):
    checkout.run("read", "tests/test_tax.py", "cart.py:1-3")
    assert checkout.run("review", "main", "--read").stdout.splitlines() == [
        "== tax.py:1-6",
        "1\tdef levy(n):",
        "2\t    assert n >= 0",
        "-\t    return n // 5",
        "+3\t    return n // 4",
        *("4\t", "5\t", "6\tdef rebate(n):"),
        "== cart.py:4-10  uses levy",
        *("4\tdef total(n):", "5\t    return n + _vat(", "6\t        n,", "7\t    )"),
        *("8\t", "9\t", "10\tdef other():"),
        "== all read",
    ]
    assert unread(checkout, status=0) == []
    assert checkout.run("review", "main", "--read").stdout == "== all read\n"


def test_deletions_show_at_either_end_of_a_file(new_checkout):
    checkout = new_checkout(files={"a.txt": "-- first\nkept\n@@ -1 +9 @@\n"})
    checkout.write("a.txt", "kept\n")
    assert checkout.run("review", "main", "--read").stdout.splitlines() == [
        "== a.txt:1",
        *("-\t-- first", "1\tkept", "-\t@@ -1 +9 @@"),
        "== all read",
    ]


@pytest.mark.parametrize("form", [(), ("--json",)], ids=["text", "json"])
def test_pages_keep_their_size_and_end_once_all_is_read(new_checkout, form):
    checkout = new_checkout(files={"a.txt": "".join(f"old {n}\n" for n in range(900))})
    checkout.write_all({"a.txt": "new\n", "b.py": functions(12)})
    command, pages = ["review", "main", "--read", "--max-bytes", 2000, *form], []
    while command:
        process = checkout.start(*command)
        pages.append(page := process.communicate()[0].decode())
        step = json.loads(page)["next"] if form else page.partition("== next: ")[2]
        assert process.returncode == bool(step)
        assert len(page.encode()) <= 2000
        command = shlex.split(step or "")[1:]
    assert len(pages) > 2
    assert re.search(r'"omitted": 8\d\d' if form else r"- \(8\d\d more removed lines\)", pages[0])
    assert "".join(pages).count("def step_") == 12
    checkout.run("review", "main")


def test_only_the_required_items_are_delivered(checkout):
    found = Auwai.open(checkout.root).review("main", read=True, require="changed")
    assert (found.ok, found.page.left) == (True, 0)
    assert [edit.removed for edit in found.page.edits] == [["    return n // 5"]]
    assert unread(checkout) == ITEMS[1:]


@pytest.mark.parametrize(("rest", "left"), [("", []), ("| head -6", ITEMS[1:]), ("| wc -l", ITEMS)])
def test_a_page_earns_only_the_lines_that_reached_the_model(checkout, rest, left):
    Agent(checkout).shell(f"{shlex.join(AUWAI)} review main --read --session s1 {rest}")
    assert unread(checkout, "--session", "s1", status=int(bool(left))) == left


@pytest.mark.anyio
async def test_the_tool_lists_and_delivers_the_same(checkout):
    async with served(checkout) as call:
        listed, step = (await call("review", base="main")).split("== next: the tool `review` with")
        assert checkout.run("review", "main", status=1).stdout.startswith(listed)
        page = await call("review", **json.loads(step))
        assert page == checkout.run("review", "main", "--read", "--session", "other").stdout
        assert (await call("review", base="main")).startswith("3 of 3")
