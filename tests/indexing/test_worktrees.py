"""A new worktree starts from the index of a sibling."""

import json
from contextlib import ExitStack

import pytest

from tests.support.checkout import SAMPLE, Checkout, functions

QUESTIONS = [
    ("search", "check a password"),
    ("search", "save user"),
    ("refs", "users"),
    ("map",),
    ("chunks",),
    ("facts", "build"),
    ("facts", "search", "", "--include-stale", "--limit", 999),
    ("coverage",),
    ("findings", "list"),
]


def worktree_of(checkout, name):
    checkout.git("worktree", "add", "-q", f"../{name}")
    return Checkout(checkout.root.parent / name, checkout.environment)


def answers(checkout):
    return [checkout.json(*question, env={"AUWAI_AGENT_ID": "new"}) for question in QUESTIONS]


def borrowed_files(checkout):
    """A chunk that came from a sibling entered the tree before the first index run."""
    return {path for (path,) in checkout.sql("SELECT path FROM chunks WHERE current AND since = 0")}


def test_a_worktree_answers_as_a_cold_build_does_and_has_none_of_its_siblings_knowledge(
    checkout, new_checkout
):
    checkout.run("facts", "build")
    checkout.run("read", *SAMPLE)
    checkout.run("findings", "add", "No salt", "--at", "src/auth.py:14")
    checkout.run("facts", "add", "Checks a password badly", "--at", "src/auth.py:9")
    checkout.write_all({"src/store.py": "def save(): pass\n", "draft.py": "password = users\n"})
    checkout.run("index")

    linked = worktree_of(checkout, "linked")
    assert answers(linked) == answers(new_checkout("cold"))
    assert borrowed_files(linked) == SAMPLE.keys() - {"src/store.py"}


def test_of_worktrees_that_start_together_one_builds_and_the_others_borrow(new_checkout):
    files = {f"m{n}.py": functions(20, prefix=f"f{n}") for n in range(60)}
    main = new_checkout(files=files)
    trees = [main, *(worktree_of(main, f"linked-{n}") for n in range(3))]
    with ExitStack() as stack:
        runs = [stack.enter_context(tree.start("index", "--json")) for tree in trees]
        outputs = [run.communicate() for run in runs]
    assert [err for _, err in outputs] == [b""] * 4
    reports = [json.loads(out) for out, _ in outputs]
    assert reports == [new_checkout("cold", files).json("index")] * 4
    assert sorted(len(borrowed_files(tree)) for tree in trees) == [0, 60, 60, 60]


def spoil_a_table(checkout):
    """The file opens and names its versions, and fails when its facts are read."""
    ((size,),) = checkout.sql("PRAGMA page_size")
    ((page,),) = checkout.sql("SELECT rootpage FROM sqlite_master WHERE name = 'extracted'")
    with (checkout.root / ".auwai/auwai.sqlite").open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


SPOILERS = {
    "no database": lambda c: c.write(".auwai/auwai.sqlite", "words\n" * 99),
    "damaged": spoil_a_table,
    "damaged terms": lambda c: c.sql("UPDATE terms SET of_text = x'0011223344'"),
    "damaged code": lambda c: c.sql("UPDATE contents SET code = x'0011223344'"),
    "other chunker": lambda c: c.sql("UPDATE meta SET value = 0 WHERE key = 'chunker_version'"),
    "newer schema": lambda c: c.sql("UPDATE meta SET value = 99 WHERE key = 'schema_version'"),
    "tracked": lambda c: c.git("add", "--force", ".auwai/auwai.sqlite"),
}


@pytest.mark.parametrize("spoil", SPOILERS.values(), ids=list(SPOILERS))
def test_a_sibling_whose_ledger_cannot_be_trusted_is_passed_over(checkout, spoil):
    expected = checkout.json("index")
    linked = worktree_of(checkout, "linked")
    spoil(checkout)
    assert linked.json("index") == expected
    assert borrowed_files(linked) == set()


@pytest.mark.parametrize("damage", ["damaged terms", "damaged code"])
def test_a_row_that_cannot_be_unpacked_gets_the_advice_for_a_damaged_ledger(checkout, damage):
    checkout.run("index")
    SPOILERS[damage](checkout)
    assert "is damaged; restore it" in checkout.error("search", "check a password")
    assert "is damaged; restore it" in checkout.run("doctor", status=1).stdout
