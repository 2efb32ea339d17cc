"""After a move and a copy, every command agrees on which chunk has the credit."""

import os
import shutil

import pytest

from auwai import Auwai
from tests.support.checkout import functions

CODE = functions(1)


def move(checkout, old, new):
    (checkout.root / new).parent.mkdir(exist_ok=True)
    (checkout.root / old).rename(checkout.root / new)


def copy(checkout, old, new):
    os.utime(checkout.root / old, (1, 1))  # as if it had been written a while ago
    shutil.copy(checkout.root / old, checkout.root / new)


def status(checkout, place, session="default"):
    with Auwai.open(checkout.root, session=session) as repo:
        return repo.verify(f"It multiplies ({place}).").claims[0].status


def credited(checkout):
    """The files that count as read, by each command that has a view on it."""
    paths = {chunk["path"] for chunk in checkout.json("chunks")["chunks"]}
    lcov = checkout.json("report", "--format", "lcov")["content"].split("SF:")[1:]
    views = [
        {path for path in paths if status(checkout, f"{path}:2") == "verified"},
        paths - {chunk["path"] for chunk in checkout.json("coverage", "--unread")["unread"]},
        {read["path"] for read in checkout.json("recap")["reads"]},
        {hit["path"] for hit in checkout.json("search", "step")["results"] if hit["readers"]},
        {record.split("\n")[0] for record in lcov if "LH:0" not in record},
    ]
    assert views == views[:1] * len(views)
    return views[0]


@pytest.fixture
def checkout(new_checkout):
    checkout = new_checkout(files={"a.py": CODE})
    checkout.run("read", "a.py")
    return checkout


@pytest.mark.parametrize("between", ["nothing", "index", "read"])
@pytest.mark.parametrize(("moved", "copied"), [("b.py", "c.py"), ("c.py", "b.py")])
def test_the_moved_file_has_the_credit_and_its_copy_has_none(checkout, moved, copied, between):
    move(checkout, "a.py", moved)
    if between != "nothing":
        checkout.run(*(["index"] if between == "index" else ["read", moved]))
    copy(checkout, moved, copied)
    assert credited(checkout) == {moved}


def test_a_copy_that_was_made_before_the_move_earns_nothing(checkout):
    copy(checkout, "a.py", "b.py")
    checkout.run("index")
    move(checkout, "a.py", "z.py")
    assert credited(checkout) == {"z.py"}


def test_twins_that_move_together_each_keep_their_own_reader(new_checkout):
    checkout = new_checkout(files={"old/a.py": CODE, "old/b.py": CODE})
    checkout.run("read", "old/b.py")
    checkout.run("read", "old/a.py", "--session", "other")
    move(checkout, "old", "new")
    cited = [(path, session) for path in ("a", "b") for session in ("default", "other")]
    statuses = [status(checkout, f"new/{path}.py:2", session) for path, session in cited]
    assert statuses == ["unread", "verified", "verified", "unread"]


def test_parts_that_were_read_at_several_paths_add_up(new_checkout):
    checkout = new_checkout(files={"a.py": CODE})
    checkout.run("read", "a.py:1-4")
    move(checkout, "a.py", "b.py")
    checkout.run("read", "b.py:5-10")
    move(checkout, "b.py", "d.py")
    copy(checkout, "d.py", "c.py")
    assert credited(checkout) == {"d.py"}
    assert status(checkout, "d.py:1-10") == "verified"


def test_a_chunk_id_is_cited_where_its_chunk_has_moved(checkout):
    (chunk_id,) = checkout.chunk_ids()
    move(checkout, "a.py", "c.py")
    copy(checkout, "c.py", "b.py")
    (claim,) = checkout.json("verify", "-", stdin=f"It multiplies (chunk {chunk_id}).")["claims"]
    assert claim["citations"][0]["path"] == "c.py"


def test_the_service_and_a_teammate_give_the_credit_to_one_chunk_too(member, api):
    alice, bob = (member(name, files={"a.py": CODE}) for name in ("alice", "bob"))
    alice.run("read", "a.py")
    for checkout in (alice, bob):
        move(checkout, "a.py", "b.py")
        copy(checkout, "b.py", "c.py")
        checkout.run("sync", "--pull")
    chunks = [api.get("/v1/chunks", path=path)["chunks"][0] for path in ("b.py", "c.py")]
    assert [(chunk["covered"], len(chunk["readers"])) for chunk in chunks] == [
        (True, 1),
        (False, 0),
    ]
    assert [it["path"] for it in bob.json("coverage", "--remote", "--unread")["unread"]] == ["c.py"]
    hits = bob.json("search", "step")["results"]
    assert {hit["path"]: hit["readers"] for hit in hits} == {"b.py": ["alice"], "c.py": []}
